#include "ledger.h"

#include "count/cpus.h"
#include "kernel/kernel.h"
#include "records.h"

#include <errno.h>

_Static_assert((int)PROBE_MAX_COUNTERS == (int)MAX_COUNTERS, "every counter needs a place");

// A read takes 30 to 350 ns on the metal, and more than this when it traps to a host.
enum { TRAPPING_READ_NS = 700 };
// Limited reads get one part in this many of each CPU's time.
enum { READ_BUDGET_PARTS = 50 };
// Events that stood still for one part in this many of an interval have been through a hotplug.
enum { FROZEN_PARTS = 8 };

// What was last seen of a CPU.
struct mark {
	unsigned openings;
	uint64_t read_rounds, resume_ns, frozen_ns, overflowed_tasks;
	bool answered; // to the last flush
};

struct ledger {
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

static void set_events(const struct ledger *ledger, int cpu, const struct groups *groups)
{
	for (unsigned i = 0; i < ledger->plan->schema->counters.count; i++)
		probe_set_event(ledger->probe, cpu, i, groups ? groups_descriptor(groups, i) : -1);
}

// Hands newly opened events to the programs. A flush with no events comes between old and new ones,
// so that the one is never subtracted from the other.
static void connect_cpus(struct ledger *ledger)
{
	struct error ignored; // a CPU that is offline has nothing to charge

	FOR_EACH (cpu, &ledger->counters->cpus) {
		int number = cpu->place.cpu;
		struct mark *mark = &ledger->marks[number];

		if (mark->openings == cpu->openings)
			continue;
		if (mark->openings) {
			set_events(ledger, number, NULL);
			mark->answered = probe_flush(ledger->probe, number, &ignored);
		}
		set_events(ledger, number, cpu->groups);
		mark->answered = probe_flush(ledger->probe, number, &ignored);
		mark->openings = cpu->openings;
	}
}

// CPUs that are offline are set up too, so that they count from the moment they come.
static void select_cpus(const struct ledger *ledger)
{
	for (int cpu = 0; cpu < (int)ledger->probe->shape.cpus; cpu++) {
		struct cpu_state *state = &ledger->probe->cpus[cpu];

		if (!selection_has_cpu(ledger->setup->selection, cpu))
			continue;
		for (unsigned i = 0; i < ledger->plan->schema->counters.count; i++)
			state->wanted[i] = groups_belong_on(ledger->plan, i, cpu);
		state->selected = true;
	}
}

// A monitor must not slow the machine down. A measurement wants exact counts, unless reads trap.
static void limit_reads(struct ledger *ledger)
{
	int cpu = ledger->counters->cpus.items[0].place.cpu;
	bool measuring = ledger->setup->total || ledger->setup->command_pid, limited = false;

	for (unsigned i = 0; i < ledger->plan->schema->counters.count; i++) {
		if (!groups_belong_on(ledger->plan, i, cpu))
			continue;
		uint64_t ns = probe_time_read(ledger->probe, cpu, i);
		ledger->round_ns += ns;
		limited |= ledger->plan->schema->counters.items[i].hardware &&
			   (!measuring || ns >= TRAPPING_READ_NS);
	}
	for (unsigned i = 0; limited && i < ledger->probe->shape.cpus; i++)
		ledger->probe->cpus[i].read_penalty_ns = ledger->round_ns * READ_BUDGET_PARTS;
}

static bool follow_family(const struct ledger *ledger, const struct ledger *previous,
			  struct error *err)
{
	int command_pid = ledger->setup->command_pid;

	if (!ledger->probe->shape.settings.descendants)
		return true;
	if (previous)
		return probe_copy_family(ledger->probe, previous->probe, err);
	FOR_EACH (pid, &ledger->setup->named)
		if (!probe_add_root(ledger->probe, *pid, err))
			return false;
	return !command_pid || probe_add_root(ledger->probe, command_pid, err);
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

struct ledger *ledger_open(const struct engine_setup *setup, struct plan *plan,
			   const struct ledger *previous, struct error *err)
{
	AUTO(ledger) struct ledger *ledger = NEW(struct ledger);

	*ledger =
		(struct ledger){ .setup = setup, .plan = plan, .watchdog = watchdog_create(plan) };
	if (!(ledger->probe = probe_open(settings_for(setup, plan), err)) ||
	    !(ledger->counters = cpu_counters_open(plan, setup->selection, true, err)))
		return NULL;
	ledger->marks = xcalloc(ledger->probe->shape.cpus, sizeof *ledger->marks);
	if (!follow_family(ledger, previous, err))
		return NULL;
	select_cpus(ledger);
	connect_cpus(ledger);
	limit_reads(ledger);
	return TAKE(ledger);
}

void ledger_close(struct ledger *ledger)
{
	if (!ledger)
		return;
	probe_close(ledger->probe);
	drain_clear(&ledger->drain);
	cpu_counters_close(ledger->counters);
	watchdog_destroy(ledger->watchdog);
	free(ledger->marks);
	free(ledger);
}

// The CPUs that are not known to be online are asked too, as one may have just come.
static bool flush_cpus(struct ledger *ledger, struct error *err)
{
	ledger->probe->interval++;
	for (int cpu = 0; cpu < (int)ledger->probe->shape.cpus; cpu++) {
		if (!ledger->probe->cpus[cpu].selected)
			continue;
		ledger->marks[cpu].answered = probe_flush(ledger->probe, cpu, err);
		if (!ledger->marks[cpu].answered && err->errnum != ENXIO)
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

static void add_cpu(struct ledger *ledger, struct counted_cpu *cpu, struct snapshot *snapshot)
{
	int number = cpu->place.cpu;
	const struct cpu_state *state = &ledger->probe->cpus[number];
	struct mark *mark = &ledger->marks[number];
	struct tally *total = probe_finished_sum(ledger->probe, number, SUM_TOTAL);
	struct tally *idle = probe_finished_sum(ledger->probe, number, SUM_IDLE);
	uint64_t wall_ns = take_growth(&cpu->since_ns, kernel_now_ns());
	uint64_t interval_ns = total->ns ? total->ns : wall_ns;
	struct cpu_record *record =
		cpu_counters_add_record(ledger->counters, cpu, interval_ns, snapshot);

	record->offline = !mark->answered;
	add_total(record->counts, snapshot->schema, total, idle);
	if (mark->answered && cpu->groups)
		watchdog_observe(ledger->watchdog, record->counts->readings);
	records_add_standin(snapshot, PROCESS_IDLE, number, idle);
	records_add_standin(snapshot, PROCESS_OVERFLOW, number,
			    probe_finished_sum(ledger->probe, number, SUM_OVERFLOW));
	probe_clear_finished_sums(ledger->probe, number);

	snapshot->read_cost_ns +=
		take_growth(&mark->read_rounds, state->read_rounds) * ledger->round_ns;
	ledger->rationed |= take_growth(&mark->resume_ns, state->resume_ns) > 0;
	snapshot->uncounted_tasks += take_growth(&mark->overflowed_tasks, state->overflowed_tasks);
	cpu->stale |= take_growth(&mark->frozen_ns, state->frozen_ns) > interval_ns / FROZEN_PARTS;
}

static bool take_interval(struct ledger *ledger, struct snapshot *snapshot, struct error *err)
{
	__attribute__((cleanup(entries_clear))) struct entries entries = { 0 };

	ledger->rationed = false;
	snapshot->per_cpu = ledger->setup->per_cpu;
	snapshot->partial = records_are_partial(ledger->setup);
	if (!flush_cpus(ledger, err))
		return false;
	cpu_counters_follow(ledger->counters);
	FOR_EACH (cpu, &ledger->counters->cpus)
		add_cpu(ledger, cpu, snapshot);
	connect_cpus(ledger);
	if (!drain_take(&ledger->drain, ledger->probe, snapshot->uncounted_tasks, &entries, err))
		return false;
	records_add_tasks(snapshot, ledger->setup, &entries);
	if (!ledger->probe->keeps_waits)
		records_mark_unsupported(snapshot, BUILTIN_WAIT_NS);
	return true;
}

bool ledger_collect(struct ledger *ledger, struct snapshot *snapshot, struct error *err)
{
	if (!take_interval(ledger, snapshot, err))
		return false;
	if (watchdog_review(ledger->watchdog, snapshot)) {
		cpu_counters_reopen(ledger->counters);
		connect_cpus(ledger);
	}
	if (snapshot->uncounted_tasks)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "more tasks ran than the BPF map holds; a shorter delay helps");
	if (ledger->rationed)
		snapshot_add_notice(
			snapshot, NOTICE_COUNTING,
			"reading the counters takes %.1f us a switch here, so busy CPUs "
			"are read part of the time",
			(double)ledger->round_ns / 1000);
	return true;
}

bool ledger_restart(struct ledger *ledger, struct error *err)
{
	AUTO(snapshot) struct snapshot *dropped = snapshot_create(ledger->plan->schema);

	return take_interval(ledger, dropped, err);
}
