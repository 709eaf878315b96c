// The built-in quantities of a thread or a process, as /proc gives them.
#pragma once

#include "model/snapshot.h"
#include "tasks/proc.h"

#define BUILTIN_BIT(builtin) (1U << (builtin))

enum {
	ALL_BUILTINS = BUILTIN_BIT(BUILTIN_COUNT) - 1,
	SWITCH_BUILTINS = BUILTIN_BIT(BUILTIN_SWITCHES) | BUILTIN_BIT(BUILTIN_PREEMPTIONS),
	// The kernel keeps these for each thread, and drops them when it exits.
	THREAD_BUILTINS =
		SWITCH_BUILTINS | BUILTIN_BIT(BUILTIN_WAIT_NS) | BUILTIN_BIT(BUILTIN_MIGRATIONS),
};

struct usage {
	uint32_t absent; // a bit for each quantity that is not known
	uint64_t builtin[BUILTIN_COUNT];
};

// Which of its optional files this kernel has.
struct usage_files {
	bool schedstat, sched;
};

struct usage_files usage_find_files(void);

// A thread's totals in two steps, since the first tells whether it ran. False if it is gone.
MUST_USE bool usage_read_time(struct usage_files files, int pid, int tid, struct usage *total);
MUST_USE bool usage_read_rest(struct usage_files files, int pid, int tid, struct usage *total,
			      struct proc_stat *stat);

struct usage usage_of_process(uint64_t cpu_ns, const struct proc_usage *stat);
struct usage usage_of_time(uint64_t cpu_ns); // with nothing else known
struct usage usage_of_times(uint64_t cpu_ns, uint64_t user_ns, uint64_t kernel_ns);

// `now` less `before`, with nothing negative. It lacks what `now` lacks.
struct usage usage_since(const struct usage *now, const struct usage *before);
// Adds the numbers, and leaves `absent` alone.
void usage_add(struct usage *sum, const uint64_t more[BUILTIN_COUNT]);
// The CPU time that events are sure to see, since they miss a part of each context switch.
uint64_t usage_visible_ns(const uint64_t builtin[BUILTIN_COUNT]);
void usage_store(const struct usage *usage, struct counts *counts);
