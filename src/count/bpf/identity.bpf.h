// Who a task is. This runs once for each task and interval, not at each switch.
#pragma once

#include "maps.bpf.h"

enum { MAX_GENERATIONS = 32 };

// Pointers that follow are only ever read through a helper, so they travel as numbers. That lets
// these functions be global, which the verifier checks once and not at each call.
#define TASK_AT(address) ((struct task_struct *)(address))

static __always_inline struct upid *upid_at(struct pid *pid, __u64 level)
{
	void *first = __builtin_preserve_access_index(&pid->numbers[0]);

	return first + level * bpf_core_type_size(struct upid);
}

// The thread's id in our namespace, or 0.
__noinline int local_tid(__u64 task)
{
	const struct home *home = array_at(&homes, 0);

	if (!home || home->level == 0)
		return BPF_CORE_READ(TASK_AT(task), pid);

	struct pid *pid = BPF_CORE_READ(TASK_AT(task), thread_pid);
	if (BPF_CORE_READ(pid, level) < home->level)
		return 0;
	struct upid *upid = upid_at(pid, home->level);
	return (__u64)BPF_CORE_READ(upid, ns) == home->address ? BPF_CORE_READ(upid, nr) : 0;
}

static __always_inline __u64 leader_of(__u64 task)
{
	return (__u64)BPF_CORE_READ(TASK_AT(task), group_leader);
}

static __always_inline __u64 parent_of(__u64 task)
{
	return (__u64)BPF_CORE_READ(TASK_AT(task), real_parent, group_leader);
}

// The pid of the named process from which this one descends, or 0. Forks since we began are in the
// family already; older processes are found through their ancestors.
__noinline int find_root(__u64 leader)
{
	for (int generation = 0; generation < MAX_GENERATIONS; generation++) {
		int pid = local_tid(leader);
		if (!pid)
			break;
		const struct relative *relative = bpf_map_lookup_elem(&family, &pid);
		if (relative)
			return relative->root_pid;
		leader = parent_of(leader);
	}
	return 0;
}

static __always_inline void find_family(__u64 leader, struct identity *identity)
{
	const struct relative *known = bpf_map_lookup_elem(&family, &identity->pid);

	if (known && known->parent_pid) {
		identity->parent_pid = known->parent_pid;
		identity->parent_start_ns = known->parent_start_ns;
	}
	identity->root_pid = find_root(leader);
	if (!known && identity->root_pid && BPF_CORE_READ(TASK_AT(leader), signal, live.counter)) {
		struct relative found = { identity->root_pid, identity->parent_pid,
					  identity->parent_start_ns };
		bpf_map_update_elem(&family, &identity->pid, &found, BPF_NOEXIST);
	}
}

// Leaves the identity as it is if the task has no pid here, or none any more.
static __noinline void identify(__u64 task, struct identity *identity)
{
	int tid = local_tid(task);

	if (!tid)
		return;

	__u64 leader = leader_of(task), parent = parent_of(leader);
	struct task_struct *process = TASK_AT(leader);

	identity->tid = tid;
	identity->pid = leader == task ? tid : local_tid(leader);
	identity->parent_pid = local_tid(parent);
	identity->thread_start_ns = BPF_CORE_READ(TASK_AT(task), start_boottime);
	identity->start_ns = BPF_CORE_READ(process, start_boottime);
	identity->parent_start_ns = BPF_CORE_READ(TASK_AT(parent), start_boottime);
	identity->exec_id = BPF_CORE_READ(process, self_exec_id);
	identity->uid = BPF_CORE_READ(process, real_cred, euid.val);
	identity->kernel_thread = !!(BPF_CORE_READ(process, flags) & PF_KTHREAD);
	identity->cgroup_set = (__u64)BPF_CORE_READ(process, cgroups);
	identity->cgroup_id = BPF_CORE_READ(process, cgroups, dfl_cgrp, kn, id);
	bpf_core_read(identity->thread_name, COMMAND_SIZE, &TASK_AT(task)->comm);
	bpf_core_read(identity->command, COMMAND_SIZE, &process->comm);
	if (settings.descendants)
		find_family(leader, identity);
}

// True at the task's last switch.
static __always_inline bool is_dead(struct task_struct *task)
{
	if (bpf_core_field_exists(task->__state))
		return BPF_CORE_READ(task, __state) & TASK_DEAD;
	return BPF_CORE_READ((struct task_struct___before_5_14 *)task, state) & TASK_DEAD;
}
