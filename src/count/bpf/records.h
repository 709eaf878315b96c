// From the kernel's entries and tallies to a snapshot's records.
#pragma once

#include "count/engine.h"
#include "drain.h"

// True if only some processes are counted, so that no stand-in makes the rows add up.
bool records_are_partial(const struct engine_setup *setup);

// Adds the tally's events, and unless it is that of an idle CPU, its built-in quantities.
void records_add_tally(struct counts *counts, const struct schema *schema, struct tally *tally,
		       bool idle);

// Adds the tally to the record of that kind of stand-in, making one if it has to.
void records_add_standin(struct snapshot *snapshot, enum process_kind kind, int cpu,
			 struct tally *tally);

// Notes each process, and adds a record for each of its threads. Reorders the entries.
void records_add_tasks(struct snapshot *snapshot, const struct engine_setup *setup,
		       struct entries *entries);

// Makes the quantity absent from every record of a task or a CPU.
void records_mark_unsupported(struct snapshot *snapshot, enum builtin builtin);
