#include "inherited.h"

#include <errno.h>

static void close_meters(struct meters *meters)
{
	FOR_EACH (meter, meters)
		meter_close(*meter);
	free(meters->items);
	*meters = (struct meters){ 0 };
}

void inherited_close(struct inherited *events)
{
	close_meters(&events->meters);
}

struct opening {
	const struct metering *metering;
	bool on_exec, failed;
	struct meters meters;
	struct error *err;
};

static void open_on_process(struct watched_process *process, void *context)
{
	struct opening *opening = context;

	FOR_EACH (thread, &process->threads) {
		struct group_target target = { thread->tid, .inherit = true,
					       .enable_on_exec = opening->on_exec };
		struct meter *meter = opening->failed
					      ? NULL
					      : meter_open(opening->metering, target, opening->err);

		if (meter)
			*ARRAY_ADD(&opening->meters) = meter;
		else
			opening->failed = opening->err->errnum != ESRCH;
	}
}

bool inherited_open(struct inherited *events, const struct census *census,
		    const struct metering *metering, struct error *err)
{
	struct opening opening = { metering, !events->started, .err = err };

	events->started = true;
	if (meter_descriptors(metering))
		census_visit(census, open_on_process, &opening);
	close_meters(opening.failed ? &opening.meters : &events->meters);
	// With no event to count, a refused clock is no failure.
	if (opening.failed)
		return metering->plan->schema->counters.count == 0 && metering->cpus.count == 0;
	events->meters = opening.meters;
	events->counting = !opening.on_exec;
	memset(events->counted, 0, sizeof events->counted);
	memset(events->recorded, 0, sizeof events->recorded);
	return true;
}

bool inherited_take_turn(struct inherited *events, struct turn turn)
{
	FOR_EACH (meter, &events->meters) {
		events->counting = events->counting || meter_has_started(*meter);
		if (events->counting)
			meter_take_turn(*meter, turn);
	}
	return events->counting;
}

// A thread's own events are read a moment before the inherited ones, so what it counted in that
// moment has been recorded already, as part of the rest.
static void note_reading(struct inherited *events, size_t counter, struct reading *reading)
{
	const struct reading *counted = &events->counted[counter];
	struct reading *recorded = &events->recorded[counter];

	if (counted->running_ns && counted->running_ns == counted->enabled_ns)
		reading->count = MIN(reading->count, reading_since(*counted, *recorded).count);
	reading_add(recorded, *reading);
}

uint64_t inherited_read(struct inherited *events, const struct round *round)
{
	struct reading readings[MAX_COUNTERS] = { 0 };
	uint64_t before_ns = events->chosen_ns;

	FOR_EACH (meter, &events->meters)
		events->chosen_ns += meter_read(*meter, readings).chosen_ns;
	watchdog_observe(round->watchdog, readings);
	for (size_t i = 0; i < round->snapshot->schema->counters.count; i++)
		reading_add(&events->counted[i], readings[i]);
	FOR_EACH (record, &round->snapshot->records)
		for (size_t i = 0; i < round->snapshot->schema->counters.count; i++)
			note_reading(events, i, &record->counts->readings[i]);
	return events->chosen_ns - before_ns;
}

struct counts *inherited_hand_over(struct inherited *events, struct snapshot *snapshot)
{
	struct counts *counts = snapshot->records.items[snapshot->records.count - 1].counts;

	counts->lent_ns = 0;
	FOR_EACH (record, &snapshot->records)
		counts->borrowed_ns += record->counts->lent_ns;
	for (size_t i = 0; i < snapshot->schema->counters.count; i++) {
		struct reading rest = reading_since(events->counted[i], events->recorded[i]);

		reading_add(&counts->readings[i], rest);
		reading_add(&events->recorded[i], rest);
	}
	return counts;
}
