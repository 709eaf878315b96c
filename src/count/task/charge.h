// Turns what a task used into a record, within the chosen CPUs.
#pragma once

#include "watched.h"

struct charge {
	struct watched_thread *thread; // NULL for what no single thread is known to have used
	struct usage used;
	bool exited;
};

// Reads the thread's events too. A charge that lacks CPU time is given that of the events, so that
// a thread's last moments are kept. Returns false if there was nothing to record.
bool charge_record(struct charge *charge, const struct watched_process *process,
		   const struct round *round);
// Adds a record for each CPU on which the meter saw time, and returns the sum of that time.
// `process` may be NULL in a round with a command.
uint64_t charge_each_cpu(struct meter *meter, const struct charge *charge,
			 const struct watched_process *process, const struct round *round);

// Marks a record's time as one for which no event was open.
void counts_mark_uncounted(struct counts *counts, const struct schema *schema, enum reason reason);
// The kernel takes a task's events away when it runs a program that changes its user or that it may
// not read, and says nothing. True if they have seen so little of that CPU time.
bool events_were_taken(const struct round *round, uint64_t visible_ns, uint64_t seen_ns);
// Says so in a record whose events have seen `seen_ns`. What they did count is not scaled up.
void counts_mark_taken(struct counts *counts, uint64_t seen_ns, const struct round *round);
// The record for what a process used beyond the threads that have their own.
struct record *snapshot_add_rest(struct snapshot *snapshot, const struct process *process,
				 const char *name);
