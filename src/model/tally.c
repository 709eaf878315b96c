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

void tally_add(struct tally *tally, const struct counts *counts, const struct schema *schema)
{
	uint64_t cpu_ns = counts->builtin[BUILTIN_CPU_NS];

	for (int i = 0; i < BUILTIN_COUNT; i++) {
		if (counts->absent & 1U << i)
			tally->absent_ns[i] += cpu_ns;
		else
			tally->builtin[i] += counts->builtin[i];
	}
	tally->present |= ~counts->absent;
	tally->builtins_missing = MAX(tally->builtins_missing, counts->builtins_missing);
	tally->events_missing = MAX(tally->events_missing, counts->events_missing);
	tally->uncounted_ns += !counts->events_missing ? 0
			       : counts->lent_ns       ? counts->lent_ns
						       : cpu_ns;
	tally->lent_ns += counts->lent_ns;
	tally->borrowed_ns += counts->borrowed_ns;
	tally->any_counted |= !counts->events_missing;
	tally->ran |= counts_ran(counts, schema);

	for (size_t i = 0; i < schema->counters.count; i++) {
		const struct reading *reading = &counts->readings[i];

		reading_add(&tally->counters[i].raw, *reading);
		if (counts->events_missing && reading->running_ns == 0)
			tally->counters[i].closed_ns += reading->enabled_ns;
		else if (reading->running_ns >= WELL_COVERED_NS)
			tally->counters[i].scaled += scale(reading);
		else
			reading_add(&tally->counters[i].pool, *reading);
	}
}

void tally_merge(struct tally *tally, const struct tally *more, const struct schema *schema)
{
	for (int i = 0; i < BUILTIN_COUNT; i++) {
		tally->builtin[i] += more->builtin[i];
		tally->absent_ns[i] += more->absent_ns[i];
	}
	tally->present |= more->present;
	tally->complete |= more->complete;
	tally->complete_events |= more->complete_events;
	tally->builtins_missing = MAX(tally->builtins_missing, more->builtins_missing);
	tally->events_missing = MAX(tally->events_missing, more->events_missing);
	tally->uncounted_ns += more->uncounted_ns;
	tally->lent_ns += more->lent_ns;
	tally->borrowed_ns += more->borrowed_ns;
	tally->any_counted |= more->any_counted;
	tally->ran |= more->ran;

	for (size_t i = 0; i < schema->counters.count; i++) {
		reading_add(&tally->counters[i].raw, more->counters[i].raw);
		reading_add(&tally->counters[i].pool, more->counters[i].pool);
		tally->counters[i].scaled += more->counters[i].scaled;
		tally->counters[i].closed_ns += more->counters[i].closed_ns;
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

// All of it may have happened in the time for which it could not be had.
static bool is_doubtful_zero(const struct tally *tally, enum builtin builtin, uint64_t absent_ns)
{
	return !builtin_is_mode(builtin) && tally->builtin[builtin] == 0 &&
	       absent_ns > tally->builtin[BUILTIN_CPU_NS] / 100;
}

struct value tally_builtin(const struct tally *tally, enum builtin builtin)
{
	uint64_t absent_ns = tally->complete & 1U << builtin ? 0 : tally->absent_ns[builtin];
	bool supplied =
		tally->present & 1U << builtin || !(tally->present || tally->builtins_missing);

	if (!supplied || is_nearly_all(absent_ns, tally))
		return value_missing(MAX(tally->builtins_missing, REASON_NOT_COUNTED));
	if (missed_every_tick(tally, builtin) || is_doubtful_zero(tally, builtin, absent_ns))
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

static double estimate_while_open(const struct counter_tally *counter)
{
	const struct reading *pool = &counter->pool;
	bool thin = pool->running_ns < THIN_POOL_NS && pool->running_ns < pool->enabled_ns / 10;

	if (!thin || counter->raw.running_ns == 0)
		return counter->scaled + scale(pool);

	double row_rate = (double)counter->raw.count / (double)counter->raw.running_ns;
	return counter->scaled + (double)pool->count +
	       row_rate * (double)(pool->enabled_ns - pool->running_ns);
}

// Time with no event open is no sample of the brief tasks, so it goes at the whole row's rate.
static struct value estimate(const struct tally *tally, const struct counter_tally *counter)
{
	double open_ns = (double)(counter->raw.enabled_ns - counter->closed_ns);
	double due_ns = tally->complete_events ? open_ns : (double)counter->raw.enabled_ns;
	double coverage = MIN(1, (double)counter->raw.running_ns / due_ns);

	return (struct value){ estimate_while_open(counter) * (open_ns > 0 ? due_ns / open_ns : 1),
			       (float)(coverage / MAX(1, tally_time_ratio(tally))) };
}

double tally_time_ratio(const struct tally *tally)
{
	double cpu_ns = (double)tally->builtin[BUILTIN_CPU_NS];
	double events_ns = cpu_ns + ((double)tally->borrowed_ns - (double)tally->lent_ns);

	return events_ns > 0 && cpu_ns > 0 ? cpu_ns / events_ns : 1;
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
	    (!tally->complete_events && is_nearly_all(tally->uncounted_ns, tally)))
		return value_missing(uncounted);
	if (raw->enabled_ns == 0 &&
	    (raw->count > 0 || ran_elsewhere(tally, snapshot->schema, counter)))
		return value_of((double)raw->count);
	if (raw->running_ns == 0)
		return value_missing(uncounted);
	return estimate(tally, &tally->counters[counter]);
}
