#include "count/watchdog.h"

// Groups take turns every 1 to 10 ms, so each has had its chance after this long.
static const uint64_t PATIENCE_NS = 60000000, PATIENCE_PER_GROUP_NS = 10000000;
// So much work cannot be done in no cycles or instructions.
static const uint64_t TELLING_WORK_NS = 50000000;

struct watch {
	uint64_t longest_ns; // the longest enabled time of one target in this interval
	bool ran;	     // in this interval
	uint64_t waited_ns;  // enabled since it last ran
	uint64_t work_ns;    // CPU time at its level, in intervals in which it ran
	bool counted;	     // ever
	bool stuck;	     // starved, in a group that cannot be split
};

struct watchdog {
	struct plan *plan;
	unsigned count;
	struct watch watches[];
};

struct watchdog *watchdog_create(struct plan *plan)
{
	unsigned count = plan->schema->counters.count;
	struct watchdog *watchdog = xcalloc(1, sizeof *watchdog + count * sizeof(struct watch));

	*watchdog = (struct watchdog){ plan, count };
	return watchdog;
}

void watchdog_destroy(struct watchdog *watchdog)
{
	free(watchdog);
}

void watchdog_observe(struct watchdog *watchdog, const struct reading *readings)
{
	for (unsigned i = 0; i < watchdog->count; i++) {
		struct watch *watch = &watchdog->watches[i];
		watch->longest_ns = MAX(watch->longest_ns, readings[i].enabled_ns);
		watch->ran |= readings[i].running_ns > 0;
		watch->counted |= readings[i].count > 0;
	}
}

static enum builtin time_at_level(const struct perf_event_attr *attr)
{
	if (attr->exclude_kernel)
		return BUILTIN_USER_NS;
	return attr->exclude_user ? BUILTIN_KERNEL_NS : BUILTIN_CPU_NS;
}

static uint64_t work_under(const struct watchdog *watchdog, const struct snapshot *snapshot,
			   unsigned counter)
{
	enum builtin time = time_at_level(&watchdog->plan->counters[counter].attr);
	uint64_t work_ns = 0, cpus_ns = 0;

	FOR_EACH (record, &snapshot->records)
		work_ns += MIN(record->counts->builtin[time],
			       record->counts->readings[counter].running_ns);
	FOR_EACH (cpu, &snapshot->cpus)
		cpus_ns +=
			MIN(cpu->counts->builtin[time], cpu->counts->readings[counter].running_ns);
	return MAX(work_ns, snapshot->partial ? 0 : cpus_ns);
}

static void end_interval(struct watchdog *watchdog, const struct snapshot *snapshot)
{
	for (unsigned i = 0; i < watchdog->count; i++) {
		struct watch *watch = &watchdog->watches[i];
		watch->waited_ns = watch->ran ? 0 : watch->waited_ns + watch->longest_ns;
		watch->stuck &= !watch->ran;
		if (!watch->counted && watch->work_ns < TELLING_WORK_NS)
			watch->work_ns += work_under(watchdog, snapshot, i);
		watch->longest_ns = 0;
		watch->ran = false;
	}
}

// Whether any running code makes this event count. Misses and the like may truly be 0.
static bool must_count(const struct perf_event_attr *attr)
{
	uint32_t event = attr->config; // the upper half names a hybrid CPU's PMU

	return attr->type == PERF_TYPE_HARDWARE &&
	       (event == PERF_COUNT_HW_CPU_CYCLES || event == PERF_COUNT_HW_INSTRUCTIONS ||
		event == PERF_COUNT_HW_REF_CPU_CYCLES ||
		event == PERF_COUNT_HW_STALLED_CYCLES_FRONTEND ||
		event == PERF_COUNT_HW_STALLED_CYCLES_BACKEND);
}

static bool is_mute(const struct watchdog *watchdog, unsigned counter)
{
	const struct watch *watch = &watchdog->watches[counter];

	return !watch->counted && watch->work_ns >= TELLING_WORK_NS &&
	       must_count(&watchdog->plan->counters[counter].attr);
}

static bool is_pmu_mute(const struct watchdog *watchdog)
{
	bool mute = false;

	for (unsigned i = 0; i < watchdog->count; i++) {
		if (watchdog->plan->schema->counters.items[i].hardware &&
		    watchdog->watches[i].counted)
			return false;
		mute |= is_mute(watchdog, i);
	}
	return mute;
}

static void label_mute(const struct watchdog *watchdog, struct snapshot *snapshot)
{
	bool all = is_pmu_mute(watchdog);

	if (all)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "hardware events open but count nothing; in a VM, the host "
				    "must pass its PMU through");
	for (unsigned i = 0; i < watchdog->count; i++) {
		const struct counter *counter = &watchdog->plan->schema->counters.items[i];
		if (all ? !counter->hardware : !is_mute(watchdog, i))
			continue;
		snapshot->counter_states[i].missing = REASON_NOT_COUNTED;
		if (!all)
			snapshot_add_notice(snapshot, NOTICE_COUNTING,
					    "%s opens but counts nothing on this PMU",
					    counter->event);
	}
}

static uint64_t patience_ns(const struct watchdog *watchdog)
{
	const struct planned_counter *counters = watchdog->plan->counters;
	unsigned groups = 0;

	for (unsigned i = 0; i < watchdog->count; i++)
		groups += i == 0 || counters[i].group != counters[i - 1].group;
	return PATIENCE_NS + groups * PATIENCE_PER_GROUP_NS;
}

// Splits the counter's group, or marks its members as stuck.
static bool relieve(struct watchdog *watchdog, const struct snapshot *snapshot, unsigned counter)
{
	bool split = plan_split_group(watchdog->plan, watchdog->plan->counters[counter].group);

	for (unsigned i = 0; i < watchdog->count; i++) {
		if (snapshot->counter_states[i].group == snapshot->counter_states[counter].group) {
			watchdog->watches[i].waited_ns = 0;
			watchdog->watches[i].stuck = !split;
		}
	}
	return split;
}

bool watchdog_review(struct watchdog *watchdog, struct snapshot *snapshot)
{
	uint64_t limit_ns = patience_ns(watchdog);
	bool split = false;

	end_interval(watchdog, snapshot);
	for (unsigned i = 0; i < watchdog->count; i++)
		snapshot->counter_states[i].group = watchdog->plan->counters[i].group;
	label_mute(watchdog, snapshot);
	for (unsigned i = 0; i < watchdog->count; i++) {
		struct watch *watch = &watchdog->watches[i];
		if (watch->waited_ns >= limit_ns && !watch->stuck)
			split |= relieve(watchdog, snapshot, i);
		if (watch->stuck)
			snapshot_add_notice(
				snapshot, NOTICE_COUNTING,
				"%s gets no counter: all are in use; see pmutop --check",
				watchdog->plan->schema->counters.items[i].event);
	}
	return split;
}
