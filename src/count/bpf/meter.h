// One plan being counted: its per-CPU events, and the programs that read them.
#pragma once

#include "count/engine.h"

struct meter;

// Borrows the setup and the plan. It follows the same descendants as `previous`, which may be NULL.
struct meter *meter_open(const struct engine_setup *setup, struct plan *plan,
			 const struct meter *previous, struct error *err);
void meter_close(struct meter *meter); // accepts NULL
DEFINE_CLEANUP(meter, meter_close)

// Ends the interval, and fills in the snapshot.
MUST_USE bool meter_collect(struct meter *meter, struct snapshot *snapshot, struct error *err);
// Ends the interval and drops its counts. The processes that it saw are still noted.
MUST_USE bool meter_restart(struct meter *meter, struct error *err);
