// Time that cannot be sampled, so that the shares of the functions that can stay true: in the
// kernel where that is not allowed, and in tasks that end before their next sample.
#pragma once

#include "../names/library.h"
#include "probes.h"

struct unsampled {
	const struct probes *probes;
	struct library *library;
	bool all_watched; // every record was sampled, whether or not its thread has a watch
	uint64_t exits;	  // of sampled tasks, in this interval
};

// Adds samples with no count to each sampled record, by its user and kernel time.
void unsampled_add(const struct unsampled *unsampled, struct snapshot *snapshot);
