#include "unsampled.h"

enum { LEAST_MISSED_PERCENT = 10 };

static bool is_clock(const struct probe_event *probe)
{
	const struct perf_event_attr *attr = &probe->event.attrs[0].attr;

	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static bool measures_time(const struct probe_event *probe)
{
	const struct perf_event_attr *attr = &probe->event.attrs[0].attr;

	// The upper half of the config picks a hybrid CPU's PMU.
	return is_clock(probe) || (attr->type == PERF_TYPE_HARDWARE &&
				   (uint32_t)attr->config == PERF_COUNT_HW_CPU_CYCLES);
}

// A record's CPU time in each mode. The kernel knows the sum exactly, and the split by its ticks.
struct split {
	double user, kernel;
};

static struct split split_time(const struct counts *counts)
{
	double user = (double)counts->builtin[BUILTIN_USER_NS];
	double kernel = (double)counts->builtin[BUILTIN_KERNEL_NS];
	double all = (double)counts->builtin[BUILTIN_CPU_NS];

	if (kernel == 0 || counts->absent & (1 << BUILTIN_USER_NS | 1 << BUILTIN_KERNEL_NS))
		return (struct split){ all, 0 };
	return (struct split){ all * user / (user + kernel), all * kernel / (user + kernel) };
}

// A clock on a task starts anew with it, so each task that ends takes up to a period with it. One
// that is briefer than that is never sampled.
static double missed_weight(const struct unsampled *unsampled, const struct probe_event *probe,
			    struct split time, double weight)
{
	const struct probes *probes = unsampled->probes;
	const struct perf_event_attr *attr = &probe->event.attrs[0].attr;

	if (probes->per_cpu || !is_clock(probe) || probes->setup.selection->cpus.count > 0)
		return 0;

	double due =
		(attr->exclude_user ? 0 : time.user) + (attr->exclude_kernel ? 0 : time.kernel);
	double most = 1e9 / probes->setup.frequency * (double)unsampled->exits;
	double missed = MIN(due - weight, most);
	return 100 * missed >= LEAST_MISSED_PERCENT * due ? missed : 0;
}

// `weight` is that of the record's user time. Without any, only a clock has a scale to go by.
static double kernel_weight(const struct probe_event *probe, struct split time, double weight)
{
	if (!probe->kernel_refused)
		return 0;
	if (weight > 0 && time.user > 0)
		return weight * time.kernel / time.user;
	return is_clock(probe) ? time.kernel : 0;
}

static void add_estimate(const struct unsampled *unsampled, struct snapshot *snapshot,
			 struct sample sample, enum standin standin, double weight)
{
	if (weight < 1)
		return;

	struct frame frame = library_standin(unsampled->library, standin);
	sample.weight = (uint64_t)weight;
	sample.frames = &frame;
	snapshot_add_sample(snapshot, &sample);
}

static void add_for_event(const struct unsampled *unsampled, struct snapshot *snapshot,
			  unsigned event)
{
	AUTO_FREE double *weights = xcalloc(snapshot->records.count + 1, sizeof *weights);
	const struct probe_event *probe = &unsampled->probes->setup.events[event];

	FOR_EACH (sample, &snapshot->samples)
		weights[sample->record] += sample->event == event ? (double)sample->weight : 0;
	for (uint32_t i = 0; i < snapshot->records.count; i++) {
		const struct record *record = &snapshot->records.items[i];
		int tid = record->tid ? record->tid : record->process->pid;
		bool sampled = unsampled->all_watched || weights[i] > 0 ||
			       probes_find_watch(unsampled->probes, tid);

		if (!sampled || process_is_standin(record->process))
			continue;

		struct sample sample = { i, snapshot->per_cpu ? record->cpu : -1, event,
					 .depth = 1 };
		struct split time = split_time(record->counts);
		double missed = missed_weight(unsampled, probe, time, weights[i]);

		add_estimate(unsampled, snapshot, sample, STANDIN_BRIEF_TASKS, missed);
		add_estimate(unsampled, snapshot, sample, STANDIN_UNSAMPLED_KERNEL,
			     kernel_weight(probe, time, weights[i] + missed));
	}
}

void unsampled_add(const struct unsampled *unsampled, struct snapshot *snapshot)
{
	const struct probes *probes = unsampled->probes;

	for (unsigned event = 0; event < probes->setup.event_count; event++) {
		const struct probe_event *probe = &probes->setup.events[event];

		if (probe->opened && measures_time(probe) &&
		    (probe->kernel_refused || !probes->per_cpu))
			add_for_event(unsampled, snapshot, event);
	}
}
