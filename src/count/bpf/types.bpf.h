// The few members of kernel structures that the programs read. The loader finds where they are.
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>

// These need the types above.
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

enum { PF_EXITING = 0x4, PF_FORKNOEXEC = 0x40, PF_KTHREAD = 0x200000, TASK_DEAD = 0x80 };
enum { E2BIG = 7 };

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct pid_namespace;

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned level;
	struct upid numbers[1];
};

typedef struct {
	unsigned val;
} kuid_t;

struct cred {
	kuid_t euid;
};

struct kernfs_node {
	__u64 id;
};

struct cgroup {
	struct kernfs_node *kn;
};

struct css_set {
	struct cgroup *dfl_cgrp;
};

typedef struct {
	int counter;
} atomic_t;

struct signal_struct {
	atomic_t live;
};

struct sched_entity {
	__u64 nr_migrations;
};

struct sched_info {
	unsigned long long run_delay;
};

struct task_struct {
	unsigned __state;
	unsigned flags;
	struct sched_entity se;
	struct sched_info sched_info;
	int pid, tgid;
	struct task_struct *real_parent, *group_leader;
	struct pid *thread_pid;
	__u64 utime, stime, start_boottime;
	unsigned long nvcsw, nivcsw, min_flt, maj_flt;
	const struct cred *real_cred;
	char comm[16];
	struct signal_struct *signal;
	__u64 parent_exec_id, self_exec_id;
	struct css_set *cgroups;
};

struct task_struct___before_5_14 {
	long state;
};

#pragma clang attribute pop

// A tracepoint's argument is typed, and can be read directly, which is several times faster.
#define TASK_READ(typed, task, member) ((typed) ? (task)->member : BPF_CORE_READ(task, member))
