#include "count/cpus.h"

#include "kernel/kernel.h"

#include <errno.h>

// Clocks differ a little, and are not read at the same instant.
static const uint64_t FROZEN_SLACK_NS = 20000000;

// Takes in what the topology says now.
static void update_places(struct cpu_counters *counters)
{
	size_t next = 0;

	FOR_EACH (place, &counters->topology.places) {
		if (!selection_has_cpu(counters->selection, place->cpu))
			continue;
		if (next == counters->cpus.count)
			ARRAY_ADD(&counters->cpus)->since_ns = kernel_now_ns();
		struct counted_cpu *cpu = &counters->cpus.items[next++];
		cpu->stale |= cpu->place.online != place->online;
		cpu->place = *place;
	}
}

static bool reopen(const struct cpu_counters *counters, struct counted_cpu *cpu, struct error *err)
{
	struct group_target target = { .pid = -1, .cpu = cpu->place.cpu };

	groups_close(TAKE(cpu->groups));
	cpu->openings++;
	cpu->stale = false;
	if (!counters->events || !cpu->place.online)
		return true;
	cpu->groups = groups_open(counters->plan, target, err);
	cpu->since_ns = kernel_now_ns();
	cpu->stale = !cpu->groups;
	return cpu->groups || err->errnum == ENODEV;
}

struct cpu_counters *cpu_counters_open(const struct plan *plan, const struct selection *selection,
				       bool events, struct error *err)
{
	AUTO(cpu_counters) struct cpu_counters *counters = NEW(struct cpu_counters);

	*counters = (struct cpu_counters){ .plan = plan, .selection = selection, .events = events };
	if (!topology_update(&counters->topology, err))
		return NULL;
	update_places(counters);
	if (counters->cpus.count == 0) {
		fail_usage(err, "none of the chosen CPUs is online");
		error_suggest(err, "choose among %s", counters->topology.online);
		return NULL;
	}
	FOR_EACH (cpu, &counters->cpus)
		if (!reopen(counters, cpu, err))
			return NULL;
	return TAKE(counters);
}

void cpu_counters_close(struct cpu_counters *counters)
{
	if (!counters)
		return;
	FOR_EACH (cpu, &counters->cpus)
		groups_close(cpu->groups);
	free(counters->cpus.items);
	topology_clear(&counters->topology);
	free(counters);
}

void cpu_counters_follow(struct cpu_counters *counters)
{
	struct error ignored; // a CPU left without groups shows as not counted, and is tried again

	if (topology_update(&counters->topology, &ignored))
		update_places(counters);
	FOR_EACH (cpu, &counters->cpus)
		if (cpu->stale)
			reopen(counters, cpu, &ignored);
}

void cpu_counters_reopen(struct cpu_counters *counters)
{
	FOR_EACH (cpu, &counters->cpus)
		cpu->stale = true;
	cpu_counters_follow(counters);
}

struct cpu_record *cpu_counters_add_record(const struct cpu_counters *counters,
					   const struct counted_cpu *cpu, uint64_t interval_ns,
					   struct snapshot *snapshot)
{
	struct cpu_record *record = snapshot_add_cpu(snapshot, cpu->place.cpu);

	record->core = cpu->place.core;
	record->socket = cpu->place.socket;
	record->node = cpu->place.node;
	record->kind = plan_kind_of(counters->plan, cpu->place.cpu);
	record->offline = !cpu->place.online;
	record->interval_ns = interval_ns;
	if (!cpu->groups)
		record->counts->events_missing = REASON_NOT_COUNTED;
	return record;
}

// Events freeze for good when their CPU goes offline, however briefly.
static bool is_frozen(const struct cpu_counters *counters, const struct counted_cpu *cpu,
		      const struct reading *readings, uint64_t expected_ns)
{
	for (unsigned i = 0; i < counters->plan->schema->counters.count; i++) {
		uint64_t enabled_ns = readings[i].enabled_ns;
		if (groups_descriptor(cpu->groups, i) >= 0 &&
		    enabled_ns + enabled_ns / 16 + FROZEN_SLACK_NS < expected_ns)
			return true;
	}
	return false;
}

static void collect_cpu(struct cpu_counters *counters, struct counted_cpu *cpu,
			struct watchdog *watchdog, struct snapshot *snapshot)
{
	uint64_t before_ns = kernel_now_ns();
	struct cpu_record *record =
		cpu_counters_add_record(counters, cpu, before_ns - cpu->since_ns, snapshot);
	struct reading *readings = record->counts->readings;

	cpu->since_ns = before_ns;
	if (!cpu->groups)
		return;
	groups_read(cpu->groups, readings);
	if (watchdog)
		watchdog_observe(watchdog, readings);
	if (!is_frozen(counters, cpu, readings, record->interval_ns))
		return;
	cpu->stale = true;
	for (unsigned i = 0; i < counters->plan->schema->counters.count; i++)
		if (groups_want(cpu->groups, i))
			readings[i].enabled_ns = record->interval_ns;
}

void cpu_counters_collect(struct cpu_counters *counters, struct watchdog *watchdog,
			  struct snapshot *snapshot)
{
	FOR_EACH (cpu, &counters->cpus)
		collect_cpu(counters, cpu, watchdog, snapshot);
	cpu_counters_follow(counters);
}
