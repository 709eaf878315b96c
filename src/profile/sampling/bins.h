// The samples of an interval, added up until the snapshot's records are known.
#pragma once

#include "stack.h"

struct bins;

struct bins *bins_create(void);
void bins_destroy(struct bins *bins); // accepts NULL
void bins_clear(struct bins *bins);

// Takes over the stack's references. False if the bins are full, so that the sample is lost.
bool bins_add(struct bins *bins, const struct ring_record *sample, unsigned event,
	      const struct stack *stack, bool in_command);

// Moves the samples to the records that they belong to. Those that have none go to the command's
// record if they are its descendants', else to a stand-in if `everything` is selected.
void bins_file(struct bins *bins, struct snapshot *snapshot, int command_pid, bool everything);
