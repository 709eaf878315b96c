// The counts of a row's tasks or CPUs added up, and scaled for the time that was not counted.
#pragma once

#include "model/snapshot.h"

struct counter_tally {
	struct reading raw;
	struct reading pool; // of the tasks that ran too briefly to be scaled singly
	double scaled;	     // of the others
	uint64_t closed_ns;  // the part of the enabled time in which no event was open
};

struct tally {
	uint64_t builtin[BUILTIN_COUNT];
	uint64_t absent_ns[BUILTIN_COUNT]; // CPU time for which the quantity could not be had
	uint32_t present;		   // a bit for each quantity that something supplied
	uint32_t complete;		   // and for each of which it has the whole machine's
	uint64_t uncounted_ns;		   // CPU time of tasks that had no events
	uint64_t lent_ns, borrowed_ns;
	enum reason builtins_missing, events_missing;
	bool ran, any_counted;
	bool complete_events; // it has the whole machine's, so those of uncounted tasks too
	struct counter_tally counters[];
};

size_t tally_size(const struct schema *schema);
void tally_add(struct tally *tally, const struct counts *counts, const struct schema *schema);
void tally_merge(struct tally *tally, const struct tally *more, const struct schema *schema);

// In the stored unit, so nanoseconds for times.
struct value tally_builtin(const struct tally *tally, enum builtin builtin);
struct value tally_counter(const struct tally *tally, const struct snapshot *snapshot,
			   size_t counter);
// The row's CPU time over that which its events are of. It differs from 1 only for some of a
// command's threads, whose counts need it before they are set against a built-in quantity.
double tally_time_ratio(const struct tally *tally);
// The time that its hardware counters should have counted on one kind of core.
uint64_t tally_time_on_kind(const struct tally *tally, const struct schema *schema, unsigned kind);
