// One plan being counted: its per-CPU events, and the programs that read them.
#pragma once

#include "count/engine.h"

struct ledger;

// Borrows the setup and the plan. It follows the same descendants as `previous`, which may be NULL.
struct ledger *ledger_open(const struct engine_setup *setup, struct plan *plan,
			   const struct ledger *previous, struct error *err);
void ledger_close(struct ledger *ledger); // accepts NULL
DEFINE_CLEANUP(ledger, ledger_close)

// Ends the interval, and fills in the snapshot.
MUST_USE bool ledger_collect(struct ledger *ledger, struct snapshot *snapshot, struct error *err);
// Ends the interval and drops its counts. The processes that it saw are still noted.
MUST_USE bool ledger_restart(struct ledger *ledger, struct error *err);
