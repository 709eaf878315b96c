// The interface of the two counting engines.
#pragma once

#include "events/plan.h"
#include "model/selection.h"
#include "model/snapshot.h"
#include "tasks/tasks.h"

// What stays fixed for a run. What it points to outlives the engine.
struct engine_setup {
	struct tasks *tasks;
	// An engine counts only on its CPUs, and need not record tasks that it leaves out.
	const struct selection *selection;
	// Or 0. A child that waits before its exec: count it from that exec, with all descendants.
	int command_pid;
	bool per_cpu;	// give a thread a record for each CPU that it ran on
	bool only_cpus; // no figures of tasks are shown or kept, only those of whole CPUs
	bool total; // only the sum of the intervals is shown, so a figure may come in a later one
	struct pids named; // the processes that -p chose at the start, with their descendants
};

struct engine {
	const struct engine_ops *ops;
};

struct engine_ops {
	const char *name;
	// Starts counting. The engine borrows the plan, and may split its groups.
	struct engine *(*open)(const struct engine_setup *setup, struct plan *plan,
			       struct error *err);
	// Optional. Starts counting another plan beside this one, so that nothing falls between the
	// `collect` and the `replan` that follow at once. That `replan` then cannot fail.
	bool (*prepare)(struct engine *engine, struct plan *plan, struct error *err);
	// Moves to another plan and starts a new interval. On failure the old plan stays.
	bool (*replan)(struct engine *engine, struct plan *plan, struct error *err);
	// Ends the interval: adds a record for each task that ran and for each CPU, and sets the
	// counter states, scope, uncounted tasks and read cost.
	bool (*collect)(struct engine *engine, const struct request *request,
			struct snapshot *snapshot, struct error *err);
	void (*close)(struct engine *engine);
	uint64_t (*tend)(struct engine *engine); // optional; as in struct source_ops
};

extern const struct engine_ops bpf_engine, task_engine;
