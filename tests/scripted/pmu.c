// The scripted machine's perf events.
#include "state.h"

#include "base/memory.h"
#include "kernel/kernel.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>

enum { FIRST_FD = 100000, SLICES = 120, SLOTS = 0x400, ANY_KIND = -1, MAX_READ_WORDS = 160 };

struct event {
	bool open, enabled, frozen;
	struct perf_event_attr attr;
	uint32_t type; // with `config`, the event without its PMU
	uint64_t config;
	int pid, cpu, kind;
	size_t leader;
	long double count;
	uint64_t enabled_ns, running_ns;
};

struct rate {
	unsigned kind;
	uint32_t type;
	uint64_t config;
	double per_ns; // negative if the event does not exist
};

static struct scripted_machine machine;
static ARRAY(struct event) events;
static ARRAY(struct rate) rates;
static unsigned stolen;
static size_t attempts, turn;
static uint64_t now_ns;

void scripted_reset_pmu(const struct scripted_machine *fresh)
{
	machine = *fresh;
	events.count = rates.count = stolen = attempts = turn = 0;
	now_ns = 1000000000;
}

void scripted_rate(unsigned kind, uint32_t type, uint64_t config, double per_ns)
{
	*ARRAY_ADD(&rates) = (struct rate){ kind, type, config, per_ns };
}

void scripted_lack(unsigned kind, uint32_t type, uint64_t config)
{
	scripted_rate(kind, type, config, -1);
}

void scripted_steal(unsigned counters)
{
	stolen = counters;
}

size_t scripted_attempts(void)
{
	return attempts;
}

size_t scripted_open_events(void)
{
	size_t count = 0;

	FOR_EACH (event, &events)
		count += event->open;
	return count;
}

void scripted_freeze_offline(void)
{
	FOR_EACH (event, &events)
		event->frozen |= event->pid < 0 && !scripted_is_online(event->cpu);
}

uint64_t kernel_now_ns(void)
{
	return now_ns;
}

static double rate_of(const struct event *event, unsigned kind)
{
	double per_ns = 0;

	FOR_EACH (rate, &rates)
		if (rate->kind == kind && rate->type == event->type &&
		    rate->config == event->config)
			per_ns = rate->per_ns;
	return per_ns;
}

static int kind_of_cpu(int cpu)
{
	return machine.kinds[1].pmu && scripted_lists(machine.kinds[1].cpus, cpu);
}

static bool is_slots(const struct event *event)
{
	return event->type == PERF_TYPE_RAW && event->config == SLOTS &&
	       machine.kinds[event->kind].slots;
}

static bool is_topdown(const struct event *event)
{
	return event->type == PERF_TYPE_RAW && (event->config & ~0x700ULL) == 0x8000 &&
	       machine.kinds[event->kind].slots;
}

// The counters that some groups hold between them.
struct load {
	unsigned general, fixed; // `fixed` has a bit for each
};

static struct load add_group(struct load load, size_t leader)
{
	unsigned fixed_events = strcmp(machine.vendor, "GenuineIntel") == 0
					? 2
					: strcmp(machine.vendor, "Arm") == 0;

	for (size_t i = leader; i < events.count; i++) {
		const struct event *event = &events.items[i];
		unsigned bit = 0;

		if (!event->open || event->leader != leader || event->kind == ANY_KIND ||
		    is_topdown(event))
			continue;
		if (event->type == PERF_TYPE_HARDWARE && event->config < fixed_events)
			bit = 1U << event->config;
		else if (is_slots(event))
			bit = 4;
		load.general += !(bit & ~load.fixed);
		load.fixed |= bit;
	}
	return load;
}

// Works out the event's kind of core, and returns 0 or an errno.
static int identify(struct event *event)
{
	bool generic = event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
	uint32_t pmu = generic ? event->config >> 32 : event->type;

	event->kind = ANY_KIND;
	if (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT)
		return 0;
	for (int kind = SCRIPTED_KINDS - 1; kind >= 0; kind--)
		if (machine.kinds[kind].pmu && (pmu == scripted_type(&machine.kinds[kind]) ||
						pmu == (generic ? 0 : PERF_TYPE_RAW)))
			event->kind = kind;
	if (event->kind == ANY_KIND || (event->cpu >= 0 && kind_of_cpu(event->cpu) != event->kind))
		return ENOENT;
	if (generic)
		event->config &= UINT32_MAX;
	else
		event->type = PERF_TYPE_RAW;
	return rate_of(event, event->kind) < 0 ? ENOENT : 0;
}

static int check_group(const struct event *event)
{
	const struct event *leader = &events.items[event->leader];

	if (event->kind == ANY_KIND)
		return 0;
	if ((leader->kind != ANY_KIND && leader->kind != event->kind) ||
	    (is_topdown(event) && !is_slots(leader)))
		return EINVAL;
	return add_group((struct load){ 0 }, event->leader).general >
			       machine.kinds[event->kind].counters
		       ? EINVAL
		       : 0;
}

static int check_access(const struct event *event)
{
	if (machine.paranoid > 2 ||
	    (machine.paranoid == 2 && (!event->attr.exclude_kernel || event->pid < 0)))
		return EACCES;
	return event->pid < 0 && !scripted_is_online(event->cpu) ? ENODEV : 0;
}

static struct event *event_of(int fd)
{
	if (fd < FIRST_FD || (size_t)(fd - FIRST_FD) >= events.count ||
	    !events.items[fd - FIRST_FD].open)
		abort();
	return &events.items[fd - FIRST_FD];
}

int kernel_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	size_t index = events.count;
	size_t leader = group_fd < 0 ? index : event_of(group_fd)->leader;
	struct event *event = ARRAY_ADD(&events);

	attempts++;
	*event = (struct event){ .open = true,
				 .enabled = !attr->disabled,
				 .attr = *attr,
				 .type = attr->type,
				 .config = attr->config,
				 .pid = pid,
				 .cpu = cpu,
				 .leader = leader };
	errno = check_access(event) ?: identify(event) ?: check_group(event);
	if (!errno)
		return FIRST_FD + (int)index;
	events.count--;
	return -1;
}

void kernel_event_close(int fd)
{
	event_of(fd)->open = false;
	while (events.count > 0 && !events.items[events.count - 1].open)
		events.count--;
}

int kernel_event_control(int fd, unsigned long request, unsigned long argument)
{
	(void)argument;
	if (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE) {
		errno = ENOTTY;
		return -1;
	}
	event_of(fd)->enabled = request == PERF_EVENT_IOC_ENABLE;
	return 0;
}

static void count_group(size_t leader, int kind, uint64_t ns)
{
	for (size_t i = leader; i < events.count; i++) {
		struct event *event = &events.items[i];
		double share =
			0.75 * !event->attr.exclude_user + 0.25 * !event->attr.exclude_kernel;

		if (!event->open || event->leader != leader)
			continue;
		if (event->kind == ANY_KIND || !machine.silent)
			event->count += (long double)ns * share * rate_of(event, kind);
	}
	events.items[leader].running_ns += ns;
}

// Groups get the PMU in turn, until the first that does not fit.
static void run_slice(const size_t *leaders, size_t count, int kind, uint64_t ns)
{
	unsigned free_counters =
		machine.kinds[kind].counters - MIN(stolen, machine.kinds[kind].counters);
	struct load load = { 0 };

	for (size_t i = 0; i < count; i++) {
		size_t leader = leaders[(turn + i) % count];

		load = add_group(load, leader);
		if (load.general > free_counters)
			break;
		count_group(leader, kind, ns);
	}
	turn++;
}

void scripted_run(int pid, int cpu, uint64_t ns)
{
	AUTO_FREE size_t *leaders = xcalloc(events.count, sizeof *leaders);
	int kind = kind_of_cpu(cpu);
	size_t count = 0;

	for (size_t i = 0; i < events.count; i++) {
		struct event *event = &events.items[i];

		if (!event->open || event->leader != i || !event->enabled || event->frozen ||
		    (event->pid >= 0 && event->pid != pid) ||
		    (event->cpu >= 0 && event->cpu != cpu))
			continue;
		event->enabled_ns += ns;
		if (event->kind == ANY_KIND)
			count_group(i, kind, ns);
		else if (event->kind == kind)
			leaders[count++] = i;
	}
	for (int slice = 0; slice < SLICES; slice++)
		run_slice(leaders, count, kind, ns / SLICES + (slice ? 0 : ns % SLICES));
	now_ns += ns;
}

void scripted_run_everywhere(uint64_t ns)
{
	uint64_t start_ns = now_ns;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (scripted_is_online(cpu))
			scripted_run(INT_MAX, cpu, ns);
	now_ns = start_ns + ns;
}

// The test's own code is not scripted, so an event on it counts one for each read.
static void run_ourselves(struct event *event)
{
	if (event->pid == 0 && event->enabled) {
		event->enabled_ns++;
		event->running_ns++;
		event->count += event->kind == ANY_KIND || !machine.silent;
	}
}

ssize_t kernel_event_read(int fd, void *buffer, size_t size)
{
	struct event *event = event_of(fd);
	const struct event *leader = &events.items[event->leader];
	uint64_t format = event->attr.read_format, words[MAX_READ_WORDS] = { 0 };
	size_t used = 1;

	run_ourselves(event);
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		words[used++] = leader->enabled_ns;
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		words[used++] = leader->running_ns;
	if (!(format & PERF_FORMAT_GROUP))
		words[0] = (uint64_t)(event->count + 0.5L);
	for (size_t i = event->leader; format & PERF_FORMAT_GROUP && i < events.count; i++) {
		if (events.items[i].open && events.items[i].leader == event->leader) {
			words[used++] = (uint64_t)(events.items[i].count + 0.5L);
			words[0]++;
		}
	}
	errno = ENOSPC;
	if (size < used * sizeof *words)
		return -1;
	memcpy(buffer, words, used * sizeof *words);
	return (ssize_t)(used * sizeof *words);
}
