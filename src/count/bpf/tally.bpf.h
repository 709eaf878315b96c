// Reading a CPU's clock and counters, and adding up what changed since the last time.
#pragma once

#include "maps.bpf.h"

// The running time of an event that was not read.
#define UNREAD (~0ULL)
// Limited reads rest when paying them off would take this long, so a brief flurry is read whole.
#define MOST_DEBT_NS 500000000
// Rests are short, so that the reads between them are spread over an interval.
#define REST_NS 50000000

static __always_inline struct tally *tally_at(__u32 cpu, __u32 which)
{
	return array_at(&tallies, cpu * TALLIES_PER_CPU + which);
}

// False without CONFIG_SCHED_INFO.
static __always_inline bool keeps_waits(struct task_struct *task)
{
	return bpf_core_field_exists(task->sched_info.run_delay);
}

static __always_inline void read_usage(bool typed, struct task_struct *task, struct usage *usage)
{
	usage->user_ns = TASK_READ(typed, task, utime);
	usage->kernel_ns = TASK_READ(typed, task, stime);
	usage->minor_faults = TASK_READ(typed, task, min_flt);
	usage->major_faults = TASK_READ(typed, task, maj_flt);
	usage->voluntary_switches = TASK_READ(typed, task, nvcsw);
	usage->preemptions = TASK_READ(typed, task, nivcsw);
	usage->migrations = TASK_READ(typed, task, se.nr_migrations);
	if (keeps_waits(task))
		usage->wait_ns = TASK_READ(typed, task, sched_info.run_delay);
}

static __always_inline long read_event(__u32 cpu, __u32 counter, struct event_value *value)
{
	return bpf_perf_event_read_value(&events, cpu * settings.counter_count + counter,
					 (void *)value, sizeof *value);
}

static __noinline void read_events(__u32 cpu, const struct cpu_state *state, struct tally *tally,
				   bool allowed)
{
	struct event_value *values = tally_events(tally);

	for (__u32 i = 0; i < settings.counter_count; i++)
		if (!allowed || !state->wanted[i] || read_event(cpu, i, &values[i]) < 0)
			values[i].running_ns = UNREAD;
}

// Where reads are dear, each round runs up a debt of time. Past a limit they rest to pay some off.
static __always_inline bool may_read(struct cpu_state *state, __u64 now_ns)
{
	if (now_ns < state->resume_ns)
		return false;
	state->read_rounds++;
	if (!state->read_penalty_ns)
		return true;
	if (state->paid_off_ns < now_ns)
		state->paid_off_ns = now_ns;
	state->paid_off_ns += state->read_penalty_ns;
	if (state->paid_off_ns > now_ns + MOST_DEBT_NS)
		state->resume_ns = state->paid_off_ns - (MOST_DEBT_NS - REST_NS);
	return true;
}

// Some kernels let an event's times step back. This has no branch, which spares the verifier.
static __always_inline __u64 growth(__u64 now, __u64 before)
{
	__s64 change = now - before, sign = change;

	asm("%0 s>>= 63" : "+r"(sign));
	return change & ~sign;
}

static __always_inline void add_event(struct event_value *sum, struct event_value more)
{
	sum->count += more.count;
	sum->enabled_ns += more.enabled_ns;
	sum->running_ns += more.running_ns;
}

// Time in which an event was not read, or was frozen, is enabled and not running.
static __always_inline struct event_value event_change(struct cpu_state *state,
						       const struct event_value *before,
						       const struct event_value *now, __u64 ns)
{
	if ((__s64)(before->running_ns | now->running_ns) < 0)
		return (struct event_value){ .enabled_ns = ns };

	__u64 enabled_ns = growth(now->enabled_ns, before->enabled_ns);
	__u64 running_ns = growth(now->running_ns, before->running_ns);

	if (now->enabled_ns == before->enabled_ns && now->count == before->count) {
		state->frozen_ns += ns;
		return (struct event_value){ .enabled_ns = ns };
	}
	return (struct event_value){ growth(now->count, before->count), enabled_ns,
				     running_ns - growth(running_ns, enabled_ns) };
}

// Adds `now` less `base` to the total and, its events apart, to the sum. Makes `now` the base.
static __always_inline void settle(struct cpu_state *state, struct tally *base, struct tally *now,
				   struct tally *sum, struct tally *event_sum, struct tally *total)
{
	__u64 ns = growth(now->ns, base->ns);

#pragma unroll
	for (__u32 i = 0; i < sizeof *now / sizeof(__u64); i++) {
		__u64 value = ((__u64 *)now)[i], change = growth(value, ((__u64 *)base)[i]);
		((__u64 *)sum)[i] += change;
		((__u64 *)total)[i] += change;
		((__u64 *)base)[i] = value;
	}
	for (__u32 i = 0; i < settings.counter_count; i++) {
		if (!state->wanted[i])
			continue;
		struct event_value *before = &tally_events(base)[i], *after = &tally_events(now)[i];
		struct event_value change = event_change(state, before, after, ns);
		add_event(&tally_events(event_sum)[i], change);
		add_event(&tally_events(total)[i], change);
		*before = *after;
	}
}
