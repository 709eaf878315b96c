// Brings the threads of one process up to date, reading as few of them as it can.
#pragma once

#include "watched.h"

// Reads every thread, and records nothing.
void threads_follow(struct watched_process *process, const struct round *round, bool running);
// Adds a record for each thread that ran. `count` is how many the process has now. Returns true
// if a thread has gone.
bool threads_refresh(struct watched_process *process, const struct round *round, unsigned count);
// Records what the events counted before the process went. False if that was nothing.
bool threads_finish(struct watched_process *process, const struct round *round);
void threads_forget(struct watched_process *process);
