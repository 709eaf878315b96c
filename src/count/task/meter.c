#include "meter.h"

#include "kernel/kernel.h"

#include <errno.h>

// An event on a thread and a CPU is enabled wherever the thread runs, so each CPU has a clock
// that tells how long it ran there. Groups that take turns need one for the same reason.
struct station {
	struct groups *groups;
	int clock; // or -1
	struct clock_values {
		uint64_t here_ns, anywhere_ns;
	} last;
};

struct meter {
	unsigned counters;
	bool by_cpu, was_read;
	ARRAY(struct station) stations;
};

static bool needs_clock(const struct metering *metering)
{
	return metering->cpus.count || turns_are_needed(&metering->turns) ||
	       (metering->timed && metering->plan->schema->counters.count == 0);
}

size_t meter_descriptors(const struct metering *metering)
{
	size_t counters = metering->plan->schema->counters.count;

	return MAX(metering->cpus.count, 1) * (counters + needs_clock(metering));
}

static int open_clock(struct group_target target, struct error *err)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
		.exclude_kernel =
			1, // anyone may open it so, and it counts kernel time all the same
		.inherit = target.inherit,
		.disabled = target.enable_on_exec,
		.enable_on_exec = target.enable_on_exec,
	};
	int fd = kernel_event_open(&attr, target.pid, target.cpu, -1);

	if (fd < 0)
		fail(err, errno, "cannot time task %d", target.pid);
	return fd;
}

static bool add_station(struct meter *meter, const struct metering *metering,
			struct group_target target, struct error *err)
{
	struct station *station = ARRAY_ADD(&meter->stations);

	station->clock = needs_clock(metering) ? open_clock(target, err) : -1;
	if (needs_clock(metering) && station->clock < 0)
		return false;
	station->groups = groups_open(metering->plan, target, err);
	return station->groups;
}

struct meter *meter_open(const struct metering *metering, struct group_target target,
			 struct error *err)
{
	AUTO(meter) struct meter *meter = NEW(struct meter);

	meter->counters = metering->plan->schema->counters.count;
	meter->by_cpu = metering->cpus.count > 0;
	target.turn = metering->turns.now;
	for (size_t i = 0; i < MAX(metering->cpus.count, 1); i++) {
		target.cpu = metering->cpus.count ? metering->cpus.items[i] : -1;
		if (!add_station(meter, metering, target, err))
			return NULL;
	}
	return TAKE(meter);
}

void meter_close(struct meter *meter)
{
	if (!meter)
		return;
	FOR_EACH (station, &meter->stations) {
		groups_close(station->groups);
		if (station->clock >= 0)
			kernel_event_close(station->clock);
	}
	free(meter->stations.items);
	free(meter);
}

bool meter_has_started(const struct meter *meter)
{
	struct clock_values now;

	return kernel_event_read(meter->stations.items->clock, &now, sizeof now) == sizeof now &&
	       now.anywhere_ns > 0;
}

void meter_take_turn(struct meter *meter, struct turn turn)
{
	FOR_EACH (station, &meter->stations)
		groups_take_turn(station->groups, turn);
}

static struct meter_time read_clock(struct station *station)
{
	struct clock_values now, before = station->last;

	if (kernel_event_read(station->clock, &now, sizeof now) != sizeof now)
		return (struct meter_time){ 0 };
	station->last = now;
	return (struct meter_time){ now.here_ns - MIN(before.here_ns, now.here_ns),
				    now.anywhere_ns > before.anywhere_ns };
}

// The clock and the group are read a moment apart, and that gap is no multiplexing.
static uint64_t enabled_by_clock(struct reading reading, uint64_t clock_ns)
{
	return reading.running_ns + reading.running_ns / 64 >= clock_ns ? reading.running_ns
									: clock_ns;
}

struct meter_time meter_read_on(struct meter *meter, size_t place, struct reading *sums)
{
	struct station *station = &meter->stations.items[place];
	struct meter_time time =
		station->clock < 0 ? (struct meter_time){ 0 } : read_clock(station);
	struct reading deltas[MAX_COUNTERS];

	groups_read(station->groups, deltas);
	for (unsigned i = 0; i < meter->counters; i++) {
		if ((meter->by_cpu || groups_take_turns(station->groups, i)) &&
		    groups_want(station->groups, i))
			deltas[i].enabled_ns = enabled_by_clock(deltas[i], time.chosen_ns);
		if (station->clock < 0 && !groups_refused(station->groups, i))
			time.chosen_ns = MAX(time.chosen_ns, deltas[i].enabled_ns);
		reading_add(&sums[i], deltas[i]);
	}
	time.ran |= time.chosen_ns > 0;
	return time;
}

struct meter_time meter_read(struct meter *meter, struct reading *sums)
{
	struct meter_time total = { .first = !meter->was_read };

	meter->was_read = true;
	for (size_t place = 0; place < meter->stations.count; place++) {
		struct meter_time time = meter_read_on(meter, place, sums);

		total.chosen_ns += time.chosen_ns;
		total.ran |= time.ran;
	}
	return total;
}
