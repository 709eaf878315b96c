// A plan's groups on each selected CPU, kept open as CPUs go and come back.
#pragma once

#include "count/groups.h"
#include "count/topology.h"
#include "count/watchdog.h"
#include "model/selection.h"

struct counted_cpu {
	struct cpu_place place;
	struct groups *groups; // NULL while it is offline or refused, or without events
	unsigned openings;     // grows whenever `groups` changes
	bool stale;	       // its groups are to be opened again
	uint64_t since_ns;     // when its interval began
};

struct cpu_counters {
	const struct plan *plan;
	const struct selection *selection;
	bool events;
	struct topology topology;
	ARRAY(struct counted_cpu) cpus; // each keeps its index
};

// Borrows the plan and the selection. Fails if an online CPU cannot be counted, or if none is
// selected. Without `events` it opens nothing, and only follows the CPUs.
struct cpu_counters *cpu_counters_open(const struct plan *plan, const struct selection *selection,
				       bool events, struct error *err);
void cpu_counters_close(struct cpu_counters *counters); // accepts NULL
DEFINE_CLEANUP(cpu_counters, cpu_counters_close)

// Ends the interval: adds a record for each CPU with its place, interval and readings, shows those
// to the watchdog (or NULL), then follows the CPUs. Built-in quantities are left to the caller.
void cpu_counters_collect(struct cpu_counters *counters, struct watchdog *watchdog,
			  struct snapshot *snapshot);
// For use after a group of the plan was split.
void cpu_counters_reopen(struct cpu_counters *counters);

// The steps of cpu_counters_collect(), for an engine that reads the descriptors by other means.

// Adds the CPU's record, with no counts.
struct cpu_record *cpu_counters_add_record(const struct cpu_counters *counters,
					   const struct counted_cpu *cpu, uint64_t interval_ns,
					   struct snapshot *snapshot);
// Closes the groups of CPUs that went, and opens those of CPUs that came or are stale.
void cpu_counters_follow(struct cpu_counters *counters);
