// Time in the kernel where it may not be sampled, so that the shares of user functions stay true.
#pragma once

#include "probes.h"

// Adds a sample with no count to each sampled record, by its split of user and kernel time.
// With `all_sampled`, every record was sampled, whether or not its thread has a watch.
void unsampled_add_kernel(struct snapshot *snapshot, const struct probes *probes, unsigned event,
			  struct frame kernel, bool all_sampled);

// True for the clocks, whose periods are nanoseconds, and for cycles.
bool probe_measures_time(const struct probe_event *probe);
