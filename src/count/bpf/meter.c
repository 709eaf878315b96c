#include "meter.h"

#include "count/cpus.h"
#include "kernel/kernel.h"
#include "records.h"

#include <errno.h>

_Static_assert((int)PROBE_MAX_COUNTERS == (int)MAX_COUNTERS, "every counter needs a place");

// A read takes 30 to 350 ns on the metal, and more than this when it traps to a host.
enum { TRAPPING_READ_NS = 700 };
// Reads that trap get one part in this many of each CPU's time.
enum { READ_BUDGET_PARTS = 50 };
// Events that stood still for one part in this many of an interval have been through a hotplug.
enum { FROZEN_PARTS = 8 };

// What was last seen of a CPU.
struct mark {
	unsigned openings;
	uint64_t read_rounds, resume_ns, frozen_ns, overflowed_tasks;
	bool answered; // to the last flush
};

struct meter {
	const struct engine_setup *setup;
	struct plan *plan;
	struct probe *probe;
	struct drain drain;
	struct cpu_counters *counters;
	struct watchdog *watchdog;
	struct mark *marks; // by CPU number
	uint64_t round_ns;  // what reading all counters once takes
	bool rationed;	    // in the last interval, reads rested on some CPU
};

static void set_events(const struct meter *meter, int cpu, const struct groups *groups)
{
	for (unsigned i = 0; i < meter->plan->schema->counters.count; i++)
		probe_set_event(meter->probe, cpu, i, groups ? groups_descriptor(groups, i) : -1);
}

// Hands newly opened events to the programs. A flush with no events comes between old and new ones,
// so that the one is never subtracted from the other.
static void connect_cpus(struct meter *meter)
{
	struct error ignored; // a CPU that is offline has nothing to charge

	FOR_EACH (cpu, &meter->counters->cpus) {
		int number = cpu->place.cpu;
		struct mark *mark = &meter->marks[number];

		if (mark->openings == cpu->openings)
			continue;
		if (mark->openings) {
			set_events(meter, number, NULL);
			mark->answered = probe_flush(meter->probe, number, &ignored);
		}
		set_events(meter, number, cpu->groups);
		mark->answered = probe_flush(meter->probe, number, &ignored);
		mark->openings = cpu->openings;
	}
}

// CPUs that are offline are set up too, so that they count from the moment they come.
static void select_cpus(const struct meter *meter)
{
	for (int cpu = 0; cpu < (int)meter->probe->shape.cpus; cpu++) {
		struct cpu_state *state = &meter->probe->cpus[cpu];

		if (!selection_has_cpu(meter->setup->selection, cpu))
			continue;
		for (unsigned i = 0; i < meter->plan->schema->counters.count; i++)
			state->wanted[i] = groups_belong_on(meter->plan, i, cpu);
		state->selected = true;
	}
}

static void limit_reads(struct meter *meter)
{
	int cpu = meter->counters->cpus.items[0].place.cpu;
	bool trapping = false;

	for (unsigned i = 0; i < meter->plan->schema->counters.count; i++) {
		if (!groups_belong_on(meter->plan, i, cpu))
			continue;
		uint64_t ns = probe_time_read(meter->probe, cpu, i);
		meter->round_ns += ns;
		trapping |=
			ns >= TRAPPING_READ_NS && meter->plan->schema->counters.items[i].hardware;
	}
	for (unsigned i = 0; trapping && i < meter->probe->shape.cpus; i++)
		meter->probe->cpus[i].read_penalty_ns = meter->round_ns * READ_BUDGET_PARTS;
}

static void follow_family(const struct meter *meter, const struct meter *previous)
{
	if (!meter->probe->shape.settings.descendants)
		return;
	if (previous) {
		probe_copy_family(meter->probe, previous->probe);
		return;
	}
	if (meter->setup->command_pid)
		probe_add_root(meter->probe, meter->setup->command_pid);
	FOR_EACH (pid, &meter->setup->named)
		probe_add_root(meter->probe, *pid);
}

static struct probe_settings settings_for(const struct engine_setup *setup, const struct plan *plan)
{
	return (struct probe_settings){
		.counter_count = plan->schema->counters.count,
		.per_cpu = setup->per_cpu,
		.descendants = setup->command_pid ||
			       (setup->selection->children && records_are_partial(setup)),
		.command_pid = setup->command_pid,
	};
}

struct meter *meter_open(const struct engine_setup *setup, struct plan *plan,
			 const struct meter *previous, struct error *err)
{
	AUTO(meter) struct meter *meter = NEW(struct meter);

	*meter = (struct meter){ .setup = setup, .plan = plan, .watchdog = watchdog_create(plan) };
	if (!(meter->probe = probe_open(settings_for(setup, plan), err)) ||
	    !(meter->counters = cpu_counters_open(plan, setup->selection, true, err)))
		return NULL;
	meter->marks = xcalloc(meter->probe->shape.cpus, sizeof *meter->marks);
	follow_family(meter, previous);
	select_cpus(meter);
	connect_cpus(meter);
	limit_reads(meter);
	return TAKE(meter);
}

void meter_close(struct meter *meter)
{
	if (!meter)
		return;
	probe_close(meter->probe);
	drain_clear(&meter->drain);
	cpu_counters_close(meter->counters);
	watchdog_destroy(meter->watchdog);
	free(meter->marks);
	free(meter);
}

// The CPUs that are not known to be online are asked too, as one may have just come.
static bool flush_cpus(struct meter *meter, struct error *err)
{
	meter->probe->interval++;
	for (int cpu = 0; cpu < (int)meter->probe->shape.cpus; cpu++) {
		if (!meter->probe->cpus[cpu].selected)
			continue;
		meter->marks[cpu].answered = probe_flush(meter->probe, cpu, err);
		if (!meter->marks[cpu].answered && err->errnum != ENXIO)
			return false;
	}
	return true;
}

// How much a running total has grown since *last, which is brought up to date.
static uint64_t take_growth(uint64_t *last, uint64_t now)
{
	uint64_t growth = now - *last;

	*last = now;
	return growth;
}

// The total holds idle time too, which is no CPU time.
static void add_total(struct counts *counts, const struct schema *schema, struct tally *total,
		      const struct tally *idle)
{
	uint64_t *word = (uint64_t *)total;

	for (size_t i = 0; i < sizeof *total / sizeof *word; i++)
		word[i] -= ((const uint64_t *)idle)[i];
	records_add_tally(counts, schema, total, false);
}

static void add_cpu(struct meter *meter, struct counted_cpu *cpu, struct snapshot *snapshot)
{
	int number = cpu->place.cpu;
	const struct cpu_state *state = &meter->probe->cpus[number];
	struct mark *mark = &meter->marks[number];
	struct tally *total = probe_finished_sum(meter->probe, number, SUM_TOTAL);
	struct tally *idle = probe_finished_sum(meter->probe, number, SUM_IDLE);
	uint64_t wall_ns = take_growth(&cpu->since_ns, kernel_now_ns());
	uint64_t interval_ns = total->ns ? total->ns : wall_ns;
	struct cpu_record *record =
		cpu_counters_add_record(meter->counters, cpu, interval_ns, snapshot);

	record->offline = !mark->answered;
	add_total(record->counts, snapshot->schema, total, idle);
	if (mark->answered && cpu->groups)
		watchdog_observe(meter->watchdog, record->counts->readings);
	records_add_standin(snapshot, PROCESS_IDLE, number, idle);
	records_add_standin(snapshot, PROCESS_OVERFLOW, number,
			    probe_finished_sum(meter->probe, number, SUM_OVERFLOW));
	probe_clear_finished_sums(meter->probe, number);

	snapshot->read_cost_ns +=
		take_growth(&mark->read_rounds, state->read_rounds) * meter->round_ns;
	meter->rationed |= take_growth(&mark->resume_ns, state->resume_ns) > 0;
	snapshot->uncounted_tasks += take_growth(&mark->overflowed_tasks, state->overflowed_tasks);
	cpu->stale |= take_growth(&mark->frozen_ns, state->frozen_ns) > interval_ns / FROZEN_PARTS;
}

static bool take_interval(struct meter *meter, struct snapshot *snapshot, struct error *err)
{
	__attribute__((cleanup(entries_clear))) struct entries entries = { 0 };

	meter->rationed = false;
	snapshot->per_cpu = meter->setup->per_cpu;
	snapshot->partial = records_are_partial(meter->setup);
	if (!flush_cpus(meter, err))
		return false;
	cpu_counters_follow(meter->counters);
	FOR_EACH (cpu, &meter->counters->cpus)
		add_cpu(meter, cpu, snapshot);
	connect_cpus(meter);
	if (!drain_take(&meter->drain, meter->probe, snapshot->uncounted_tasks, &entries, err))
		return false;
	records_add_tasks(snapshot, meter->setup, &entries);
	return true;
}

bool meter_collect(struct meter *meter, struct snapshot *snapshot, struct error *err)
{
	if (!take_interval(meter, snapshot, err))
		return false;
	if (watchdog_review(meter->watchdog, snapshot)) {
		cpu_counters_reopen(meter->counters);
		connect_cpus(meter);
	}
	if (snapshot->uncounted_tasks)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "more tasks ran than the BPF map holds; a shorter delay helps");
	if (meter->rationed)
		snapshot_add_notice(
			snapshot, NOTICE_COUNTING,
			"reading the counters takes %.1f us a switch here, so busy CPUs "
			"are read part of the time",
			(double)meter->round_ns / 1000);
	return true;
}

bool meter_restart(struct meter *meter, struct error *err)
{
	AUTO(snapshot) struct snapshot *dropped = snapshot_create(meter->plan->schema);

	return take_interval(meter, dropped, err);
}
