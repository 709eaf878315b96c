// The lines that tell what a live snapshot covers, and why something is missing from it.
#pragma once

#include "diagnose/host.h"
#include "events/plan.h"
#include "source/source.h"

// What stays the same for a run.
struct circumstances {
	struct host host;
	bool is_virtual;
	struct error bpf_failure; // why `auto` passed over the bpf engine; else the cause is empty
};

// The most important ones, for an empty snapshot.
void notices_add_first(const struct circumstances *run, const struct plan *plan,
		       const struct request *request, struct snapshot *snapshot);
// The others, and the scope where the user has narrowed it, once the snapshot has its records.
void notices_add_last(const struct circumstances *run, const struct plan *plan,
		      const struct live_setup *setup, struct snapshot *snapshot);
