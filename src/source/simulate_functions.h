// A simulated process's counts by function, handed to a snapshot as samples of period 1.
#pragma once

#include "base/map.h"
#include "model/snapshot.h"
#include "source/simulate_dump.h"

// The quantities that functions are shown by, side by side.
struct sampled {
	unsigned count; // 0 when no functions are wanted
	enum quantity quantities[MAX_SAMPLE_EVENTS];
};

// Reads a list as given to --sample-event; NULL gives instructions and three kinds of miss.
MUST_USE bool sampled_parse(struct sampled *out, const char *list, struct error *err);

// Two maps: modules by path, for all processes, and the functions of one.
struct map *modules_create(void);
struct map *functions_create(void);

void functions_add(struct map *functions, struct map *modules, const struct dump *dump);
// Adds them to the snapshot's last record, and leaves the map empty.
void functions_report(struct map *functions, const struct sampled *sampled,
		      struct snapshot *snapshot);
