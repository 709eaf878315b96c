// Clocks that a process's new threads inherit. Once the process has been reaped, nothing else knows
// the time of threads that came and went since the last refresh.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// All zeros has no clocks.
struct lifeline {
	ARRAY(int) clocks;
	uint64_t last_ns;
};

// Adds a clock on a thread, if the kernel allows it.
void lifeline_add(struct lifeline *lifeline, int tid);
// The time on a CPU since the last call.
uint64_t lifeline_read(struct lifeline *lifeline);
void lifeline_clear(struct lifeline *lifeline);
