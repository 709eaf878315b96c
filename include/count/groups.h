// A plan's event groups, open on one task or one CPU.
#pragma once

#include "events/plan.h"
#include "model/snapshot.h"

struct groups;

// The groups that are on: those led by `count` counters from `first`, going round, and those that
// need no PMU. With a count of 0, all.
struct turn {
	unsigned first, count;
};

struct group_target {
	int pid;      // a thread, or -1 for whatever runs on the CPU
	int cpu;      // or -1 for any; on a CPU, only the counters of its kind of core are opened
	bool inherit; // fold in the threads and processes that it starts
	bool enable_on_exec; // start at its next exec, not now
	struct turn turn;
};

// True if the counter is for that CPU's kind of core.
bool groups_belong_on(const struct plan *plan, unsigned counter, int cpu);

// Returns NULL if the target cannot be counted: err->errnum is ESRCH, EACCES, EPERM, EMFILE,
// ENFILE, ENOMEM or, for an offline CPU, ENODEV. A group that the PMU refuses is no failure: it
// reads as enabled and never running. Later splits of the plan do not change what is open.
struct groups *groups_open(const struct plan *plan, struct group_target target, struct error *err);
void groups_close(struct groups *groups); // accepts NULL
DEFINE_CLEANUP(groups, groups_close)

// Turns groups off and on, in all tasks that have inherited them too.
void groups_take_turn(struct groups *groups, struct turn turn);

// Sets a reading for each counter of the plan: what happened since the last call, or the opening.
// For a task on a hybrid CPU, time on another kind of core is taken out of `enabled_ns`.
void groups_read(struct groups *groups, struct reading *deltas);

// The counter's descriptor, or -1.
int groups_descriptor(const struct groups *groups, unsigned counter);
// True if the counter should count on this target, whether or not it opened.
bool groups_want(const struct groups *groups, unsigned counter);
// True if the counter's group is off in some turns. Its readings then leave those out.
bool groups_take_turns(const struct groups *groups, unsigned counter);
// True if the PMU refused the counter's group.
bool groups_refused(const struct groups *groups, unsigned counter);

// `now` less `before`, and never negative.
static inline uint64_t count_since(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

// `now` less `before`, with nothing negative and running no longer than enabled.
struct reading reading_since(struct reading now, struct reading before);
