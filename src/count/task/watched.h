// What the engine keeps of each process and thread from one refresh to the next.
#pragma once

#include "count/engine.h"
#include "count/watchdog.h"
#include "lifeline.h"
#include "meter.h"
#include "usage.h"

struct watched_thread {
	int tid, cpu;
	uint64_t start_ns;
	char name[TASK_NAME_SIZE];
	struct usage total;  // when it was last read
	uint64_t active_ns;  // the last refresh that found it to have run; 0 if none did
	uint64_t recent_ns;  // its CPU time in the interval that ended then
	struct meter *meter; // or NULL
};

struct watched_process {
	uint64_t pid;
	uint64_t clock_ns; // its CPU time at the last refresh
	bool timed;	   // it was there at the last refresh, so `clock_ns` holds
	// The rest stays zero until it runs.
	uint64_t id;
	struct process *identity;
	bool followed; // its threads and `accounted` are up to date
	bool newborn;  // it was first read in the interval in which it started
	bool denied;   // the kernel refused events on this version of it
	bool ignores_children;
	struct usage accounted; // what it had used at first, and what records have said
	struct usage reaped;	// what its reaped children have used
	struct usage family;	// what it and its reaped children have used
	ARRAY(struct watched_thread) threads; // in order of tid
	struct lifeline lifeline;	      // only for a process that the user named
};

// One refresh.
struct round {
	const struct engine_setup *setup;
	const struct metering *metering;
	struct usage_files files;
	struct watchdog *watchdog;
	struct snapshot *snapshot;
	uint64_t previous_ns, now_ns; // on the clock of start times
	// With a command: the row for all of its family, and whether inherited events count them.
	const struct process *command;
	bool inherited;
};

// Takes what a process and its threads have used so far as the start of an interval, and guesses
// which are busy. With `running`, the process is known to be. Returns how many threads it read.
size_t watched_follow(struct watched_process *process, const struct round *round,
		      size_t most_threads, bool running);
// Adds records for what the process did since the last refresh. False once it is gone.
bool watched_refresh(struct watched_process *process, const struct round *round);
void watched_free(void *item);

// Whether the thread has run lately.
bool thread_is_active(const struct watched_thread *thread, const struct round *round);
