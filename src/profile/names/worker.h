// The one thread that reads files, so that no key waits for one. It starts with the first job.
// Only the main thread calls these functions.
#pragma once

#include "base/error.h"

// The first member of a larger struct.
struct job {
	void (*run)(struct job *job);	 // in the worker; touches nothing but the job
	void (*finish)(struct job *job); // then in the main thread; frees the job
	struct job *next;
};

struct worker;

struct worker *worker_create(struct error *err);
struct worker *worker_share(struct worker *worker);
void worker_release(struct worker *worker); // accepts NULL

void worker_submit(struct worker *worker, struct job *job);
// Readable when jobs have run.
int worker_descriptor(const struct worker *worker);
// Finishes the jobs that have run, and says if there were any.
bool worker_finish_jobs(struct worker *worker);
// Finishes jobs until *busy is false. Gives up, now and from then on, on a job that hangs.
void worker_wait(struct worker *worker, const bool *busy);
// Finishes every job that is left, since each holds on to a module; waits a moment at most.
void worker_settle(struct worker *worker);
