// make_recording FILE INTERVALS TASKS CPUS: writes a recording of invented one-second intervals.
// Counts vary as real ones do, every tenth task has samples, and a process exits in each interval.
#include "base/text.h"
#include "output/recorder.h"
#include "support/scene.h"

enum { FUNCTIONS = 200, COMMANDS = 400, FIRST_PID = 100 };

struct machine {
	struct schema *schema;
	struct module *module;
	struct process **processes;
	int tasks, cpus, next_pid;
};

static uint64_t around(double middle)
{
	return (uint64_t)(middle * (0.5 + drand48()));
}

static void start_process(struct machine *machine, int slot)
{
	int pid = machine->next_pid++;
	AUTO_FREE char *command = xasprintf("worker-%d", slot % COMMANDS);
	AUTO_FREE char *line = xasprintf("/usr/bin/%s --job %d", command, pid);
	AUTO_FREE char *user = xasprintf("user%d", slot % 10);
	AUTO_FREE char *cgroup = xasprintf("/system.slice/job-%d.service", slot % 40);

	process_release(machine->processes[slot]);
	machine->processes[slot] = process_create(&(struct process){ .id = scene_id(pid),
								     .pid = pid,
								     .uid = 1000 + slot % 10,
								     .command = command,
								     .command_line = line,
								     .user = user,
								     .cgroup = cgroup });
}

static void add_task(const struct machine *machine, struct snapshot *snapshot, int slot)
{
	static const double per_ns[SCENE_COUNTERS] = { 3, 4, 0.02, 0.004, 0.8, 0.01 };
	const struct process *process = machine->processes[slot];
	struct record *record =
		snapshot_add_record(snapshot, process, process->id, process->pid, NULL);
	uint64_t ns = around(5e8 * MIN(1.0, (double)machine->cpus / machine->tasks));
	uint64_t *builtin = record->counts->builtin;

	record->cpu = slot % machine->cpus;
	builtin[BUILTIN_CPU_NS] = builtin[BUILTIN_USER_NS] = ns;
	builtin[BUILTIN_WAIT_NS] = around(1e5);
	builtin[BUILTIN_FAULTS] = around(100);
	builtin[BUILTIN_SWITCHES] = around(50);
	for (int i = 0; i < SCENE_COUNTERS; i++)
		record->counts->readings[i] =
			(struct reading){ around(per_ns[i] * (double)ns), ns, ns };
	counts_add(snapshot->cpus.items[record->cpu].counts, record->counts, machine->schema);
	for (int i = 0; slot % 10 == 0 && i < 4; i++) {
		AUTO_FREE char *stack = xasprintf("main;run;function_%ld", lrand48() % FUNCTIONS);

		scene_samples(snapshot, machine->module, stack, around(4));
	}
}

static bool record_intervals(struct machine *machine, struct recorder *recorder,
			     long long intervals, struct error *err)
{
	for (long long index = 0; index < intervals; index++) {
		AUTO(snapshot) struct snapshot *snapshot = scene_snapshot(machine->schema);

		snapshot->time += (double)index;
		scene_cpus(snapshot, machine->cpus);
		start_process(machine, (int)(index % machine->tasks));
		for (int slot = 0; slot < machine->tasks; slot++)
			add_task(machine, snapshot, slot);
		if (!recorder_write(recorder, snapshot, err))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	long long intervals, tasks, cpus;
	struct error err;

	if (argc != 5 || !text_to_integer(argv[2], 0, INT32_MAX / 2, &intervals) ||
	    !text_to_integer(argv[3], 1, 1000000, &tasks) ||
	    !text_to_integer(argv[4], 1, 8192, &cpus)) {
		fputs("usage: make_recording FILE INTERVALS TASKS CPUS\n", stderr);
		return 2;
	}
	struct machine machine = { scene_schema(),
				   named_module_create("worker", "/usr/bin/worker", false),
				   xcalloc(tasks, sizeof *machine.processes),
				   (int)tasks,
				   (int)cpus,
				   FIRST_PID };
	for (int slot = 0; slot < tasks; slot++)
		start_process(&machine, slot);

	struct recorder *recorder = recorder_open(argv[1], &err);
	if (recorder && record_intervals(&machine, recorder, intervals, &err) &&
	    recorder_close(recorder, &err))
		return 0;
	fprintf(stderr, "make_recording: %s\n", error_line(&err, (char[ERROR_LINE_SIZE]){ 0 }));
	return 1;
}
