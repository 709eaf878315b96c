// Children that start and end between two refreshes. Nothing is known of them but what the kernel
// adds to their parent's figures when it reaps them.
#pragma once

#include "watched.h"

struct children;

struct children *children_create(void);
void children_destroy(struct children *children); // accepts NULL

void children_begin_round(struct children *children);
// watched_refresh(), noting what the process has reaped or, once it is gone, what it had used.
bool children_watch(struct children *children, struct watched_process *process,
		    const struct round *round);
// Adds a record, with no events, for the children of each parent. `room_ns` is the CPU time that
// the snapshot's records leave unexplained; what does not fit in it was not used in this interval.
// `denied` says that other users' tasks may not be counted.
void children_add_records(const struct children *children, const struct selection *selection,
			  uint64_t room_ns, bool denied, struct snapshot *snapshot);
