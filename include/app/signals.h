// Signals as events of the poll loop, and signals that the user sends to a process.
#pragma once

#include "base/error.h"

#include <signal.h>
#include <stdint.h>

struct signals {
	int fd;
	sigset_t original_mask;
	bool interrupt_ignored; // at the start, as in a script's background job
};

// Blocks the signals that end or resize pmutop. With `screen`, those of job control too.
MUST_USE bool signals_open(struct signals *signals, bool screen, struct error *err);
void signals_close(struct signals *signals);

// The next pending signal, or 0. *from_keyboard tells if the whole foreground job got it.
int signals_read(const struct signals *signals, bool *from_keyboard);
bool signal_asks_to_stop(int number);

// Brackets a write that may block for ever. A request to stop that comes in between stays pending,
// and kills the process if the write has not returned a few seconds later.
void signals_begin_blocking_write(void);
void signals_end_blocking_write(void);

// Ends the process by this signal, without a core dump.
void signal_self(int number);

// Sends a signal, unless the pid now belongs to a process with another start time.
MUST_USE bool signal_process(int pid, uint64_t start_ticks, int number, struct error *err);
