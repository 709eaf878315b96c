// The CPUs' own records, and the row for what they did beyond the tasks that were seen.
#pragma once

#include "children.h"
#include "count/cpus.h"

struct machine;

// When each CPU is counted, if that is allowed and leaves descriptors for tasks.
enum cpu_events { CPU_EVENTS_NEVER, CPU_EVENTS_BESIDE_TASKS, CPU_EVENTS_BEFORE_TASKS };

struct machine *machine_open(const struct plan *plan, const struct selection *selection,
			     enum cpu_events events, struct error *err);
void machine_close(struct machine *machine); // accepts NULL
DEFINE_CLEANUP(machine, machine_close)

// Borrowed.
struct cpu_counters *machine_counters(const struct machine *machine);
// Whether the kernel refused to count whole CPUs for want of privilege.
bool machine_is_denied(const struct machine *machine);
// Whether the CPUs' events leave no counters for those of tasks.
bool machine_fills_pmu(const struct machine *machine);

// Adds a record for each CPU to a snapshot that has its tasks and, unless that is partial, the row.
// Where the CPUs have no events to be shared out, brief children get rows of their own, unless
// `children` is NULL.
void machine_collect(struct machine *machine, struct watchdog *watchdog,
		     const struct children *children, struct snapshot *snapshot);
