// The CPUs that have been online during this run, and where each sits.
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct cpu_place {
	int cpu, core, socket, node; // `core` is unique in the machine
	bool online;
};

// All zeros is an empty one. Places keep their index: CPUs that appear later go at the end.
struct topology {
	ARRAY(struct cpu_place) places;
	int core_count;
	char *online; // the kernel's list when last read
};

// Reads which CPUs are online now. That costs one small file unless a new one has appeared.
MUST_USE bool topology_update(struct topology *topology, struct error *err);
void topology_clear(struct topology *topology);
