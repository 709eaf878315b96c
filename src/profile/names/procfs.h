// What naming code needs to know about a process, from /proc.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

// An executable mapping, as the kernel describes it.
struct region {
	uint64_t start, end, offset;
	uint64_t device, inode, generation; // the generation is 0 where it is not known
	char *path;
};

struct regions {
	struct region *items;
	size_t count, capacity;
};

// Appends the executable mappings that this thread sees. False if there are none to be had.
bool regions_read(struct regions *regions, int pid, int tid);
void regions_clear(struct regions *regions);

struct task_identity {
	char name[16];
	uid_t uid; // the ones that it opens files with
	gid_t gid;
	int inner_pid; // in its own pid namespace
};

// Leaves *out alone if the process has gone.
bool task_identity_read(struct task_identity *out, int pid);

// True for `ancestor` itself too.
bool task_descends_from(int pid, int ancestor);

// True if the process has another root directory or mount namespace than ours.
bool task_sees_other_files(int pid);
