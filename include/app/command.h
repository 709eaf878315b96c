// The command that is measured: held before its exec until counting is ready.
#pragma once

#include "base/error.h"

#include <signal.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

enum command_streams {
	STREAMS_OWN,	   // it keeps ours
	STREAMS_TO_STDERR, // standard output is taken by a recording
	STREAMS_TO_PANE,   // it writes to a terminal of its own, read through `output_fd`
};

// All zeros is no command.
struct command {
	int pid;
	const char *name;
	int gate_fd, output_fd;
	enum command_streams streams;
	bool ended;
	bool spared;	    // command_finish() waits for its own end
	bool never_ran;	    // its exec failed
	bool stopped_by_us; // so how it ended says nothing about it
	int status, signal; // how it ended; one of them is 0
};

// It starts with `mask`, and with the limits and descriptors that pmutop was given.
MUST_USE bool command_prepare(struct command *command, char *const *argv, char **environment,
			      const sigset_t *mask, enum command_streams streams,
			      struct error *err);
// Lets it exec. If that fails, so does this, and `status` is the shell's for such a failure.
MUST_USE bool command_release(struct command *command, struct error *err);

// Call on SIGCHLD. An ended command stays a zombie, so its last counts can be read.
void command_check(struct command *command);
void command_signal(const struct command *command, int number);
// Asks a command that still runs to end, gives it a moment, and reaps it.
void command_finish(struct command *command);
