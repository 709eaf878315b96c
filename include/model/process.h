// Who a process is. Shared and unchanging: an exec, a renaming or an exit makes a new version
// with the same id, so old snapshots keep what was true for them.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum process_kind {
	PROCESS_USER,
	PROCESS_KERNEL, // a kernel thread
	// The rest stand for time that no task accounts for, so that rows add up. Their pid is 0.
	PROCESS_IDLE,	     // events counted while a CPU was idle
	PROCESS_OUTSIDE,     // tasks outside our pid namespace
	PROCESS_OVERFLOW,    // tasks that found the map full
	PROCESS_UNACCOUNTED, // what the CPUs did beyond the tasks that were counted
	PROCESS_CHILDREN, // those of its parent that were too brief to be seen; its id is its own
	PROCESS_KIND_COUNT
};

// Ids below this belong to the stand-ins above.
enum { FIRST_TASK_ID = 16, MAX_ANCESTORS = 256 };

struct process {
	unsigned references;
	uint64_t id; // never reused, unlike the pid
	enum process_kind kind;
	int pid;
	uint32_t uid;	      // effective
	uint64_t start_ticks; // as in /proc/PID/stat; with the pid, names it to the kernel
	bool exited;
	unsigned depth; // ancestors; process_create() sets it and cuts a chain that is too long
	struct process *parent;			  // or NULL
	const char *command;			  // the short name
	const char *command_line, *user, *cgroup; // "" when unknown
};

// Copies `from`, cleaning its strings (NULL gives "") and sharing its parent.
struct process *process_create(const struct process *from);
// The stand-in of that kind, named "[idle]", "[other namespaces]" and so on.
struct process *process_create_standin(enum process_kind kind);
struct process *process_share(const struct process *process); // accepts NULL
void process_release(struct process *process);		      // accepts NULL
DEFINE_CLEANUP(process, process_release)

static inline bool process_is_standin(const struct process *process)
{
	return process->kind > PROCESS_KERNEL;
}

static inline bool process_descends_from(const struct process *process, int pid)
{
	while ((process = process->parent))
		if (process->pid == pid)
			return true;
	return false;
}

// A cgroup's path as people know it: "nginx.service", "docker 3f2a9c01b7de". Returns `out`.
const char *cgroup_label(const char *path, char *out, size_t size);
