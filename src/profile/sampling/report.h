// What a snapshot says about how it was sampled, and about what could not be.
#pragma once

#include "targets.h"

void report_sampling(const struct probe_setup *setup, struct sampling *sampling);

// A notice for each refusal, with its remedy.
void report_refusals(const struct targets *targets, struct snapshot *snapshot);
// For a failure to open anything at all.
void report_failure(const struct error *failure, struct snapshot *snapshot);
