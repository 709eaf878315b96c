#include "loader.h"

#include "base/files.h"
#include "base/memory.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>

// It needs errno.h first.
#include <bpf/skel_internal.h>

enum { CACHE_LINE = 64, BASIC_TASKS = 8192, TASKS_PER_CPU = 64, RELATIVES = 32768 };
// An LRU map sets this many free entries aside for each CPU.
enum { MEMORIES = 16384, MEMORIES_PER_CPU = 128 };

static const char *const map_names[PROBE_MAP_COUNT] = {
	"cpus", "tallies", "events", "even_tasks", "odd_tasks", "spills", "family",
};
static const char *const program_names[PROGRAM_COUNT] = {
	"on_exit",   "on_switch", "on_fork",   "on_rename",
	"on_detach", "flush",	  "find_home", "time_read",
};

DEFINE_CLEANUP(bpf_object, bpf_object__close)

struct probe_shape probe_shape_for(struct probe_settings settings, unsigned cpus)
{
	size_t events_size = settings.counter_count * sizeof(struct event_value);

	return (struct probe_shape){
		.settings = settings,
		.cpus = cpus,
		.tasks = BASIC_TASKS + TASKS_PER_CPU * (cpus & ~15U),
		.tally_size = roundup(sizeof(struct tally) + events_size, CACHE_LINE),
		.entry_size = sizeof(struct task_entry) + events_size,
	};
}

static bool refuse(int errnum, struct error *err)
{
	if (errnum == EPERM || errnum == EACCES) {
		fail(err, errnum, "cannot load the BPF programs");
		return error_suggest(err, "run as root, or grant CAP_PERFMON and CAP_BPF");
	}
	if (access("/sys/kernel/btf/vmlinux", R_OK) < 0)
		fail(err, 0, "the bpf engine needs the kernel's BTF, /sys/kernel/btf/vmlinux");
	else
		fail(err, errnum, "cannot load the BPF programs, which need Linux 5.10");
	return error_suggest(err, "use --engine task");
}

// A size of 0 stays as it is declared.
static void resize(struct bpf_map *map, unsigned entries, unsigned value_size)
{
	if (entries)
		bpf_map__set_max_entries(map, entries);
	if (value_size)
		bpf_map__set_value_size(map, value_size);
}

static void shape_maps(struct bpf_object *object, const struct probe_shape *shape)
{
	const struct {
		const char *name;
		unsigned entries, value_size;
	} sizes[] = {
		{ "cpus", shape->cpus },
		{ "tallies", shape->cpus * TALLIES_PER_CPU, shape->tally_size },
		{ "events", MAX(1, shape->cpus * shape->settings.counter_count) },
		{ "even_tasks", shape->tasks, shape->entry_size },
		{ "odd_tasks", shape->tasks, shape->entry_size },
		{ "blank", 1, shape->entry_size },
		{ "memories", MEMORIES + MEMORIES_PER_CPU * (shape->cpus & ~15U) },
		{ "leaving", shape->tasks / 2 },
		{ "family", shape->settings.descendants ? RELATIVES : 1 },
	};

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		resize(bpf_object__find_map_by_name(object, sizes[i].name), sizes[i].entries,
		       sizes[i].value_size);
	resize(bpf_map__inner_map(bpf_object__find_map_by_name(object, "spills")), 0,
	       shape->entry_size);
	bpf_map__set_initial_value(bpf_object__find_map_by_name(object, ".rodata"),
				   &shape->settings, sizeof shape->settings);
}

static struct bpf_object *open_object(const struct probe_shape *shape, struct loaded *out,
				      struct error *err)
{
	const struct embedded *file = embedded_find("bpf/charge.bpf.o");
	LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "pmutop");

	memset(out, -1, sizeof *out);
	if (!file) {
		fail(err, 0, "this pmutop was built without BPF");
		error_suggest(err, "install clang and build it again, or use --engine task");
		return NULL;
	}
	libbpf_set_print(NULL);
	struct bpf_object *object = bpf_object__open_mem(file->data, file->size, &options);
	if (!object) {
		fail(err, errno, "cannot read the built-in BPF programs");
		return NULL;
	}
	shape_maps(object, shape);
	bpf_program__set_autoload(
		bpf_object__find_program_by_name(object, program_names[PROGRAM_DETACH]),
		shape->settings.command_pid && shape->settings.counter_count);
	return object;
}

// Takes the descriptor over: it is kept if its name is listed, and closed if not.
static void keep_named(int fd, const char *name, const char *const *names, size_t count, int *kept)
{
	for (size_t i = 0; i < count; i++) {
		if (strcmp(name, names[i]) == 0) {
			kept[i] = fd;
			return;
		}
	}
	close(fd);
}

// Where the loader program leaves descriptors: those of the maps, then those of the programs.
struct loader_results {
	struct bpf_loader_ctx context;
	struct bpf_map_desc slots[32];
};

static void keep_results(struct bpf_object *object, const struct loader_results *results,
			 struct loaded *out)
{
	const struct bpf_map_desc *next_map = results->slots;
	struct bpf_program *program;
	struct bpf_map *map;

	bpf_object__for_each_map (map, object)
		keep_named((next_map++)->map_fd, bpf_map__name(map), map_names, PROBE_MAP_COUNT,
			   out->maps);

	const struct bpf_prog_desc *next_program = (const void *)next_map;
	bpf_object__for_each_program (program, object)
		if (bpf_program__autoload(program))
			keep_named((next_program++)->prog_fd, bpf_program__name(program),
				   program_names, PROGRAM_COUNT, out->programs);
}

bool load_by_kernel(const struct probe_shape *shape, struct loaded *out, struct error *err)
{
	LIBBPF_OPTS(gen_loader_opts, loader);
	AUTO(bpf_object) struct bpf_object *object = open_object(shape, out, err);
	struct loader_results results = { .context.sz = sizeof results };

	if (!object)
		return false;
	if (bpf_object__gen_loader(object, &loader) < 0 || bpf_object__load(object) < 0)
		return refuse(errno, err);

	struct bpf_load_and_run_opts run = { .ctx = &results.context,
					     .data = loader.data,
					     .data_sz = loader.data_sz,
					     .insns = loader.insns,
					     .insns_sz = loader.insns_sz };
	int result = bpf_load_and_run(&run);
	if (result < 0)
		return refuse(-result, err);
	keep_results(object, &results, out);
	return true;
}

static bool copy_descriptors(struct bpf_object *object, struct loaded *out)
{
	for (size_t i = 0; i < PROBE_MAP_COUNT; i++) {
		int fd = bpf_object__find_map_fd_by_name(object, map_names[i]);
		if ((out->maps[i] = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
			return false;
	}
	for (size_t i = 0; i < PROGRAM_COUNT; i++) {
		struct bpf_program *program =
			bpf_object__find_program_by_name(object, program_names[i]);
		if (bpf_program__autoload(program) &&
		    (out->programs[i] = fcntl(bpf_program__fd(program), F_DUPFD_CLOEXEC, 0)) < 0)
			return false;
	}
	return true;
}

bool load_by_library(const struct probe_shape *shape, struct loaded *out, struct error *err)
{
	struct bpf_object *object = open_object(shape, out, err);

	if (!object)
		return false;
	bool done = (bpf_object__load(object) == 0 && copy_descriptors(object, out)) ||
		    refuse(errno, err);
	if (!done)
		loaded_close(out);
	bpf_object__close(object);
	malloc_trim(0);
	return done;
}

void loaded_close(struct loaded *loaded)
{
	for (size_t i = 0; i < PROBE_MAP_COUNT; i++)
		cleanup_close(&loaded->maps[i]);
	for (size_t i = 0; i < PROGRAM_COUNT; i++)
		cleanup_close(&loaded->programs[i]);
}
