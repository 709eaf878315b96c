// Finds out what the kernel allows by trying it. Nothing stays open.
#pragma once

#include "diagnose/host.h"
#include "events/plan.h"

// 0, or what the kernel said to a software event.
int trial_access(enum access access);
// How many hardware events get onto the PMU together, beside whatever else is using it.
unsigned trial_free_counters(const struct plan *plan);
bool trial_kernel_addresses(void);
