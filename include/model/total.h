// Intervals added up into one snapshot: --total, running totals, totals since attach.
// Raw counts and times are summed, so scaling follows the same rule as for one interval.
#pragma once

#include "model/snapshot.h"

struct total;

// Memory is bounded: past `most_records`, exited processes of one name, owner and cgroup are
// merged, as are the exited threads of a process, and past `most_samples` the lightest stacks are
// merged into one entry for each record. With `only_process` (an id, or 0), other processes are
// left out.
struct total *total_create(size_t most_records, size_t most_samples, uint64_t only_process);
void total_destroy(struct total *total); // accepts NULL
DEFINE_CLEANUP(total, total_destroy)

// A snapshot of another schema starts the total again; one with other sampled events, its samples.
void total_add(struct total *total, const struct snapshot *snapshot);
// NULL before the first addition. Share it to keep it unchanged past the next.
const struct snapshot *total_snapshot(const struct total *total);
