// What spaces.c, which follows the records, shares with spaces_proc.c, which asks /proc.
#pragma once

#include "layout.h"
#include "spaces.h"

struct space {
	uint64_t pid;
	struct layout *layout;
	struct module *generated; // or NULL; its JIT's output
	uint64_t born;		  // the time of its fork or exec; 0 if that was not seen
	int ancestor;		  // or 0; one that has been there for longer
	// Batches: when the layout was last known to be right, and when /proc was last asked.
	uint64_t trusted, asked;
	unsigned quiet_intervals;
	bool ended, in_command;
};

struct spaces {
	struct library *library;
	struct rings *rings;
	struct map *by_pid;
	struct space *last_used; // or NULL; records come in runs from one process
	struct layout *kernel_code;
	uint64_t batch, doubted; // the present batch, and the last in which records were missed
	bool all_threads_heard;
	int command_pid;
};

struct mapping spaces_make_mapping(struct spaces *spaces, const struct region *region, int pid,
				   uint64_t time);
// Reads the process's mappings, as its thread `tid` sees them.
void space_read(struct spaces *spaces, struct space *space, int tid);
// The same, but only if they are in doubt, and at most once a batch.
void space_refresh(struct spaces *spaces, struct space *space, int tid);
