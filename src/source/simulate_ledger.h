// The simulated processes, and what each has done since the last snapshot.
#pragma once

#include "simulate_functions.h"
#include "simulate_spool.h"

struct ledger;

struct ledger *ledger_create(struct error *err);
void ledger_destroy(struct ledger *ledger); // accepts NULL

// What is kept and reported from now on.
void ledger_configure(struct ledger *ledger, const struct sampled *sampled, bool idle);

void ledger_read(struct ledger *ledger, struct spool *spool);
// Reads what is left of the interval, and moves it all into the snapshot.
void ledger_report(struct ledger *ledger, struct spool *spool, struct snapshot *snapshot);
