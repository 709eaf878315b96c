// Learns what the machine can count by opening events on ourselves.
#include "machine.h"

#include "kernel/kernel.h"

#include <errno.h>

// Returns how many of the events joined the group; errno tells why the next did not.
static size_t open_group(const struct perf_event_attr *attrs, size_t count)
{
	int fds[MAX_GROUP_EVENTS], errnum = E2BIG;
	size_t opened = 0;

	for (; opened < MIN(count, MAX_GROUP_EVENTS); opened++) {
		struct perf_event_attr attr = attrs[opened];

		// Arm's driver leaves a disabled leader out of its check, unless an exec enables
		// it.
		attr.disabled = attr.enable_on_exec = opened == 0;
		fds[opened] = kernel_event_open(&attr, 0, -1, opened ? fds[0] : -1);
		if (fds[opened] < 0) {
			errnum = errno;
			break;
		}
	}
	for (size_t i = opened; i > 0; i--)
		kernel_event_close(fds[i - 1]);
	errno = errnum;
	return opened;
}

int probe_group(const struct perf_event_attr *attrs, size_t count)
{
	return open_group(attrs, count) == count ? 0 : errno;
}

static int probe_at(struct perf_event_attr attr, enum level level)
{
	attr_set_level(&attr, level);
	return probe_group(&attr, 1);
}

// Branch misses have no fixed counter. Where they are lacking, neither have instructions.
static unsigned count_counters(const struct machine *machine, unsigned kind)
{
	static const uint64_t fillers[] = { PERF_COUNT_HW_BRANCH_MISSES,
					    PERF_COUNT_HW_INSTRUCTIONS };
	struct perf_event_attr attrs[MAX_GROUP_EVENTS];
	size_t opened = 0;

	for (size_t filler = 0; filler < COUNT_OF(fillers) && !opened; filler++) {
		for (size_t i = 0; i < MAX_GROUP_EVENTS; i++) {
			attrs[i] =
				machine_generic(machine, kind, PERF_TYPE_HARDWARE, fillers[filler]);
			attr_set_level(&attrs[i], LEVEL_USER);
		}
		opened = open_group(attrs, MAX_GROUP_EVENTS);
	}
	return errno == EINVAL || errno == ENOSPC ? opened : 0;
}

void probe_machine(struct machine *machine)
{
	struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_CPU_CLOCK };

	machine->kernel_errno = probe_at(clock, LEVEL_ALL);
	machine->software_errno = machine->kernel_errno ? probe_at(clock, LEVEL_USER) : 0;
	machine->hardware_errno =
		probe_at(machine_generic(machine, 0, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES),
			 LEVEL_USER);
	for (unsigned kind = 0; kind < machine->kind_count && !machine->hardware_errno; kind++)
		machine->kinds[kind].counters = count_counters(machine, kind);
}

bool probe_is_silent(const struct perf_event_attr *attr)
{
	struct perf_event_attr live = *attr;
	uint64_t count_and_running[2] = { 0 };

	attr_set_level(&live, LEVEL_USER);
	live.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
	int fd = kernel_event_open(&live, 0, -1, -1);
	if (fd < 0)
		return false;
	for (volatile int round = 0; round < 1000; round++)
		;
	bool was_read = kernel_event_read(fd, count_and_running, sizeof count_and_running) > 0;
	kernel_event_close(fd);
	return was_read && count_and_running[0] == 0 && count_and_running[1] > 0;
}

static bool is_refusal(int errnum)
{
	return errnum == EACCES || errnum == EPERM;
}

static bool is_absence(int errnum)
{
	return errnum == ENOENT || errnum == EINVAL || errnum == EOPNOTSUPP || errnum == ENODEV ||
	       errnum == ENXIO;
}

enum reason probe_explain(const struct machine *machine, const struct perf_event_attr *attr,
			  int errnum, char why[WHY_SIZE])
{
	bool software = attr_is_software(attr);

	if (!software && is_absence(machine->hardware_errno)) {
		snprintf(why, WHY_SIZE, "this machine offers no hardware counters");
		return REASON_UNSUPPORTED;
	}
	if (is_absence(errnum)) {
		snprintf(why, WHY_SIZE, "this %s does not count it", software ? "kernel" : "CPU");
		return REASON_UNSUPPORTED;
	}
	if (machine->software_errno)
		snprintf(why, WHY_SIZE, "perf events are refused here (%s)", strerror(errnum));
	else if (is_refusal(errnum) && machine->kernel_errno && !attr->exclude_kernel)
		snprintf(why, WHY_SIZE,
			 "kernel mode needs CAP_PERFMON or kernel.perf_event_paranoid below 2");
	else
		snprintf(why, WHY_SIZE, "the kernel refuses it (%s)", strerror(errnum));
	if (is_refusal(errnum))
		return REASON_DENIED;
	return errnum == ENOSYS ? REASON_UNSUPPORTED : REASON_NOT_COUNTED;
}
