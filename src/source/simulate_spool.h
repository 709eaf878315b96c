// The private directory that callgrind writes to. Each dump is read and deleted once it is whole.
#pragma once

#include "source/simulate_dump.h"

struct spool;

struct spool *spool_create(struct error *err);
void spool_destroy(struct spool *spool); // removes the directory; accepts NULL

const char *spool_directory(const struct spool *spool);
int spool_descriptor(const struct spool *spool); // readable when there is something to drain

struct spool_listener {
	void (*started)(void *context, int pid); // may come more than once
	void (*dumped)(void *context, const struct dump *dump);
	void (*lost)(void *context, const struct error *why);
};

// Tells of what has been written, in order. It never waits.
void spool_drain(struct spool *spool, const struct spool_listener *listener, void *context);
// Deletes what a process that was killed has left.
void spool_forget(struct spool *spool, int pid);
