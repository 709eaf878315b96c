// The samples of an interval, added up until the snapshot's records are known.
#pragma once

#include "stack.h"

struct tally;

struct tally *tally_create(void);
void tally_destroy(struct tally *tally); // accepts NULL
void tally_clear(struct tally *tally);

// Takes over the stack's references. False if the tally is full, so that the sample is lost.
bool tally_add(struct tally *tally, const struct ring_record *sample, unsigned event,
	       const struct stack *stack, bool in_command);

// Moves the samples to the records that they belong to. Those that have none go to the command's
// record if they are its descendants', else to a stand-in if `everything` is selected.
void tally_file(struct tally *tally, struct snapshot *snapshot, int command_pid, bool everything);
