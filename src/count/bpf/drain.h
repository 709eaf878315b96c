// Takes the entries of the tasks that ran out of the kernel, and makes more room when they are
// many.
#pragma once

#include "probe.h"

// All zeros to begin with.
struct drain {
	struct spill {
		int fd;
		unsigned capacity; // 0 while there is none
	} spills[SIDES];
};

// Entries differ in size from plan to plan, so `items` points into `memory`.
struct entries {
	struct task_entry **items;
	size_t count;
	char *memory;
};

// Empties the finished side. `overflowed` is how many tasks found no room in it.
MUST_USE bool drain_take(struct drain *drain, const struct probe *probe, uint64_t overflowed,
			 struct entries *out, struct error *err);
void drain_clear(struct drain *drain);
void entries_clear(struct entries *entries);
