// Reads the profile that callgrind writes with --compress-strings=no and --dump-instr=no.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

// A dump past the first two limits is refused; a longer name or command line is cut.
enum {
	DUMP_MAX_BYTES = 256 << 20,
	DUMP_MAX_FUNCTIONS = 1 << 20,
	DUMP_MAX_NAME_BYTES = 4096,
};

enum quantity {
	QUANTITY_INSTRUCTIONS,
	QUANTITY_LOADS,
	QUANTITY_STORES,
	QUANTITY_L1I_MISSES,
	QUANTITY_L1D_ACCESSES,
	QUANTITY_L1D_MISSES,
	QUANTITY_LLC_ACCESSES,
	QUANTITY_LLC_MISSES,
	QUANTITY_CACHE_REFERENCES, // the last level again, as the kernel's generic events mostly
				   // are
	QUANTITY_CACHE_MISSES,
	QUANTITY_BRANCHES,
	QUANTITY_BRANCH_MISSES,
	QUANTITY_COUNT
};
extern const char *const quantity_names[QUANTITY_COUNT];
// The callgrind events that add up to each: "D1mr D1mw".
extern const char *const quantity_events[QUANTITY_COUNT];

struct costs {
	uint64_t of[QUANTITY_COUNT];
};

void costs_add(struct costs *sum, const struct costs *more);

// What a function did itself, without what it called. One function may be listed several times.
struct dump_function {
	const char *object, *name;
	struct costs costs;
};

struct dump {
	int pid;
	const char *command_line;
	bool last; // the process ended with it
	struct costs totals;
	ARRAY(struct dump_function) functions;
};

// Reads `text`, which ends with a NUL, into a zeroed *dump. The text is cut up in place, and the
// dump points into it. A dump that is not written to its last line is refused.
MUST_USE bool dump_parse(char *text, struct dump *dump, struct error *err);
// Call it after a failure too.
void dump_clear(struct dump *dump);
#define AUTO_DUMP __attribute__((cleanup(dump_clear)))
