// Follows one process through the intervals, from the search for its pid to its end.
#pragma once

#include "feed.h"

// A process that the source has been asked to list may miss the interval that was under way.
enum { MISSES_UNTIL_MISSING = 2 };

// All zeros but `pid` is ready for use.
struct watch {
	int pid;
	struct process *process; // NULL until a snapshot has told who the pid is
	unsigned misses;	 // intervals in a row without it
	struct snapshot *last;	 // the newest that has it
	struct feed ending;	 // once it has gone: history as it was then
};

// Each of these keeps the feed's TOTAL_OF_ATTACHED in step.
void watch_start(struct watch *watch, struct feed *feed, const struct process *process);
// With `complete`, the source lists the process even when it is idle, so absence is its end.
void watch_follow(struct watch *watch, struct feed *feed, const struct snapshot *snapshot,
		  bool complete);
void watch_clear(struct watch *watch, struct feed *feed);

bool watch_has_ended(const struct watch *watch);
// True if it had ended by the interval on the screen: a pause can step back to before that.
bool watch_is_over_in(const struct watch *watch, const struct feed *feed);
// True once it has been absent for longer than a source needs to list it.
bool watch_is_missing(const struct watch *watch);

// Each gives NULL if the snapshot has no record of it. A thread's id leads to its process.
const struct process *find_process(const struct snapshot *snapshot, uint64_t id);
const struct process *find_pid(const struct snapshot *snapshot, int pid);
