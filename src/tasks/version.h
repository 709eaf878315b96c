// Makes a version of a process: from /proc while it lives, and else from what is remembered.
#pragma once

#include "cgroups.h"
#include "describe.h"
#include "tasks/tasks.h"

// What is remembered of a pid.
struct entry {
	uint64_t pid;
	struct process *process;
	struct sighting seen;
	bool from_scheduler; // else the ids in `seen` are our own, and compare only with each other
	uint64_t used;	     // the interval in which it last was
};

struct evidence {
	const struct sighting *sighting;
	bool from_scheduler;
	// Each of these may be NULL.
	const struct entry *before; // of the same process
	const struct process *parent;
	const struct entry *elder; // of the parent's pid
};

struct process *version_create(const struct evidence *evidence, struct describer *describer,
			       struct cgroups *cgroups);
