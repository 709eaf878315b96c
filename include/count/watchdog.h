// Notices groups that never get onto the PMU, and events that open but count nothing.
#pragma once

#include "events/plan.h"
#include "model/snapshot.h"

struct watchdog;

// It borrows the plan: make a new one with each plan.
struct watchdog *watchdog_create(struct plan *plan);
void watchdog_destroy(struct watchdog *watchdog); // accepts NULL
DEFINE_CLEANUP(watchdog, watchdog_destroy)

// Shows it what the kernel reported for one task or CPU in this interval, one reading for each
// counter. Time for which no event was open must not be in them.
void watchdog_observe(struct watchdog *watchdog, const struct reading *readings);

// Ends the interval, once the snapshot has its records: sets its counter states and adds notices.
// Returns true if it has split a group of the plan, and then the caller reopens its groups.
MUST_USE bool watchdog_review(struct watchdog *watchdog, struct snapshot *snapshot);
