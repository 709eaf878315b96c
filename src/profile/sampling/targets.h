// Chooses the threads to sample where only our own may be: those asked for, then the busiest.
#pragma once

#include "probes.h"
#include "spaces.h"

// It borrows the first two. Those after `command_pid` begin as zeros.
struct targets {
	struct probes *probes;
	struct spaces *spaces;
	int command_pid;		// or 0
	int attached_pid, selected_pid; // whose threads have all been tried
	unsigned left_out;		// threads that ran and found no descriptors
	bool refused;			// a process that was asked for is not ours to sample
};

// Before any records are known: the selected processes, or those that look busiest in /proc.
void targets_choose_first(struct targets *targets, const struct request *request);
// At the end of each interval.
void targets_choose(struct targets *targets, const struct request *request,
		    const struct snapshot *snapshot);
