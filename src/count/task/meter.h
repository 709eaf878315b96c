// A plan's events on one thread: wherever it runs, or on each of the chosen CPUs.
#pragma once

#include "count/groups.h"
#include "tasks/proc.h"
#include "turns.h"

struct meter;

// What all the meters of a plan share.
struct metering {
	const struct plan *plan;
	struct pids cpus; // the chosen ones; empty for all, when they need not be told apart
	bool timed; // where the plan has no event, a clock still keeps the time that /proc drops
	struct turns turns;
};

// How many descriptors a meter takes at most; 0 if there is nothing to count.
size_t meter_descriptors(const struct metering *metering);

// `target.cpu` and `target.turn` are not used. Fails as groups_open() does.
struct meter *meter_open(const struct metering *metering, struct group_target target,
			 struct error *err);
void meter_close(struct meter *meter); // accepts NULL
DEFINE_CLEANUP(meter, meter_close)

// False while it waits for an exec. Only where turns are needed.
bool meter_has_started(const struct meter *meter);
void meter_take_turn(struct meter *meter, struct turn turn);

struct meter_time {
	uint64_t chosen_ns; // on the chosen CPUs
	bool ran;	    // anywhere
	bool first;	    // it was opened at some point of this interval
};

// Adds what happened since the last call to a reading for each counter.
struct meter_time meter_read(struct meter *meter, struct reading *sums);
// The same for one of the chosen CPUs, by its place in their list.
struct meter_time meter_read_on(struct meter *meter, size_t place, struct reading *sums);
