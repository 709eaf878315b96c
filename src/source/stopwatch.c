#include "stopwatch.h"

#include "base/clock.h"
#include "kernel/kernel.h"
#include "tasks/proc.h"

void stopwatch_start(struct stopwatch *stopwatch)
{
	*stopwatch = (struct stopwatch){ kernel_now_ns(), proc_own_cpu_ns() };
}

void stopwatch_lap(struct stopwatch *stopwatch, struct snapshot *snapshot)
{
	struct stopwatch before = *stopwatch;

	stopwatch_start(stopwatch);
	snapshot->time = (double)clock_read_ns(CLOCK_REALTIME) / NS_PER_SECOND;
	snapshot->interval_ns = MAX(stopwatch->since_ns - before.since_ns, 1);
	snapshot->own_cpu_ns = stopwatch->own_cpu_ns - before.own_cpu_ns;
}
