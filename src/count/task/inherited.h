// The events that all of a command's descendants inherit.
#pragma once

#include "census.h"

struct meters {
	struct meter **items;
	size_t count, capacity;
};

// All zeros has none yet.
struct inherited {
	bool started;  // they no longer wait for its exec
	bool counting; // they have begun to count, or were opened after that
	struct meters meters;
	uint64_t chosen_ns; // the time that they have seen
	// What they have counted, and what records have said of that.
	struct reading counted[MAX_COUNTERS], recorded[MAX_COUNTERS];
};

// Opens them from the command's exec the first time, and after that on every thread of its family.
// On failure the old events stay.
bool inherited_open(struct inherited *events, const struct census *census,
		    const struct metering *metering, struct error *err);
void inherited_close(struct inherited *events);
// False, and no change, while they wait for its exec.
bool inherited_take_turn(struct inherited *events, struct turn turn);

// Reads them after the threads' own records have been added. Returns the time seen since the last.
uint64_t inherited_read(struct inherited *events, const struct round *round);
// Gives the last record what no thread's own events have counted, and returns its counts.
struct counts *inherited_hand_over(struct inherited *events, struct snapshot *snapshot);
