// Builds schemas and snapshots by hand, for tests that need no kernel.
#pragma once

#include "model/table.h"

// The counters of scene_schema(), in order.
enum {
	SCENE_CYCLES,
	SCENE_INSTRUCTIONS,
	SCENE_CACHE_REFERENCES,
	SCENE_CACHE_MISSES,
	SCENE_BRANCHES,
	SCENE_BRANCH_MISSES,
	SCENE_COUNTERS
};

// Like the overview set, but fixed: the metrics cpu_percent, ipc, cache_miss_percent,
// branch_miss_percent and a hidden faults_per_second; the hints "faults" and "memory".
// It is not linked yet, so that a test can add to it.
struct schema *scene_schema_unlinked(void);
struct schema *scene_schema(void);

// Each adds to an unlinked schema. scene_event() adds a counter and its term.
struct term *scene_event(struct schema *schema, const char *key);
struct metric *scene_metric(struct schema *schema, const char *name, const char *title,
			    const char *formula, int decimals);
struct hint *scene_hint(struct schema *schema, const char *name, const char *condition);

// One second from the bpf engine, ending at a fixed time. NULL means a new scene_schema().
struct snapshot *scene_snapshot(const struct schema *schema);

// Zeros give usual values: tid = pid, user "ann", cgroup "/", full coverage.
struct scene_task {
	int pid, tid, cpu;
	const char *command, *thread_name, *command_line, *user, *cgroup;
	const struct process *parent;
	bool exited;
	double cpu_seconds, coverage;
	uint64_t faults, switches;
	uint64_t counts[SCENE_COUNTERS]; // raw
	enum reason events_missing;
};

// The id that a scene gives to a pid or tid.
static inline uint64_t scene_id(int pid)
{
	return FIRST_TASK_ID + (uint64_t)pid;
}

struct record *scene_task(struct snapshot *snapshot, const struct scene_task *task);
#define SCENE_TASK(snapshot, ...) scene_task(snapshot, &(struct scene_task){ __VA_ARGS__ })

// Adds CPUs 0 to count - 1 (two to a core, in one socket), each with the sum of its records.
void scene_cpus(struct snapshot *snapshot, int count);

// Adds samples of event 0 (cpu-clock, unless set before) to the last record. `stack` names
// functions of `module`, a named module, from the outermost: "main;parse;read". Returns the sample.
struct sample *scene_samples(struct snapshot *snapshot, struct module *module, const char *stack,
			     uint64_t count);

// Fails the test if the query is refused.
struct table *scene_table(const struct snapshot *snapshot, const struct query *query);
#define SCENE_TABLE(snapshot, ...) scene_table(snapshot, &(struct query){ __VA_ARGS__ })
struct value scene_value(const struct table *table, size_t row, const char *metric);
