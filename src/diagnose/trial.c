#include "trial.h"

#include "kernel/kernel.h"
#include "tasks/proc.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>

enum { MOST_COUNTERS = 32 };

int trial_access(enum access access)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_PAGE_FAULTS,
					.disabled = 1,
					.exclude_kernel = access != ACCESS_KERNEL_MODE };
	int fd = access == ACCESS_ALL_TASKS ? kernel_event_open(&attr, -1, sched_getcpu(), -1)
					    : kernel_event_open(&attr, 0, -1, -1);

	if (fd < 0)
		return errno;
	kernel_event_close(fd);
	return 0;
}

// A pinned event that finds no counter reads as an empty file.
static bool is_counting(int fd)
{
	uint64_t count = 0;

	return kernel_event_read(fd, &count, sizeof count) == sizeof count && count > 0;
}

// On a hybrid CPU, the upper half of a generic event names the PMU, and only ours would count.
static uint64_t own_pmu_bits(const struct plan *plan)
{
	unsigned kind = plan_kind_of(plan, sched_getcpu());

	for (size_t i = 0; i < plan->schema->counters.count; i++)
		if (plan->schema->counters.items[i].kind == kind &&
		    plan->counters[i].attr.type == PERF_TYPE_HARDWARE)
			return plan->counters[i].attr.config & ~(uint64_t)UINT32_MAX;
	return 0;
}

unsigned trial_free_counters(const struct plan *plan)
{
	const struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					      .config = PERF_COUNT_HW_INSTRUCTIONS |
							own_pmu_bits(plan),
					      .pinned = 1,
					      .exclude_kernel = 1 };
	int fds[MOST_COUNTERS];
	unsigned opened = 0, counting = 0;

	while (opened < MOST_COUNTERS && (fds[opened] = kernel_event_open(&attr, 0, -1, -1)) >= 0)
		opened++;
	for (unsigned i = 0; i < opened; i++)
		counting += is_counting(fds[i]);
	for (unsigned i = 0; i < opened; i++)
		kernel_event_close(fds[i]);
	return counting;
}

bool trial_kernel_addresses(void)
{
	// Per-CPU symbols come first on some kernels, and their first addresses are truly 0.
	char text[4096];

	if (!proc_read(text, sizeof text, "kallsyms"))
		return false;
	for (const char *line = text; line; line = strchr(line + 1, '\n'))
		if (strtoull(line, NULL, 16) != 0)
			return true;
	return false;
}
