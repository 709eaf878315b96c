// Takes what a parser accepted through the rest of the program. `choice` is any number that the
// input determines; it picks among the machines, groupings, views and sizes.
#pragma once

#include "fuzz.h"
#include "model/request.h"
#include "model/snapshot.h"

// Builds a table of each snapshot, writes it in every format, and draws a dashboard.
void fuzz_show(struct snapshot *const *snapshots, size_t count, uint64_t choice);

// Plans on a scripted machine, counts a task there, and shows the result.
void fuzz_plan(struct request request, uint64_t choice);

// Replays these bytes as a file, seeks in it, and shows its first intervals.
void fuzz_replay(const void *bytes, size_t size, uint64_t choice);

static inline unsigned fuzz_pick(uint64_t *choice, unsigned bound)
{
	unsigned picked = *choice % bound;

	*choice /= bound;
	return picked;
}
