// The kernel's own totals for each CPU and for the machine, from /proc/stat and /proc/vmstat.
#pragma once

#include "usage.h"

// All zeros has read nothing yet.
struct ticker {
	struct map *cpus;
	struct usage total_counts, recent_counts; // faults and switches on all CPUs together
};

// Ends an interval. Faults and switches are known only for `all_cpus`.
void ticker_read(struct ticker *ticker, bool all_cpus);
// The CPU's times in that interval.
struct usage ticker_usage_of(const struct ticker *ticker, const struct cpu_record *record);
void ticker_clear(struct ticker *ticker);
