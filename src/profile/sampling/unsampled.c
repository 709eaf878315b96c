#include "unsampled.h"

static bool is_clock(const struct probe_event *probe)
{
	const struct perf_event_attr *attr = &probe->event.attrs[0].attr;

	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

bool probe_measures_time(const struct probe_event *probe)
{
	const struct perf_event_attr *attr = &probe->event.attrs[0].attr;

	// The upper half of the config picks a hybrid CPU's PMU.
	return is_clock(probe) || (attr->type == PERF_TYPE_HARDWARE &&
				   (uint32_t)attr->config == PERF_COUNT_HW_CPU_CYCLES);
}

// `user_weight` is that of the record's samples. Without any, only a clock has a scale to go by.
static double kernel_weight(const struct counts *counts, uint64_t user_weight, bool by_clock)
{
	double user = (double)counts->builtin[BUILTIN_USER_NS];
	double kernel = (double)counts->builtin[BUILTIN_KERNEL_NS];

	if (kernel == 0 || counts->absent & (1 << BUILTIN_USER_NS | 1 << BUILTIN_KERNEL_NS))
		return 0;
	if (user_weight > 0 && user > 0)
		return (double)user_weight * kernel / user;
	return by_clock ? (double)counts->builtin[BUILTIN_CPU_NS] * kernel / (user + kernel) : 0;
}

void unsampled_add_kernel(struct snapshot *snapshot, const struct probes *probes, unsigned event,
			  struct frame kernel, bool all_sampled)
{
	AUTO_FREE uint64_t *weights = xcalloc(snapshot->records.count + 1, sizeof *weights);
	bool clock = is_clock(&probes->setup.events[event]);

	FOR_EACH (sample, &snapshot->samples)
		weights[sample->record] += sample->event == event ? sample->weight : 0;
	for (uint32_t i = 0; i < snapshot->records.count; i++) {
		const struct record *record = &snapshot->records.items[i];
		int tid = record->tid ? record->tid : record->process->pid;
		bool sampled = all_sampled || weights[i] > 0 || probes_find_watch(probes, tid);
		struct sample sample = {
			i,
			snapshot->per_cpu ? record->cpu : -1,
			event,
			.depth = 1,
			.weight = (uint64_t)kernel_weight(record->counts, weights[i], clock),
			.frames = &kernel,
		};

		if (sampled && sample.weight > 0 && !process_is_standin(record->process))
			snapshot_add_sample(snapshot, &sample);
	}
}
