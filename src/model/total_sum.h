// Snapshots of one schema added up record by record, CPU by CPU and stack by stack.
#pragma once

#include "model/snapshot.h"

// The snapshot that holds the sum, and the indexes into it.
struct sum {
	struct snapshot *snapshot;
	struct map *records, *cpus, *samples, *versions;
	struct objalloc *arena;
};

// How much detail an addition gives up. All zeros keeps everything.
struct merging {
	uint64_t only_process; // an id, or 0
	bool fold_exited;
	bool drop_samples;
	uint64_t least_count; // stacks with fewer samples than this lose their frames
	struct module *other; // and go to this module's first function
};

// An empty sum, for snapshots like this one.
struct sum sum_create(const struct snapshot *like);
void sum_clear(struct sum *sum); // accepts all zeros
void sum_add(struct sum *sum, const struct snapshot *from, const struct merging *merging);
