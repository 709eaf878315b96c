// What the programs in the kernel and the engine that reads them agree on.
#pragma once

#include <linux/types.h>

enum { PROBE_MAX_COUNTERS = 128, COMMAND_SIZE = 16 };

// Fixed when the programs are loaded.
struct probe_settings {
	__u32 counter_count;
	__u32 per_cpu;	   // a thread has an entry for each CPU that it ran on
	__u32 descendants; // keep the `family` map
	__s32 command_pid; // or 0
};

// A task's own running totals, as the scheduler keeps them.
struct usage {
	__u64 user_ns, kernel_ns, wait_ns;
	__u64 minor_faults, major_faults;
	__u64 voluntary_switches, preemptions, migrations;
};

// As struct bpf_perf_event_value.
struct event_value {
	__u64 count, enabled_ns, running_ns;
};

// Amounts at an instant, or between two. An event_value for each counter follows it in memory.
struct tally {
	__u64 ns;
	struct usage usage;
};

static inline __attribute__((always_inline)) struct event_value *tally_events(struct tally *tally)
{
	return (struct event_value *)(tally + 1);
}

// Intervals use two sides in turn, so that one is read while the other is added to.
enum { SIDES = 2 };

// The tallies of each CPU. The sums come twice, once for each side.
enum sum { SUM_TOTAL, SUM_IDLE, SUM_OVERFLOW, SUM_COUNT };
enum {
	TALLY_BASE = SIDES * SUM_COUNT,
	TALLY_NOW,
	TALLY_EXEC,
	TALLY_DETACH,
	TALLY_WASTE,
	TALLIES_PER_CPU
};

struct cpu_state {
	// Set by the engine.
	__u32 selected;
	__u32 read_penalty_ns; // 0, or how long one round of reads takes to pay off
	__u8 wanted[PROBE_MAX_COUNTERS];
	// Set by the programs, and by the engine while the CPU is offline.
	__u64 interval; // its number; the lowest bit is the side
	__u64 task;	// the one whose usage TALLY_BASE holds; 0 before the first switch
	// The programs' own.
	__u64 exec_task;     // or 0; the one for which TALLY_EXEC was taken
	__u64 detached_task; // the same for TALLY_DETACH
	__u64 paid_off_ns, resume_ns;
	// Running totals.
	__u64 read_rounds;
	__u64 frozen_ns; // time in which an event's own clock stood still
	__u64 overflowed_tasks;
} __attribute__((aligned(64)));

// Pids are those of our namespace, and 0 for a task outside it.
struct identity {
	__s32 tid, pid, parent_pid;
	__s32 root_pid; // or 0; the ancestor, or the process itself, that the user named
	__u64 thread_start_ns, start_ns, parent_start_ns;
	__u64 exec_id, cgroup_id, cgroup_set;
	__u32 uid, kernel_thread;
	char thread_name[COMMAND_SIZE], command[COMMAND_SIZE];
};

// What shows cheaply that an identity may have changed.
struct fingerprint {
	__u64 name[2], exec_id, credentials, cgroups;
};

// One word, which hashes fastest.
struct task_key {
	__u64 global_tid : 22;
	__u64 cpu : 14; // 0 unless per_cpu
	__u64 before_exec : 1;
	__u64 start_ns : 27; // enough of it to tell two owners of a tid apart
};

// What a thread did in an interval.
struct task_entry {
	struct identity identity;
	struct fingerprint fingerprint;
	__u64 seen_ns;
	__u32 cpu;
	__u8 before_exec; // with a command only: it has not called exec since it was forked
	__u8 thread_exited, process_exited;
	struct tally tally; // last, as its events follow
};

// A process that descends from one that the user named. Its key is its pid.
struct relative {
	__s32 root_pid;
	__s32 parent_pid; // the one that forked it; 0 for a root
	__u64 parent_start_ns;
};
