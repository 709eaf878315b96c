// Follows a process's perf map file as it grows. Anyone can write to /tmp, so it is not trusted.
#pragma once

#include "base/error.h"
#include "procfs.h"
#include "symtab.h"

enum { MAX_JIT_READ_BYTES = 32 << 20 };

struct jit_file {
	int pid;
	int root; // or -1; held for a container's process, whose map may be written as it exits
	struct task_identity owner;
	int64_t born; // wall time; an older file is that of an earlier process with this pid
	char path[32];
	// How far it has been read, and a hash of the bytes before there, to notice a rewrite.
	uint64_t position, tail_hash;
};

// Looks the process up. `born` is 0 if not known.
void jit_file_init(struct jit_file *file, int pid, int64_t born);

// A number that changes when the file does, or each time if that is not known. Never blocks.
// *changed_at is the wall time of the last change, or else the present.
uint64_t jit_file_stamp(const struct jit_file *file, int64_t *changed_at);

// Reads the lines that are new into a sorted table; of too many, the last. May block.
MUST_USE bool jit_file_read(struct jit_file *file, struct symtab *symbols, struct error *err);

// Suggests the command with which this runtime writes a map.
void jit_file_suggest(const struct jit_file *file, struct error *err);
