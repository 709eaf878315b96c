// At each context switch, charges what the CPU did since the last one to the task that leaves it.
// Only on_switch and flush change a CPU's sums and base: neither can interrupt the other, whereas
// the other programs may be interrupted by both.
#include "identity.bpf.h"
#include "tally.bpf.h"

// The helpers that read events and kernel memory are offered only under a GPL-compatible licence.
char licence[] SEC("license") = "Dual MIT/GPL";

enum { TIMED_READS = 8 };

// What one charge works on.
struct turn {
	struct cpu_state *state;
	struct tally *base, *now, *total;
	__u32 cpu, side;
};

static __always_inline struct tally *sum_at(const struct turn *turn, enum sum sum)
{
	return tally_at(turn->cpu, turn->side * SUM_COUNT + sum);
}

static __always_inline bool begin_turn(struct turn *turn)
{
	turn->cpu = bpf_get_smp_processor_id();
	turn->state = array_at(&cpus, turn->cpu);
	if (!turn->state)
		return false;
	turn->side = turn->state->interval % SIDES;
	turn->base = tally_at(turn->cpu, TALLY_BASE);
	if (!turn->base)
		return false;
	turn->now = tally_at(turn->cpu, TALLY_NOW);
	if (!turn->now)
		return false;
	turn->total = sum_at(turn, SUM_TOTAL);
	return turn->total;
}

static __noinline struct task_entry *add_entry(void *map, __u32 side, const struct task_key *key)
{
	const void *zeros = array_at(&blank, 0);

	if (!zeros)
		return NULL;
	if (bpf_map_update_elem(map, key, zeros, BPF_NOEXIST) == -E2BIG) {
		map = array_at(&spills, side);
		if (!map)
			return NULL;
		bpf_map_update_elem(map, key, zeros, BPF_NOEXIST);
	}
	return bpf_map_lookup_elem(map, key);
}

static __always_inline struct task_entry *find_entry(__u32 side, const struct task_key *key)
{
	// A lookup is inlined by the kernel only where its map is always the same one.
	struct task_entry *entry;

	if (side) {
		entry = bpf_map_lookup_elem(&odd_tasks, key);
		asm volatile("%0 = %0 # odd" : "+r"(entry));
	} else {
		entry = bpf_map_lookup_elem(&even_tasks, key);
		asm volatile("%0 = %0 # even" : "+r"(entry));
	}
	return entry ? entry : add_entry(side ? (void *)&odd_tasks : &even_tasks, side, key);
}

static __always_inline bool has_changed(bool typed, struct task_struct *task,
					struct fingerprint *known)
{
	struct fingerprint now = {
		.exec_id = TASK_READ(typed, task, self_exec_id),
		.credentials = (__u64)TASK_READ(typed, task, real_cred),
		.cgroups = (__u64)TASK_READ(typed, task, cgroups),
	};

	if (typed) {
		now.name[0] = ((const __u64 *)task->comm)[0];
		now.name[1] = ((const __u64 *)task->comm)[1];
	} else {
		bpf_core_read(now.name, sizeof now.name, &task->comm);
	}
	if (now.name[0] == known->name[0] && now.name[1] == known->name[1] &&
	    now.exec_id == known->exec_id && now.credentials == known->credentials &&
	    now.cgroups == known->cgroups)
		return false;
	*known = now;
	return true;
}

static __always_inline bool recall_leaver(__u64 task, struct task_entry *entry)
{
	const struct identity *left = bpf_map_lookup_elem(&leaving, &task);

	if (left)
		entry->identity = *left;
	entry->process_exited = !BPF_CORE_READ(TASK_AT(task), signal, live.counter);
	return left;
}

// `address` is the task as a plain number.
static __always_inline struct task_entry *enter_task(bool typed, struct task_struct *task,
						     __u64 address, const struct turn *turn)
{
	unsigned flags = TASK_READ(typed, task, flags);
	struct task_key key = {
		.start_ns = TASK_READ(typed, task, start_boottime),
		.global_tid = TASK_READ(typed, task, pid),
		.cpu = settings.per_cpu ? turn->cpu : 0,
		.before_exec = settings.command_pid && (flags & PF_FORKNOEXEC),
	};
	struct task_entry *entry = find_entry(turn->side, &key);

	if (!entry)
		return NULL;
	if (!(flags & PF_EXITING && recall_leaver(address, entry)) &&
	    has_changed(typed, task, &entry->fingerprint))
		identify(address, &entry->identity);
	entry->seen_ns = turn->now->ns;
	entry->cpu = turn->cpu;
	entry->before_exec = key.before_exec;
	entry->thread_exited = typed && flags & PF_EXITING && is_dead(task);
	entry->process_exited &= entry->thread_exited;
	return entry;
}

// Moves the base back to when the task was last charged. That takes in what grows off the CPU, and
// holds if the kernel did not tell of the switch to it. True the first time in an interval that the
// task has found no room.
static __always_inline bool swap_memory(__u64 task, const struct turn *turn, bool overflowed)
{
	struct memory *memory = bpf_map_lookup_elem(&memories, &task);
	__u64 overflowed_in = overflowed ? turn->state->interval : 0;

	if (!memory) {
		struct memory now = { turn->now->usage, overflowed_in, false };

		bpf_map_update_elem(&memories, &task, &now, BPF_ANY);
		return overflowed;
	}
	bool first = overflowed && memory->overflowed_in != overflowed_in;
	turn->base->usage = memory->usage;
	memory->usage = turn->now->usage;
	memory->overflowed_in = overflowed_in;
	return first;
}

// What the command did before its exec belongs to the CPU alone.
static __always_inline void skip_to_exec(const struct turn *turn)
{
	struct tally *exec = tally_at(turn->cpu, TALLY_EXEC);

	turn->state->exec_task = 0;
	if (!exec || exec->ns < turn->base->ns)
		return;
	struct tally *waste = tally_at(turn->cpu, TALLY_WASTE);
	if (waste)
		settle(turn->state, turn->base, exec, waste, waste, turn->total);
}

// So do a task's events after the kernel has detached its own. This charges it up to that point,
// and returns the sum for the events from then on.
static __always_inline struct tally *stop_at_detach(__u64 task, const struct turn *turn,
						    struct tally *sum, struct tally *total)
{
	struct memory *memory = bpf_map_lookup_elem(&memories, &task);

	if (turn->state->detached_task == task) {
		struct tally *detach = tally_at(turn->cpu, TALLY_DETACH);

		turn->state->detached_task = 0;
		// If a flush interrupted the note, it has charged the task that far already.
		if (detach && detach->ns > turn->base->ns)
			settle(turn->state, turn->base, detach, sum, sum, total);
		if (memory)
			memory->detached = true;
	} else if (!memory || !memory->detached) {
		return sum;
	}
	return tally_at(turn->cpu, TALLY_WASTE);
}

static __always_inline struct tally *choose_sum(bool typed, struct task_struct *task, __u64 address,
						const struct turn *turn)
{
	if (TASK_READ(typed, task, pid) == 0)
		return sum_at(turn, SUM_IDLE);

	bool selected = turn->state->selected;
	struct task_entry *entry = selected ? enter_task(typed, task, address, turn) : NULL;

	if (swap_memory(address, turn, selected && !entry))
		turn->state->overflowed_tasks++;
	return entry ? &entry->tally : sum_at(turn, SUM_OVERFLOW);
}

static __always_inline void charge(bool typed, struct task_struct *task, const struct turn *turn)
{
	struct cpu_state *state = turn->state;
	__u64 was = state->task;

	// Read back from the map, a pointer has become a number.
	state->task = (__u64)task;
	__u64 address = *(volatile __u64 *)&state->task;

	turn->now->ns = bpf_ktime_get_ns();
	if (settings.counter_count)
		read_events(turn->cpu, state, turn->now, !typed || may_read(state, turn->now->ns));
	read_usage(typed, task, &turn->now->usage);
	// With no switch to go by, only a task in its first slice is known to have started from 0.
	if (was != address) {
		const struct usage *usage = &turn->now->usage;
		bool first_slice = usage->voluntary_switches + usage->preemptions <= typed;

		turn->base->usage = first_slice ? (struct usage){ 0 } : *usage;
	}

	struct tally *sum = choose_sum(typed, task, address, turn), *total = turn->total;
	if (!was)
		sum = total = tally_at(turn->cpu, TALLY_WASTE);
	if (settings.command_pid && state->exec_task == address)
		skip_to_exec(turn);
	if (!sum || !total)
		return;

	struct tally *event_sum = sum;
	if (settings.command_pid && TASK_READ(typed, task, flags) & PF_EXITING)
		event_sum = stop_at_detach(address, turn, sum, total);
	if (event_sum)
		settle(state, turn->base, turn->now, sum, event_sum, total);
}

static __always_inline void forget(__u64 task)
{
	const struct identity *left = bpf_map_lookup_elem(&leaving, &task);

	if (left && settings.descendants && !BPF_CORE_READ(TASK_AT(task), signal, live.counter))
		bpf_map_delete_elem(&family, &left->pid);
	bpf_map_delete_elem(&leaving, &task);
	bpf_map_delete_elem(&memories, &task);
}

SEC("tp_btf/sched_switch")
int on_switch(__u64 *arguments)
{
	struct task_struct *previous = TASK_AT(arguments[1]), *next = TASK_AT(arguments[2]);
	struct turn turn;

	if (!begin_turn(&turn))
		return 0;
	charge(true, previous, &turn);
	if (previous->flags & PF_EXITING && is_dead(previous))
		forget(turn.state->task);
	read_usage(true, next, &turn.base->usage);
	turn.state->task = (__u64)next;
	return 0;
}

// Run by the engine on each CPU: charges the task that is running, and begins the given interval.
SEC("raw_tp")
int flush(struct bpf_raw_tracepoint_args *context)
{
	struct turn turn;

	if (!begin_turn(&turn))
		return 0;
	charge(false, TASK_AT(bpf_get_current_task()), &turn);
	turn.state->interval = context->args[0];
	return 0;
}

SEC("raw_tp/sched_process_exit")
int on_exit(void)
{
	__u64 task = bpf_get_current_task();
	struct identity identity = { 0 };

	identify(task, &identity);
	if (identity.tid)
		bpf_map_update_elem(&leaving, &task, &identity, BPF_ANY);
	return 0;
}

// The parent is noted now, since it may be gone before the child first runs.
SEC("raw_tp/sched_process_fork")
int on_fork(struct bpf_raw_tracepoint_args *context)
{
	__u64 child = context->args[1], parent = leader_of(context->args[0]);

	if (!settings.descendants || leader_of(child) != child)
		return 0;

	int pid = local_tid(child);
	struct relative relative = { find_root(parent), local_tid(parent),
				     BPF_CORE_READ(TASK_AT(parent), start_boottime) };
	if (relative.root_pid)
		bpf_map_update_elem(&family, &pid, &relative, BPF_ANY);
	else
		bpf_map_delete_elem(&family, &pid);
	return 0;
}

// Notes the readings in the middle of the running task's slice, for its next charge.
static __always_inline struct cpu_state *note_readings(__u32 which)
{
	__u32 cpu = bpf_get_smp_processor_id();
	struct cpu_state *state = array_at(&cpus, cpu);

	if (!state)
		return NULL;
	struct tally *note = tally_at(cpu, which);
	if (!note)
		return NULL;
	note->ns = bpf_ktime_get_ns();
	read_events(cpu, state, note, true);
	read_usage(false, TASK_AT(bpf_get_current_task()), &note->usage);
	return state;
}

// An exec renames the task at the very point where the kernel acts on enable_on_exec.
SEC("raw_tp/task_rename")
int on_rename(void)
{
	if (!settings.command_pid)
		return 0;

	__u64 address = bpf_get_current_task();
	struct task_struct *task = TASK_AT(address);

	if (local_tid(address) != settings.command_pid ||
	    BPF_CORE_READ(task, self_exec_id) != BPF_CORE_READ(task, parent_exec_id))
		return 0;
	struct cpu_state *state = note_readings(TALLY_EXEC);
	if (state)
		*(volatile __u64 *)&state->exec_task = address;
	return 0;
}

// Where per-task events end. The exec of a set-user-ID program comes here too, and is counted on.
SEC("kprobe/perf_event_exit_task")
int on_detach(void)
{
	__u64 address = bpf_get_current_task();

	if (!(BPF_CORE_READ(TASK_AT(address), flags) & PF_EXITING) ||
	    !find_root(leader_of(address)))
		return 0;
	struct cpu_state *state = note_readings(TALLY_DETACH);
	if (state)
		*(volatile __u64 *)&state->detached_task = address;
	return 0;
}

// Run by the engine in its own process, to learn its pid namespace. True if the kernel keeps the
// time that tasks wait.
SEC("raw_tp")
int find_home(void)
{
	struct pid *pid = BPF_CORE_READ(TASK_AT(bpf_get_current_task()), thread_pid);
	struct home *home = array_at(&homes, 0);

	if (home) {
		home->level = BPF_CORE_READ(pid, level);
		struct upid *upid = upid_at(pid, home->level);
		home->address = (__u64)BPF_CORE_READ(upid, ns);
	}
	return keeps_waits(TASK_AT(0));
}

// Run by the engine: the nanoseconds that reading the given counter takes at best.
SEC("raw_tp")
int time_read(struct bpf_raw_tracepoint_args *context)
{
	__u32 cpu = bpf_get_smp_processor_id();
	__u64 best_ns = ~0U, clock_ns = ~0U;
	struct event_value value;

	for (int round = 0; round < TIMED_READS; round++) {
		__u64 first_ns = bpf_ktime_get_ns(), second_ns = bpf_ktime_get_ns();
		read_event(cpu, context->args[0], &value);
		best_ns -= growth(best_ns, bpf_ktime_get_ns() - second_ns);
		clock_ns -= growth(clock_ns, second_ns - first_ns);
	}
	return growth(best_ns, clock_ns);
}
