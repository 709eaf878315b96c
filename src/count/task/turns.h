// Turns for a command's groups where the PMU cannot hold them all. The kernel's own turns would
// favour some: each child starts with its parent's order, and a brief one ends before it has moved.
#pragma once

#include "count/groups.h"

struct turns {
	struct turn now;	       // all groups, where they need no turns
	uint8_t lengths[MAX_COUNTERS]; // of the turn that begins at each counter
	unsigned counters, seed;
	uint64_t due_ns;
};

// Tries the plan's groups on ourselves, to learn which of them the PMU holds at once.
struct turns turns_plan(const struct plan *plan);

static inline bool turns_are_needed(const struct turns *turns)
{
	return turns->now.count > 0;
}

struct turn turns_next(const struct turns *turns);
// Sets when the next turn is due, given the CPU time that changing to this one took.
void turns_schedule(struct turns *turns, uint64_t cost_ns);
