#include "probe.h"

#include "kernel/kernel.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>

static size_t cpus_size(const struct probe *probe)
{
	return probe->shape.cpus * sizeof *probe->cpus;
}

static size_t tallies_size(const struct probe *probe)
{
	return (size_t)probe->shape.cpus * TALLIES_PER_CPU * probe->shape.tally_size;
}

static void *share(const struct probe *probe, enum probe_map map, size_t size)
{
	void *memory =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, probe->loaded.maps[map], 0);

	return memory == MAP_FAILED ? NULL : memory;
}

// On that CPU, or for -1 here. Returns what the program does, or -1.
static int64_t run(const struct probe *probe, enum probe_program program, int cpu,
		   uint64_t argument)
{
	LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = &argument, .ctx_size_in = sizeof argument,
		    .flags = cpu < 0 ? 0 : BPF_F_TEST_RUN_ON_CPU, .cpu = MAX(cpu, 0));

	if (bpf_prog_test_run_opts(probe->loaded.programs[program], &options) < 0)
		return -1;
	return options.retval;
}

static bool attach(struct probe *probe)
{
	// A typed program was tied to its tracepoint when it was loaded.
	const struct {
		const char *tracepoint;
		enum probe_program program;
		bool needed;
	} hooks[] = {
		{ NULL, PROGRAM_SWITCH, true },
		{ "sched_process_exit", PROGRAM_EXIT, true },
		{ "sched_process_fork", PROGRAM_FORK, probe->shape.settings.descendants },
		{ "task_rename", PROGRAM_RENAME, probe->shape.settings.command_pid },
	};

	for (size_t i = 0; i < COUNT_OF(hooks); i++) {
		if (!hooks[i].needed)
			continue;
		AUTO_CLOSE int program = take_fd(&probe->loaded.programs[hooks[i].program]);
		int *link = &probe->links[hooks[i].program];
		if ((*link = bpf_raw_tracepoint_open(hooks[i].tracepoint, program)) < 0)
			return false;
	}
	return true;
}

// Where the kernel has no kprobes, or refuses, a task's events run on to its last switch.
static void attach_to_detach(struct probe *probe)
{
	AUTO_CLOSE int program = take_fd(&probe->loaded.programs[PROGRAM_DETACH]);
	AUTO_FREE char *type =
		program < 0 ? NULL : kernel_read("/sys/bus/event_source/devices/kprobe/type");

	if (!type)
		return;

	struct perf_event_attr attr = { .size = sizeof attr,
					.type = strtoul(type, NULL, 10),
					.kprobe_func = (uintptr_t) "perf_event_exit_task" };
	// The program runs on all CPUs, whichever is named here.
	AUTO_CLOSE int event = kernel_event_open(&attr, -1, sched_getcpu(), -1);

	if (event >= 0 && kernel_event_control(event, PERF_EVENT_IOC_SET_BPF, program) == 0)
		probe->links[PROGRAM_DETACH] = take_fd(&event);
}

static bool start(struct probe *probe, struct error *err)
{
	probe->cpus = share(probe, PROBE_CPUS, cpus_size(probe));
	probe->tallies = share(probe, PROBE_TALLIES, tallies_size(probe));
	if (!probe->cpus || !probe->tallies)
		return fail(err, errno, "cannot map the memory of the BPF programs");

	int64_t answer = run(probe, PROGRAM_FIND_HOME, -1, 0);
	if (answer < 0) {
		fail(err, errno, "cannot run the BPF programs, which need Linux 5.10");
		return error_suggest(err, "use --engine task");
	}
	probe->keeps_waits = answer;
	attach_to_detach(probe);
	return attach(probe) || fail(err, errno, "cannot attach the BPF programs to the scheduler");
}

struct probe *probe_open(struct probe_settings settings, struct error *err)
{
	int cpus = libbpf_num_possible_cpus();

	if (cpus < 0) {
		fail(err, -cpus, "cannot read /sys/devices/system/cpu/possible");
		return NULL;
	}

	AUTO(probe) struct probe *probe = NEW(struct probe);

	memset(probe->links, -1, sizeof probe->links);
	probe->shape = probe_shape_for(settings, cpus);
	if (!load_by_kernel(&probe->shape, &probe->loaded, err) &&
	    !load_by_library(&probe->shape, &probe->loaded, err))
		return NULL;
	return start(probe, err) ? TAKE(probe) : NULL;
}

void probe_close(struct probe *probe)
{
	if (!probe)
		return;
	for (size_t i = 0; i < PROGRAM_COUNT; i++)
		cleanup_close(&probe->links[i]);
	if (probe->cpus)
		munmap(probe->cpus, cpus_size(probe));
	if (probe->tallies)
		munmap(probe->tallies, tallies_size(probe));
	loaded_close(&probe->loaded);
	free(probe);
}

bool probe_flush(struct probe *probe, int cpu, struct error *err)
{
	if (run(probe, PROGRAM_FLUSH, cpu, probe->interval) >= 0)
		return true;
	probe->cpus[cpu].interval = probe->interval;
	probe->cpus[cpu].task = 0;
	return fail(err, errno, "cannot collect the counts of CPU %d", cpu);
}

unsigned probe_finished_side(const struct probe *probe)
{
	return (probe->interval - 1) % SIDES;
}

struct tally *probe_finished_sum(const struct probe *probe, int cpu, enum sum sum)
{
	size_t index = cpu * TALLIES_PER_CPU + probe_finished_side(probe) * SUM_COUNT + sum;

	return (struct tally *)(probe->tallies + index * probe->shape.tally_size);
}

void probe_clear_finished_sums(const struct probe *probe, int cpu)
{
	memset(probe_finished_sum(probe, cpu, 0), 0, SUM_COUNT * probe->shape.tally_size);
}

void probe_set_event(const struct probe *probe, int cpu, unsigned counter, int fd)
{
	uint32_t index = cpu * probe->shape.settings.counter_count + counter;

	if (fd < 0)
		bpf_map_delete_elem(probe->loaded.maps[PROBE_EVENTS], &index);
	else
		bpf_map_update_elem(probe->loaded.maps[PROBE_EVENTS], &index, &fd, BPF_ANY);
}

uint64_t probe_time_read(const struct probe *probe, int cpu, unsigned counter)
{
	int64_t ns = run(probe, PROGRAM_TIME_READ, cpu, counter);

	return MAX(ns, 0);
}

static bool add_relative(const struct probe *probe, int pid, struct relative relative,
			 struct error *err)
{
	return bpf_map_update_elem(probe->loaded.maps[PROBE_FAMILY], &pid, &relative, BPF_ANY) ==
		       0 ||
	       fail(err, errno, "cannot follow the descendants of process %d", pid);
}

bool probe_add_root(const struct probe *probe, int pid, struct error *err)
{
	return add_relative(probe, pid, (struct relative){ .root_pid = pid }, err);
}

bool probe_copy_family(const struct probe *probe, const struct probe *from, struct error *err)
{
	int source = from->loaded.maps[PROBE_FAMILY], pid;
	struct relative relative;

	for (int *last = NULL; bpf_map_get_next_key(source, last, &pid) == 0; last = &pid)
		if (bpf_map_lookup_elem(source, &pid, &relative) == 0 &&
		    !add_relative(probe, pid, relative, err))
			return false;
	return true;
}
