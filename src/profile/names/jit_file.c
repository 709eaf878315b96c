#include "jit_file.h"

#include "base/map.h"
#include "foreign.h"
#include "jit_map.h"
#include "tasks/proc.h"

#include <errno.h>
#include <fcntl.h>

enum { CHUNK_BYTES = 1 << 16, TAIL_BYTES = 256, CLOCK_SLACK_NS = 30000000 };

void jit_file_init(struct jit_file *file, int pid, int64_t born)
{
	struct proc_stat status;

	*file = (struct jit_file){ pid, -1, { .uid = geteuid(), .inner_pid = pid }, born };
	task_identity_read(&file->owner, pid);
	if (!born && proc_read_stat(pid, 0, &status))
		file->born = wall_now_ns() - (int64_t)(proc_boot_time_ns() - status.start_ns);
	if (task_sees_other_files(pid))
		file->root = foreign_root(pid);
	snprintf(file->path, sizeof file->path, "/tmp/perf-%d.map", file->owner.inner_pid);
}

static int open_root(const struct jit_file *file)
{
	return file->root >= 0 ? fcntl(file->root, F_DUPFD_CLOEXEC, 0) : foreign_root(0);
}

uint64_t jit_file_stamp(const struct jit_file *file, int64_t *changed_at)
{
	AUTO_CLOSE int root = open_root(file);
	struct statx status;
	bool found = foreign_peek(root, file->path, &status);

	*changed_at = found ? TIME_NS(status.stx_ctime) : wall_now_ns();
	if (found)
		return hash_bytes(&status.stx_size, sizeof status.stx_size, *changed_at);
	return errno == ENOENT ? 1 : *changed_at;
}

static bool check(const struct jit_file *file, int fd, struct stat *status, struct error *err)
{
	if (fd < 0 && errno == ENOENT)
		return fail(err, 0, "generated code has no names without %s", file->path);
	if (fd < 0 && (errno == ELOOP || errno == ENXIO))
		return fail(err, 0, "%s is ignored: it is not a regular file", file->path);
	if (fd < 0 || fstat(fd, status) < 0)
		return fail(err, errno, "cannot read %s", file->path);
	if (status->st_uid != file->owner.uid && status->st_uid != 0)
		return fail(err, 0, "%s is ignored: it belongs to another user", file->path);
	if (status->st_nlink > 1)
		return fail(err, 0, "%s is ignored: it is a link to another file", file->path);
	if (TIME_NS(status->st_mtim) < file->born - CLOCK_SLACK_NS)
		return fail(err, 0, "%s is ignored: it is older than the process", file->path);
	return true;
}

static uint64_t hash_tail(int fd, uint64_t position)
{
	char tail[TAIL_BYTES];
	size_t size = MIN(position, sizeof tail);

	return read_exactly(fd, tail, size, position - size) ? hash_bytes(tail, size, 1) : 0;
}

// Returns how far it got. A line that was joined in its middle is skipped.
static uint64_t read_lines(int fd, uint64_t position, uint64_t end, bool mid_line,
			   struct symtab *symbols)
{
	AUTO_FREE char *chunk = xmalloc(CHUNK_BYTES);

	while (position < end) {
		ssize_t size = pread(fd, chunk, CHUNK_BYTES, (off_t)position);
		const char *newline = size > 0 ? memchr(chunk, '\n', size) : NULL;

		if (!newline && size < CHUNK_BYTES)
			break;
		if (!newline)
			position += size;
		else
			position += mid_line ? (size_t)(newline - chunk) + 1
					     : jit_map_parse(chunk, size, symbols);
		mid_line = !newline;
	}
	return position;
}

bool jit_file_read(struct jit_file *file, struct symtab *symbols, struct error *err)
{
	AUTO_CLOSE int root = open_root(file);
	AUTO_CLOSE int fd = foreign_open(root, file->path, O_NOFOLLOW);
	struct stat status = { 0 };

	if (!check(file, fd, &status, err))
		return false;

	uint64_t size = status.st_size;
	uint64_t start = hash_tail(fd, file->position) == file->tail_hash ? file->position : 0;
	bool too_long = size > start + MAX_JIT_READ_BYTES;

	file->position = read_lines(fd, too_long ? size - MAX_JIT_READ_BYTES : start, size,
				    too_long, symbols);
	file->tail_hash = hash_tail(fd, file->position);
	symtab_sort(symbols);
	return true;
}

static bool runs(const struct regions *regions, const char *program_or_library)
{
	FOR_EACH (region, regions)
		if (!strncmp(lbasename(region->path), program_or_library,
			     strlen(program_or_library)))
			return true;
	return false;
}

void jit_file_suggest(const struct jit_file *file, struct error *err)
{
	static const struct {
		const char *sign, *remedy;
	} runtimes[] = {
		{ "libjvm", "run: jcmd %d Compiler.perfmap" },
		{ "java",
		  "start it as: java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit" },
		{ "node", "start it as: node --perf-basic-prof" },
		{ "libnode", "start it as: node --perf-basic-prof" },
		{ "libcoreclr", "start it with DOTNET_PerfMapEnabled=1" },
		{ "python", "start it as: python3 -X perf" },
		{ "beam", "start it as: erl +JPperf true" },
		{ "ruby", "start it as: ruby --yjit-perf" },
	};
	struct regions regions = { 0 };

	regions_read(&regions, file->pid, file->pid);
	*ARRAY_ADD(&regions) = (struct region){ .path = xstrdup(file->owner.name) };
	error_suggest(err, "have the runtime write that perf map");
	for (size_t i = COUNT_OF(runtimes); i-- > 0;)
		if (runs(&regions, runtimes[i].sign))
			error_suggest(err, runtimes[i].remedy, file->pid);
	regions_clear(&regions);
}
