// Keeps a sum within its bounds, and apart from those who share its snapshot.
#include "model/total.h"

#include "total_sum.h"

struct total {
	struct sum sum;
	size_t most_records, most_samples;
	uint64_t only_process;
	struct module *other; // where the samples of merged stacks go
};

struct total *total_create(size_t most_records, size_t most_samples, uint64_t only_process)
{
	struct total *total = NEW(struct total);

	*total = (struct total){ .most_records = most_records,
				 .most_samples = most_samples,
				 .only_process = only_process,
				 .other = named_module_create("[other]", "[other]", false) };
	named_module_offset(total->other, "[rare functions]", NULL, 0);
	return total;
}

void total_destroy(struct total *total)
{
	if (!total)
		return;
	sum_clear(&total->sum);
	module_release(total->other);
	free(total);
}

static void rebuild(struct total *total, const struct merging *merging)
{
	struct sum old = total->sum;

	total->sum = sum_create(old.snapshot);
	sum_add(&total->sum, old.snapshot, merging);
	sum_clear(&old);
}

static bool same_sampling(const struct sampling *a, const struct sampling *b)
{
	for (unsigned i = 0; i < a->event_count; i++)
		if (strcmp(a->events[i].name, b->events[i].name) != 0)
			return false;
	return a->event_count == b->event_count;
}

static int compare_counts(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t median_count(const struct snapshot *snapshot)
{
	AUTO_FREE uint64_t *counts = xcalloc(snapshot->samples.count, sizeof *counts);

	for (size_t i = 0; i < snapshot->samples.count; i++)
		counts[i] = snapshot->samples.items[i].count;
	qsort(counts, snapshot->samples.count, sizeof *counts, compare_counts);
	return counts[snapshot->samples.count / 2];
}

// What cannot be merged, such as live threads, raises the limit, or each addition would rebuild.
static void compact(struct total *total)
{
	const struct snapshot *sum = total->sum.snapshot;
	struct merging merging = { .fold_exited = sum->records.count > total->most_records,
				   .other = total->other };

	if (sum->samples.count > total->most_samples)
		merging.least_count = median_count(sum) + 1;
	if (!merging.fold_exited && !merging.least_count)
		return;
	rebuild(total, &merging);
	sum = total->sum.snapshot;
	if (merging.fold_exited)
		total->most_records = MAX(total->most_records, 2 * sum->records.count);
	if (merging.least_count)
		total->most_samples = MAX(total->most_samples, sum->samples.count * 3 / 2);
}

void total_add(struct total *total, const struct snapshot *snapshot)
{
	const struct snapshot *sum = total->sum.snapshot;

	if (!sum || sum->schema != snapshot->schema) {
		sum_clear(&total->sum);
		total->sum = sum_create(snapshot);
	} else if (!same_sampling(&sum->sampling, &snapshot->sampling)) {
		rebuild(total, &(struct merging){ .drop_samples = true });
	} else if (sum->references > 1) {
		rebuild(total, &(struct merging){ 0 });
	}
	sum_add(&total->sum, snapshot, &(struct merging){ total->only_process });
	compact(total);
}

const struct snapshot *total_snapshot(const struct total *total)
{
	return total->sum.snapshot;
}
