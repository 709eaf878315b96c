#include "machine.h"

#include "charge.h"
#include "kernel/kernel.h"
#include "ration.h"
#include "ticker.h"

#include <errno.h>

struct machine {
	struct cpu_counters *counters;
	enum reason events_missing;
	bool fills_pmu;
	struct ticker ticker;
	struct process *unaccounted;
	// The CPUs' times are sampled and the tasks' are exact, so the tasks can get ahead.
	uint64_t tasks_ahead_ns;
};

// The kernel gives a CPU's groups their counters before a task's, so the PMU must hold both at
// once, or the tasks would never be counted.
static bool fits_twice(const struct schema *schema)
{
	unsigned needed[MAX_CORE_KINDS] = { 0 };

	FOR_EACH (counter, &schema->counters) {
		unsigned room = schema->kinds.items[counter->kind].counters;

		needed[counter->kind] += counter->hardware ? 2 : 0;
		if (room && needed[counter->kind] > room)
			return false;
	}
	return true;
}

// Returns 0, or why not even an event that needs no counter opens on that CPU.
static int try_cpu(int cpu)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = 1,
					.exclude_kernel = 1 };
	int fd = kernel_event_open(&attr, -1, cpu, -1);

	if (fd < 0)
		return errno;
	kernel_event_close(fd);
	return 0;
}

static void open_events(struct machine *machine, const struct plan *plan, enum cpu_events events)
{
	const struct cpu_counters *bare = machine->counters;
	struct cpu_counters *counted = NULL;
	struct error err = { 0 };

	if ((events == CPU_EVENTS_BEFORE_TASKS || fits_twice(plan->schema)) &&
	    bare->cpus.count * plan->schema->counters.count <= ration_descriptors() / 2)
		counted = cpu_counters_open(plan, bare->selection, true, &err);
	else
		err.errnum = try_cpu(bare->cpus.items[0].place.cpu);
	if (counted) {
		cpu_counters_close(machine->counters);
		machine->counters = counted;
		machine->events_missing = REASON_NONE;
		machine->fills_pmu = !fits_twice(plan->schema);
	} else if (err.errnum == EACCES || err.errnum == EPERM) {
		machine->events_missing = REASON_DENIED;
	}
}

struct machine *machine_open(const struct plan *plan, const struct selection *selection,
			     enum cpu_events events, struct error *err)
{
	struct cpu_counters *counters = cpu_counters_open(plan, selection, false, err);

	if (!counters)
		return NULL;

	struct machine *machine = NEW(struct machine);

	*machine = (struct machine){ counters, REASON_NOT_COUNTED,
				     .unaccounted = process_create_standin(PROCESS_UNACCOUNTED) };
	if (plan->schema->counters.count == 0)
		machine->events_missing = REASON_NONE;
	else if (events != CPU_EVENTS_NEVER)
		open_events(machine, plan, events);
	ticker_read(&machine->ticker, machine->counters->selection->cpus.count == 0);
	return machine;
}

void machine_close(struct machine *machine)
{
	if (!machine)
		return;
	cpu_counters_close(machine->counters);
	ticker_clear(&machine->ticker);
	process_release(machine->unaccounted);
	free(machine);
}

struct cpu_counters *machine_counters(const struct machine *machine)
{
	return machine->counters;
}

bool machine_is_denied(const struct machine *machine)
{
	return machine->events_missing == REASON_DENIED;
}

bool machine_fills_pmu(const struct machine *machine)
{
	return machine->fills_pmu;
}

static double scaled(struct reading reading)
{
	return reading.running_ns ? (double)reading.count * (double)reading.enabled_ns /
					    (double)reading.running_ns
				  : 0;
}

// The CPUs' count less the tasks', at the CPUs' coverage.
static struct reading rest_of_counter(const struct snapshot *snapshot, size_t counter)
{
	struct reading rest = { 0 };
	double count = 0;

	FOR_EACH (cpu, &snapshot->cpus)
		reading_add(&rest, cpu->counts->readings[counter]);
	FOR_EACH (record, &snapshot->records)
		count += scaled(record->counts->readings[counter]);
	if (rest.enabled_ns)
		count *= (double)rest.running_ns / (double)rest.enabled_ns;
	rest.count = count < (double)rest.count ? rest.count - (uint64_t)count : 0;
	return rest;
}

static struct usage usage_of_cpus(const struct snapshot *snapshot)
{
	struct usage sum = { 0 };

	FOR_EACH (cpu, &snapshot->cpus)
		usage_add(&sum, cpu->counts->builtin);
	return sum;
}

static struct usage usage_of_tasks(const struct snapshot *snapshot)
{
	struct usage sum = { 0 };

	FOR_EACH (record, &snapshot->records)
		usage_add(&sum, record->counts->builtin);
	return sum;
}

static struct usage rest_of_usage(struct machine *machine, const struct snapshot *snapshot)
{
	struct usage cpus = usage_of_cpus(snapshot), tasks = usage_of_tasks(snapshot);
	struct usage whole = machine->ticker.recent_counts;

	tasks.builtin[BUILTIN_CPU_NS] += machine->tasks_ahead_ns;
	machine->tasks_ahead_ns =
		MIN(count_since(tasks.builtin[BUILTIN_CPU_NS], cpus.builtin[BUILTIN_CPU_NS]),
		    snapshot->cpus.count * proc_tick_ns());
	usage_add(&whole, cpus.builtin);
	whole.absent &= usage_of_times(0, 0, 0).absent;
	return usage_since(&whole, &tasks);
}

static void add_unaccounted(struct machine *machine, struct snapshot *snapshot)
{
	const struct process *standin = machine->unaccounted;
	struct usage rest = rest_of_usage(machine, snapshot);

	if (!rest.builtin[BUILTIN_CPU_NS] && !rest.builtin[BUILTIN_SWITCHES] &&
	    !rest.builtin[BUILTIN_FAULTS] && !machine->counters->events)
		return;

	struct counts *counts =
		snapshot_add_record(snapshot, standin, standin->id, 0, standin->command)->counts;

	usage_store(&rest, counts);
	if (!machine->counters->events)
		counts_mark_uncounted(counts, snapshot->schema, machine->events_missing);
	for (size_t i = 0; machine->counters->events && i < snapshot->schema->counters.count; i++)
		counts->readings[i] = rest_of_counter(snapshot, i);
}

void machine_collect(struct machine *machine, struct watchdog *watchdog,
		     const struct children *children, struct snapshot *snapshot)
{
	ticker_read(&machine->ticker, machine->counters->selection->cpus.count == 0);
	cpu_counters_collect(machine->counters, watchdog, snapshot);
	FOR_EACH (cpu, &snapshot->cpus) {
		struct usage usage = ticker_usage_of(&machine->ticker, cpu);

		usage_store(&usage, cpu->counts);
		if (!machine->counters->events)
			cpu->counts->events_missing = machine->events_missing;
	}
	if (children && !machine->counters->events)
		children_add_records(children, machine->counters->selection,
				     count_since(usage_of_cpus(snapshot).builtin[BUILTIN_CPU_NS],
						 usage_of_tasks(snapshot).builtin[BUILTIN_CPU_NS]),
				     machine_is_denied(machine), snapshot);
	if (!snapshot->partial)
		add_unaccounted(machine, snapshot);
}
