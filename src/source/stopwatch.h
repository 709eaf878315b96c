// Times the intervals of a source that runs in the present.
#pragma once

#include "model/snapshot.h"

// When the interval began, and our CPU time then.
struct stopwatch {
	uint64_t since_ns, own_cpu_ns;
};

void stopwatch_start(struct stopwatch *stopwatch);
// Sets the snapshot's time, its length and what pmutop itself used, and starts the next interval.
void stopwatch_lap(struct stopwatch *stopwatch, struct snapshot *snapshot);
