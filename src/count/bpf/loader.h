// Puts the programs of charge.bpf.c and their maps into the kernel.
#pragma once

#include "base/error.h"
#include "shared.h"

#include <stddef.h>

enum probe_map {
	PROBE_CPUS,
	PROBE_TALLIES,
	PROBE_EVENTS,
	PROBE_TASKS, // one for each side
	PROBE_SPILLS = PROBE_TASKS + SIDES,
	PROBE_FAMILY,
	PROBE_MAP_COUNT
};

enum probe_program {
	PROGRAM_EXIT,
	PROGRAM_SWITCH,
	PROGRAM_FORK,
	PROGRAM_RENAME,
	PROGRAM_DETACH, // loaded only for a command with events
	PROGRAM_FLUSH,
	PROGRAM_FIND_HOME,
	PROGRAM_TIME_READ,
	PROGRAM_COUNT
};

struct probe_shape {
	struct probe_settings settings;
	unsigned cpus, tasks;
	unsigned tally_size, entry_size; // with their events
};

// Descriptors.
struct loaded {
	int maps[PROBE_MAP_COUNT], programs[PROGRAM_COUNT];
};

struct probe_shape probe_shape_for(struct probe_settings settings, unsigned cpus);

// Two ways to the same result; nothing is attached. The first has the kernel fit the programs to
// its own structures, and needs Linux 5.17. The second has libbpf do it, which takes it a copy of
// all the kernel's types: some 12 MB for a moment, and most of the time that starting takes.
MUST_USE bool load_by_kernel(const struct probe_shape *shape, struct loaded *out,
			     struct error *err);
MUST_USE bool load_by_library(const struct probe_shape *shape, struct loaded *out,
			      struct error *err);
void loaded_close(struct loaded *loaded);
