#include "hybrid.h"

// How long some counters ran on each kind of core.
struct spread {
	uint64_t running_ns[MAX_CORE_KINDS], total_ns;
	unsigned members;
};

static void spread_add(struct spread *spread, unsigned kind, uint64_t running_ns)
{
	spread->running_ns[kind] += running_ns;
	spread->total_ns += running_ns;
	spread->members++;
}

static struct spread spread_of_twins(const struct plan *plan, const struct reading *readings,
				     unsigned twin)
{
	struct spread spread = { 0 };

	for (size_t i = 0; i < plan->schema->counters.count; i++)
		if (!plan->counters[i].any_cpu && plan->counters[i].twin == twin)
			spread_add(&spread, plan->schema->counters.items[i].kind,
				   readings[i].running_ns);
	return spread;
}

// The best guess for a counter whose own twins do not tell: that of the longest on each kind.
static struct spread spread_of_task(const struct plan *plan, const struct reading *readings)
{
	uint64_t longest[MAX_CORE_KINDS] = { 0 };
	struct spread spread = { 0 };

	for (size_t i = 0; i < plan->schema->counters.count; i++) {
		unsigned kind = plan->schema->counters.items[i].kind;
		if (!plan->counters[i].any_cpu)
			longest[kind] = MAX(longest[kind], readings[i].running_ns);
	}
	for (unsigned kind = 0; kind < MAX_CORE_KINDS; kind++)
		spread_add(&spread, kind, longest[kind]);
	return spread;
}

static bool counts_on_every_kind(const struct plan *plan)
{
	unsigned kinds = 0;

	for (size_t i = 0; i < plan->schema->counters.count; i++)
		if (!plan->counters[i].any_cpu)
			kinds |= 1U << plan->schema->counters.items[i].kind;
	return (size_t)__builtin_popcount(kinds) == plan->schema->kinds.count;
}

void hybrid_share_time(const struct plan *plan, struct reading *readings)
{
	if (plan->schema->kinds.count < 2)
		return;

	struct spread task = spread_of_task(plan, readings);
	bool whole = counts_on_every_kind(plan);

	for (size_t i = 0; i < plan->schema->counters.count; i++) {
		if (plan->counters[i].any_cpu)
			continue;
		unsigned kind = plan->schema->counters.items[i].kind;
		struct spread twins = spread_of_twins(plan, readings, plan->counters[i].twin);
		bool told = twins.members == plan->schema->kinds.count && twins.total_ns > 0;
		const struct spread *spread = told ? &twins : &task;
		uint64_t share = readings[i].enabled_ns;

		if (!whole)
			share = task.running_ns[kind];
		else if (spread->total_ns > 0)
			share = (uint64_t)((long double)share * spread->running_ns[kind] /
					   spread->total_ns);
		readings[i].enabled_ns = MAX(share, readings[i].running_ns);
	}
}
