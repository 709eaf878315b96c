#include "lifeline.h"

#include "kernel/kernel.h"

#include <linux/perf_event.h>

void lifeline_add(struct lifeline *lifeline, int tid)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_TASK_CLOCK,
					.exclude_kernel = 1, // it counts kernel time all the same
					.inherit = 1,
					.inherit_thread = 1 };
	int fd = kernel_event_open(&attr, tid, -1, -1);

	if (fd >= 0)
		*ARRAY_ADD(&lifeline->clocks) = fd;
}

uint64_t lifeline_read(struct lifeline *lifeline)
{
	uint64_t before_ns = lifeline->last_ns, now_ns = 0, ns;

	FOR_EACH (fd, &lifeline->clocks)
		if (kernel_event_read(*fd, &ns, sizeof ns) == sizeof ns)
			now_ns += ns;
	lifeline->last_ns = MAX(now_ns, before_ns);
	return lifeline->last_ns - before_ns;
}

void lifeline_clear(struct lifeline *lifeline)
{
	FOR_EACH (fd, &lifeline->clocks)
		kernel_event_close(*fd);
	free(lifeline->clocks.items);
	*lifeline = (struct lifeline){ 0 };
}
