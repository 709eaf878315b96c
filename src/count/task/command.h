// The exact totals of a launched command, with all its descendants in its one row. Threads that a
// refresh finds alive have their own records, and one more record has the rest.
#pragma once

#include "census.h"

struct command;

// The census has just been started.
struct command *command_create(const struct engine_setup *setup, const struct census *census,
			       const struct metering *metering, struct error *err);
void command_destroy(struct command *command); // accepts NULL

// Opens events that all descendants inherit: from the command's exec if it has no events yet,
// otherwise on every thread of its family. On failure the old events stay.
bool command_open_events(struct command *command, const struct census *census,
			 const struct metering *metering, struct error *err);

// False, and no change, while its events wait for its exec.
bool command_take_turn(struct command *command, struct turn turn);

// Before and after the census is refreshed.
void command_begin_round(struct command *command, struct round *round);
void command_end_round(struct command *command, const struct census *census,
		       const struct round *round);
