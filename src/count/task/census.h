// The processes that exist. Finding the new ones costs in proportion to their number.
#pragma once

#include "base/map.h"
#include "children.h"

struct census {
	struct map *processes; // of struct watched_process
	struct children *children;
	int newest_pid; // the last that the kernel had given out at the last update
	int probed_pid; // likewise, at the update before
	unsigned updates;
};

// Takes the present as the start of the first interval: reads the CPU clocks, and follows the named
// processes, the busy ones, and as many others as it can without delaying the start.
void census_start(struct census *census, const struct round *round);
// Adds a record for whatever ran.
void census_refresh(struct census *census, const struct round *round);
struct watched_process *census_find(const struct census *census, int pid);
// Calls `visit` for each process whose threads are followed.
void census_visit(const struct census *census,
		  void (*visit)(struct watched_process *process, void *context), void *context);
