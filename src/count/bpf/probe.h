// The programs at work in the kernel. Closing it, or dying, takes everything out again.
#pragma once

#include "base/memory.h"
#include "base/ranges.h"
#include "loader.h"

#include <stdint.h>

struct probe {
	struct probe_shape shape;
	struct loaded loaded;
	int links[PROGRAM_COUNT];
	// Shared with the kernel.
	struct cpu_state *cpus;
	char *tallies;
	uint64_t interval; // the number of the one that is being counted
	bool keeps_waits;  // the kernel knows how long tasks wait for a CPU
};

// Loads and attaches. No CPU is selected yet.
struct probe *probe_open(struct probe_settings settings, struct error *err);
void probe_close(struct probe *probe); // accepts NULL
DEFINE_CLEANUP(probe, probe_close)

// Charges the task that is running on the CPU, and moves that CPU on to probe->interval.
// Fails with ENXIO, but moves it on, if it is offline.
MUST_USE bool probe_flush(struct probe *probe, int cpu, struct error *err);
// The side of the interval before probe->interval, which flushed CPUs no longer add to.
unsigned probe_finished_side(const struct probe *probe);
struct tally *probe_finished_sum(const struct probe *probe, int cpu, enum sum sum);
void probe_clear_finished_sums(const struct probe *probe, int cpu);

// Has the programs read this descriptor for that counter, or none if it is -1. A counter that has
// none shows as enabled and not running.
void probe_set_event(const struct probe *probe, int cpu, unsigned counter, int fd);
// The nanoseconds that one read of it takes.
uint64_t probe_time_read(const struct probe *probe, int cpu, unsigned counter);

// Follows the descendants of a process.
MUST_USE bool probe_add_root(const struct probe *probe, int pid, struct error *err);
// Follows every process that `from` does.
MUST_USE bool probe_copy_family(const struct probe *probe, const struct probe *from,
				struct error *err);
