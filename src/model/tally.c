#include "tally.h"

#include <math.h>

enum {
	// Groups take turns every few milliseconds. A task that was counted for several turns has a
	// rate of its own; a shorter one may have missed its group's turn altogether.
	WELL_COVERED_NS = 20 * 1000 * 1000,
	// A pool that was counted for less than this, and for a tenth of its time, has no rate.
	THIN_POOL_NS = 1000 * 1000,
};

size_t tally_size(const struct schema *schema)
{
	return sizeof(struct tally) + schema->counters.count * sizeof(struct counter_tally);
}

// In floating point, since count x enabled overflows 64 bits within seconds.
static double scale(const struct reading *reading)
{
	if (reading->running_ns == 0 || reading->running_ns >= reading->enabled_ns)
		return (double)reading->count;
	return (double)reading->count * ((double)reading->enabled_ns / (double)reading->running_ns);
}

static void add(struct tally *tally, const struct counts *counts, const struct schema *schema,
		bool skip_events)
{
	uint64_t cpu_ns = counts->builtin[BUILTIN_CPU_NS];
	enum reason events_missing = skip_events ? REASON_NOT_COUNTED : counts->events_missing;

	for (int i = 0; i < BUILTIN_COUNT; i++) {
		if (counts->absent & 1U << i)
			tally->absent_ns[i] += cpu_ns;
		else
			tally->builtin[i] += counts->builtin[i];
	}
	tally->present |= ~counts->absent;
	tally->builtins_missing = MAX(tally->builtins_missing, counts->builtins_missing);
	tally->events_missing = MAX(tally->events_missing, events_missing);
	tally->uncounted_ns += events_missing ? cpu_ns : 0;
	tally->any_counted |= !events_missing;
	tally->ran |= counts_ran(counts, schema);

	for (size_t i = 0; i < schema->counters.count; i++) {
		struct reading reading = counts->readings[i];

		if (skip_events)
			reading = (struct reading){ .enabled_ns = cpu_ns };
		reading_add(&tally->counters[i].raw, reading);
		if (reading.running_ns >= WELL_COVERED_NS)
			tally->counters[i].scaled += scale(&reading);
		else
			reading_add(&tally->counters[i].pool, reading);
	}
}

void tally_add(struct tally *tally, const struct counts *counts, const struct schema *schema)
{
	add(tally, counts, schema, false);
}

void tally_add_own(struct tally *tally, const struct counts *counts, const struct schema *schema)
{
	add(tally, counts, schema, counts->pooled);
}

void tally_merge(struct tally *tally, const struct tally *more, const struct schema *schema)
{
	for (int i = 0; i < BUILTIN_COUNT; i++) {
		tally->builtin[i] += more->builtin[i];
		tally->absent_ns[i] += more->absent_ns[i];
	}
	tally->present |= more->present;
	tally->builtins_missing = MAX(tally->builtins_missing, more->builtins_missing);
	tally->events_missing = MAX(tally->events_missing, more->events_missing);
	tally->uncounted_ns += more->uncounted_ns;
	tally->any_counted |= more->any_counted;
	tally->ran |= more->ran;

	for (size_t i = 0; i < schema->counters.count; i++) {
		reading_add(&tally->counters[i].raw, more->counters[i].raw);
		reading_add(&tally->counters[i].pool, more->counters[i].pool);
		tally->counters[i].scaled += more->counters[i].scaled;
	}
}

// What was measured for under a tenth of a row's time does not speak for the row.
static bool is_nearly_all(uint64_t part_ns, const struct tally *tally)
{
	return part_ns > 0 && (double)part_ns > 0.9 * (double)tally->builtin[BUILTIN_CPU_NS];
}

// User and kernel time are sampled at ticks, which a brief run may fall between.
static bool missed_every_tick(const struct tally *tally, enum builtin builtin)
{
	return builtin_is_mode(builtin) && tally->builtin[BUILTIN_CPU_NS] > 0 &&
	       tally->builtin[BUILTIN_USER_NS] + tally->builtin[BUILTIN_KERNEL_NS] == 0;
}

// A tick is charged whole to the mode that it finds, so ticks tell only how the CPU time divides.
static struct value share_of_cpu_time(const struct tally *tally, enum builtin mode)
{
	uint64_t cpu_ns = tally->builtin[BUILTIN_CPU_NS];
	uint64_t ticked_ns = tally->builtin[BUILTIN_USER_NS] + tally->builtin[BUILTIN_KERNEL_NS];

	if (ticked_ns == 0)
		return value_of(0);
	return value_of(round((double)cpu_ns * ((double)tally->builtin[mode] / (double)ticked_ns)));
}

struct value tally_builtin(const struct tally *tally, enum builtin builtin)
{
	uint64_t absent_ns = tally->complete & 1U << builtin ? 0 : tally->absent_ns[builtin];
	bool supplied =
		tally->present & 1U << builtin || !(tally->present || tally->builtins_missing);

	if (!supplied || is_nearly_all(absent_ns, tally))
		return value_missing(MAX(tally->builtins_missing, REASON_NOT_COUNTED));
	if (missed_every_tick(tally, builtin))
		return value_missing(REASON_NOT_COUNTED);

	struct value value = builtin_is_mode(builtin) ? share_of_cpu_time(tally, builtin)
						      : value_of((double)tally->builtin[builtin]);
	if (absent_ns > 0)
		value.coverage = 1 - (float)absent_ns / (float)tally->builtin[BUILTIN_CPU_NS];
	return value;
}

uint64_t tally_time_on_kind(const struct tally *tally, const struct schema *schema, unsigned kind)
{
	uint64_t longest = 0;

	for (size_t i = 0; i < schema->counters.count; i++)
		if (schema->counters.items[i].hardware && schema->counters.items[i].kind == kind)
			longest = MAX(longest, tally->counters[i].raw.enabled_ns);
	return longest;
}

static double estimate(const struct counter_tally *counter)
{
	const struct reading *pool = &counter->pool;
	bool thin = pool->running_ns < THIN_POOL_NS && pool->running_ns < pool->enabled_ns / 10;

	if (!thin || counter->raw.running_ns == 0)
		return counter->scaled + scale(pool);

	double row_rate = (double)counter->raw.count / (double)counter->raw.running_ns;
	return counter->scaled + (double)pool->count +
	       row_rate * (double)(pool->enabled_ns - pool->running_ns);
}

// A counter that was never enabled is a true 0 only if the row did not run where it counts.
static bool ran_elsewhere(const struct tally *tally, const struct schema *schema, size_t counter)
{
	const struct counter *self = &schema->counters.items[counter];

	for (unsigned kind = 0; self->hardware && kind < schema->kinds.count; kind++)
		if (kind != self->kind && tally_time_on_kind(tally, schema, kind) > 0)
			return true;
	return !tally->ran;
}

struct value tally_counter(const struct tally *tally, const struct snapshot *snapshot,
			   size_t counter)
{
	const struct reading *raw = &tally->counters[counter].raw;
	enum reason uncounted = MAX(tally->events_missing, REASON_NOT_COUNTED);

	if (snapshot->counter_states[counter].missing)
		return value_missing(snapshot->counter_states[counter].missing);
	if ((tally->events_missing && !tally->any_counted) ||
	    is_nearly_all(tally->uncounted_ns, tally))
		return value_missing(uncounted);
	if (raw->enabled_ns == 0 &&
	    (raw->count > 0 || ran_elsewhere(tally, snapshot->schema, counter)))
		return value_of((double)raw->count);
	if (raw->running_ns == 0)
		return value_missing(uncounted);
	return (struct value){ estimate(&tally->counters[counter]),
			       (float)MIN(1, (double)raw->running_ns / (double)raw->enabled_ns) };
}
