// The simulated processes, and what each has done since the last snapshot.
#pragma once

#include "simulate_functions.h"
#include "simulate_spool.h"

struct roster;

struct roster *roster_create(const char *program, struct error *err);
void roster_destroy(struct roster *roster); // accepts NULL

// Which events functions are kept by from now on.
void roster_configure(struct roster *roster, const struct sampled *sampled);

void roster_read(struct roster *roster, struct spool *spool);
// Reads what is left of the interval, and moves it all into the snapshot.
void roster_report(struct roster *roster, struct spool *spool, struct snapshot *snapshot);
