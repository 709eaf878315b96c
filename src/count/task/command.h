// The exact totals of a launched command, with all its descendants in its one row. Threads that a
// refresh finds alive have their own records, and one more record has the rest.
#pragma once

#include "inherited.h"

struct command;

// The census has just been started.
struct command *command_create(const struct engine_setup *setup, const struct census *census,
			       const struct metering *metering, struct error *err);
void command_destroy(struct command *command); // accepts NULL
struct inherited *command_events(struct command *command);

// Before and after the census is refreshed.
void command_begin_round(struct command *command, struct round *round);
void command_end_round(struct command *command, const struct census *census,
		       const struct round *round);
