// The rows of successive tables added up under a bounded number of labels.
#pragma once

#include "base/map.h"
#include "model/table.h"

enum {
	LEDGER_MAX_NAMES = 500, // of commands, users or cgroups; the rest add up under "[other]"
	LEDGER_LABEL_SIZE = 1024,
	LEDGER_MAX_PLACES = 8192,
	LEDGER_MAX_EVENTS = MAX_COUNTERS,
	LEDGER_STALE_SECONDS = 600, // when full, a label idle for so long gives up its place
};

struct sum {
	bool known; // else it has always been missing, which is not 0
	double amount;
};

struct event_sums {
	struct sum count, uncounted_seconds;
	struct sum coverage; // the latest
};

struct series {
	char *label;
	double last_seen; // in the ledger's seconds
	struct sum builtins[BUILTIN_COUNT];
	double unsplit_seconds; // CPU time in which no tick fell, to be divided like the next
	ARRAY(struct event_sums) events; // in the order of the ledger's
};

struct ledger_event {
	char *name;
	int term;	     // in the latest table, or -1
	enum reason missing; // the weakest reason among its rows
};

// All zeros is an empty one.
struct ledger {
	double seconds;
	ARRAY(struct ledger_event) events;
	ARRAY(struct series *) series; // oldest first
	struct map *by_label;
};

void ledger_add(struct ledger *ledger, const struct table *table);
void ledger_clear(struct ledger *ledger);
