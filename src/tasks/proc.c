#include "tasks/proc.h"

#include "base/clock.h"
#include "base/map.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/stat.h>

// Fields of `stat`, numbered as in proc(5).
enum {
	STAT_PARENT = 4,
	STAT_FLAGS = 9,
	STAT_MINOR_FAULTS = 10,
	STAT_MAJOR_FAULTS = 12,
	STAT_USER_TICKS = 14,
	STAT_KERNEL_TICKS = 15,
	STAT_THREADS = 20,
	STAT_START_TICKS = 22,
	STAT_CODE_START = 26,
	STAT_STACK_START = 28,
	STAT_IGNORED_SIGNALS = 33,
	STAT_CPU = 39,
};

enum { EXITING_FLAG = 0x4, KERNEL_THREAD_FLAG = 0x00200000, PATH_SIZE = 64 };

// Like errno, but it lasts until proc_check_reads(), so that no caller need pass it on.
static _Thread_local struct error breakdown;

// Returns false. Other errors are about one task, which has gone or is hidden from us.
static bool note_failure(const char *path)
{
	if (errno == ENOMEM || errno == EMFILE || errno == ENFILE || errno == EIO)
		fail(&breakdown, errno, "cannot read %s", path);
	return false;
}

bool proc_check_reads(struct error *err)
{
	if (!breakdown.errnum)
		return true;
	*err = breakdown;
	breakdown.errnum = 0;
	if (err->errnum == EMFILE)
		error_suggest(err, "raise ulimit -n");
	return false;
}

uint64_t proc_tick_ns(void)
{
	return NS_PER_SECOND / sysconf(_SC_CLK_TCK);
}

uint64_t proc_boot_time_ns(void)
{
	return clock_read_ns(CLOCK_BOOTTIME);
}

uint64_t proc_own_cpu_ns(void)
{
	return clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

bool proc_cpu_time(int pid, uint64_t *ns)
{
	// The kernel's encoding of a process's clock. clock_getcpuclockid() gives the same number,
	// but spends a system call on checking it.
	clockid_t clock = (clockid_t)(~(unsigned)pid << 3 | 2);
	struct timespec time;

	if (clock_gettime(clock, &time) < 0)
		return errno != EINVAL &&
		       fail(&breakdown, errno, "cannot read the CPU time of process %d", pid);
	*ns = TIME_NS(time);
	return true;
}

bool proc_read(char *text, size_t size, const char *path_format, ...)
{
	char path[PATH_SIZE] = "/proc/";
	size_t prefix = strlen(path);
	va_list arguments;

	va_start(arguments, path_format);
	vsnprintf(path + prefix, sizeof path - prefix, path_format, arguments);
	va_end(arguments);

	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? -1 : read(fd, text, size - 1);

	text[MAX(got, 0)] = '\0';
	return got < 0 ? note_failure(path) : got > 0;
}

bool proc_field(const char *text, const char *key, int base, uint64_t *out)
{
	size_t length = strlen(key);

	for (const char *at = text; (at = strstr(at, key)); at += length) {
		const char *colon = at + length + strspn(at + length, " ");

		if ((at == text || at[-1] == '\n') && *colon == ':') {
			*out = strtoull(colon + 1, NULL, base);
			return true;
		}
	}
	return false;
}

// The children's count of faults follows the task's own, and their two times follow its two.
static struct proc_usage usage_from(const uint64_t *fields, bool reaped)
{
	const uint64_t *faults = fields + (reaped ? 1 : 0), *ticks = fields + (reaped ? 2 : 0);
	uint64_t tick_ns = proc_tick_ns();

	return (struct proc_usage){
		.user_ns = ticks[STAT_USER_TICKS] * tick_ns,
		.kernel_ns = ticks[STAT_KERNEL_TICKS] * tick_ns,
		.faults = faults[STAT_MINOR_FAULTS] + faults[STAT_MAJOR_FAULTS],
		.major_faults = faults[STAT_MAJOR_FAULTS],
	};
}

static bool parse_fields(const char *text, uint64_t fields[STAT_CPU + 1])
{
	char *end;

	for (int field = STAT_PARENT; field <= STAT_CPU; field++, text = end) {
		fields[field] = strtoull(text, &end, 10);
		if (end == text)
			return false;
	}
	return true;
}

bool proc_parse_stat(const char *text, struct proc_stat *out)
{
	// A name may hold anything, brackets too.
	const char *name = strchr(text, '('), *name_end = strrchr(text, ')');
	uint64_t fields[STAT_CPU + 1];

	if (!name || !name_end || name_end < name || strlen(name_end) < 3 ||
	    !parse_fields(name_end + 3, fields))
		return false;
	*out = (struct proc_stat){
		.runnable = name_end[2] == 'R',
		.exiting = fields[STAT_FLAGS] & EXITING_FLAG,
		.zombie = name_end[2] == 'Z' || name_end[2] == 'X',
		.kernel_thread = fields[STAT_FLAGS] & KERNEL_THREAD_FLAG,
		.ignores_children = fields[STAT_IGNORED_SIGNALS] >> (SIGCHLD - 1) & 1,
		.parent_pid = (int)fields[STAT_PARENT],
		.cpu = (int)fields[STAT_CPU],
		.threads = fields[STAT_THREADS],
		.start_ns = fields[STAT_START_TICKS] * proc_tick_ns(),
		.image_id =
			hash_bytes(&fields[STAT_CODE_START],
				   (STAT_STACK_START - STAT_CODE_START + 1) * sizeof *fields, 0),
		.own = usage_from(fields, false),
		.reaped = usage_from(fields, true),
	};
	memcpy(out->name, name + 1, MIN((size_t)(name_end - name - 1), sizeof out->name - 1));
	// A task that is being reaped has no threads left, and shows zeros for its times.
	return out->threads > 0;
}

bool proc_read_stat(int pid, int tid, struct proc_stat *out)
{
	char text[1024];

	return (tid ? proc_read(text, sizeof text, "%d/task/%d/stat", pid, tid)
		    : proc_read(text, sizeof text, "%d/stat", pid)) &&
	       proc_parse_stat(text, out);
}

void proc_list(int pid, struct pids *out)
{
	char path[PATH_SIZE] = "/proc";

	out->count = 0;
	if (pid)
		snprintf(path, sizeof path, "/proc/%d/task", pid);

	DIR *directory = opendir(path);

	if (!directory) {
		note_failure(path);
		return;
	}
	for (const struct dirent *entry; errno = 0, (entry = readdir(directory));)
		if (isdigit((unsigned char)entry->d_name[0]))
			*ARRAY_ADD(out) = (int)strtol(entry->d_name, NULL, 10);
	if (errno)
		note_failure(path);
	closedir(directory);
}

// Whatever else of a process is private, its directory belongs to its effective user.
bool proc_read_owner(int pid, uint32_t *uid)
{
	char path[PATH_SIZE];
	struct stat status;

	snprintf(path, sizeof path, "/proc/%d", pid);
	if (stat(path, &status) < 0)
		return note_failure(path);
	*uid = status.st_uid;
	return true;
}
