// The few files of /proc that are read at every refresh, each in three system calls and with no
// allocation. A function returns false when the task is gone or hidden.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

enum { PROC_NAME_SIZE = 64 };

// A `stat` file. Times other than the start are whole clock ticks, in nanoseconds.
struct proc_stat {
	char name[PROC_NAME_SIZE];
	bool runnable, exiting, zombie, kernel_thread;
	bool ignores_children; // so what they use never gets into `reaped`
	int parent_pid, cpu;
	unsigned threads;
	uint64_t start_ns;
	uint64_t image_id; // changes with an exec, for tasks whose addresses we may see
	struct proc_usage {
		uint64_t user_ns, kernel_ns, faults, major_faults;
	} own, reaped; // `reaped` is what the children that it has waited for used
};

// With a `tid` of 0, the sums over the process's threads, those that have exited too.
MUST_USE bool proc_read_stat(int pid, int tid, struct proc_stat *out);
MUST_USE bool proc_parse_stat(const char *text, struct proc_stat *out);

// A leader is a zombie as soon as it has exited itself, though its threads may live on.
static inline bool proc_stat_ended(const struct proc_stat *process)
{
	return process->zombie && process->threads <= 1;
}

// Its effective user.
MUST_USE bool proc_read_owner(int pid, uint32_t *uid);

// The exact CPU time of a process. False for the id of a thread that leads none.
MUST_USE bool proc_cpu_time(int pid, uint64_t *ns);
uint64_t proc_own_cpu_ns(void);

// Reads the beginning of a file below /proc, and ends it with a NUL.
MUST_USE PRINTF_LIKE(3) bool proc_read(char *text, size_t size, const char *path_format, ...);
// The number after "KEY:" or "KEY   :" at the beginning of a line.
MUST_USE bool proc_field(const char *text, const char *key, int base, uint64_t *out);

struct pids {
	int *items;
	size_t count, capacity;
};

// Replaces *out with the threads of a process or, for a `pid` of 0, with all processes.
void proc_list(int pid, struct pids *out);

// The length of a clock tick, and the clock that start times are on.
uint64_t proc_tick_ns(void);
uint64_t proc_boot_time_ns(void);

// The functions above tell of any failure as if the task had gone. This fails if, since its last
// call, one of this thread's had another cause, such as a lack of memory or descriptors.
MUST_USE bool proc_check_reads(struct error *err);
