// Names, owners, cgroups and lifetimes of tasks. libproc2 is asked once about each, not each time.
#pragma once

#include "base/error.h"
#include "model/process.h"
#include "tasks/proc.h"

struct tasks;

struct tasks *tasks_create(struct error *err);
void tasks_destroy(struct tasks *tasks); // accepts NULL
DEFINE_CLEANUP(tasks, tasks_destroy)

// What the scheduler saw of a process, which may be gone from /proc by now.
struct sighting {
	int pid, parent_pid;		    // in our pid namespace
	uint64_t start_ns, parent_start_ns; // of their leaders, on the host's CLOCK_BOOTTIME
	uint32_t uid;			    // effective
	uint64_t exec_id;		    // changes with each exec
	uint64_t cgroup_id;		    // in the unified hierarchy; changes with a move
	uint64_t cgroup_set;		    // or 0; changes with a move in any hierarchy
	bool kernel_thread, exited;
	char command[16];
};

// Processes that these return are borrowed until tasks_end_interval().

// The present version of a process that was sighted. Note parents before their children.
// A process keeps the parent that it was first seen with, so an orphan stays in its family.
const struct process *tasks_note(struct tasks *tasks, const struct sighting *sighting);
// The same for a process whose `stat` file has just been read. NULL if it is gone and unknown.
const struct process *tasks_observe(struct tasks *tasks, int pid, const struct proc_stat *stat);
// The last version of a process that was found to be gone. Accepts NULL.
const struct process *tasks_note_exit(struct tasks *tasks, const struct process *process);
// The process that has this pid now, or last had it; NULL if there is none.
const struct process *tasks_find(struct tasks *tasks, int pid);

// A thread's id for records, the same whichever way the thread was found.
uint64_t task_id(int tid, uint64_t start_ns);
// The same for a start time as in a sighting.
uint64_t tasks_sighted_id(const struct tasks *tasks, int tid, uint64_t start_ns);

// Forgets what has exited or has long been unused.
void tasks_end_interval(struct tasks *tasks);
