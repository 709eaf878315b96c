// The modules of all sampled processes. A file that many map is one module, with one table.
#pragma once

#include "base/error.h"
#include "model/snapshot.h"
#include "procfs.h"

struct library;

// A process in which a module was sampled, through which its file may be reached.
struct witness {
	int pid, ancestor; // the ancestor is 0 if not known
	uint64_t born;	   // CLOCK_MONOTONIC at its fork or exec; 0 if not known
	uint64_t time;	   // of the sample
	bool in_command;
};

enum standin {
	STANDIN_UNKNOWN,
	STANDIN_OUTSIDE,
	STANDIN_GUEST,
	STANDIN_UNSAMPLED_KERNEL,
	STANDIN_BRIEF_TASKS,
	STANDIN_COUNT
};

struct library *library_create(struct error *err);
void library_destroy(struct library *library); // accepts NULL; modules may outlive it

// Readable when names have been loaded; the second hands them over and says if there were any.
int library_descriptor(const struct library *library);
bool library_pump(struct library *library);

// Files are checked for changes at most once a batch.
void library_start_batch(struct library *library);
// Frees modules and tables that are no longer wanted.
void library_end_interval(struct library *library);

// Modules that these give are borrowed: share them to keep them.

// The module of a region that `pid` had mapped at `time`; NULL if it is for generated code.
struct module *library_module(struct library *library, const struct region *region, int pid,
			      uint64_t time);
struct module *library_kernel(struct library *library, uint64_t address);
struct frame library_standin(struct library *library, enum standin standin);

// A new module for a process's generated code. End it with jit_retire().
struct module *library_generated(struct library *library, const struct witness *witness);

// Notes a sample in a user module, and gives the offset for its frame.
uint64_t library_sampled(struct library *library, struct module *module, uint64_t offset,
			 const struct witness *witness);
