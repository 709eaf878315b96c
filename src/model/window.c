#include "window.h"

struct hit_list {
	struct hit *items;
	size_t count, capacity;
};

// The window's number for a snapshot's sampled event; -1 if it is no longer sampled.
static int event_in(const struct sampling *newest, const struct sampling *sampling, unsigned event)
{
	for (unsigned i = 0; event < sampling->event_count && i < newest->event_count; i++)
		if (strcmp(newest->events[i].name, sampling->events[event].name) == 0)
			return (int)i;
	return -1;
}

static void gather(const struct window *window, const struct snapshot *snapshot, double factor,
		   struct hit_list *hits)
{
	int events[MAX_SAMPLE_EVENTS];

	for (unsigned i = 0; i < MAX_SAMPLE_EVENTS; i++)
		events[i] = event_in(&window->snapshots.items[0]->sampling, &snapshot->sampling, i);
	FOR_EACH (sample, &snapshot->samples) {
		const struct record *record = &snapshot->records.items[sample->record];
		const struct row *row = table_row_of(window->table, record, sample->cpu);

		if (row && events[sample->event] >= 0)
			*ARRAY_ADD(hits) = (struct hit){ sample, record->process,
							 factor * (double)sample->weight,
							 events[sample->event], row_index(row) };
	}
}

// A counting sort.
static void sort_by_row(struct window *window, const struct hit_list *hits)
{
	size_t rows = window->table->rows.count;
	size_t *starts = xcalloc(rows + 2, sizeof *starts);

	window->hits = xcalloc(hits->count, sizeof *window->hits);
	FOR_EACH (hit, hits)
		starts[hit->row + 2]++;
	for (size_t row = 0; row < rows; row++)
		starts[row + 2] += starts[row + 1];
	FOR_EACH (hit, hits)
		window->hits[starts[hit->row + 1]++] = *hit;
	window->row_starts = starts;
}

struct window *window_create(const struct table *table, const struct snapshot *const *snapshots,
			     size_t count, double decay, bool wait)
{
	struct window *window = NEW(struct window);
	struct hit_list hits = { 0 };
	double factor = 1;

	window->table = table;
	window->wait = wait;
	for (size_t i = 0; i < count; i++) {
		*ARRAY_ADD(&window->snapshots) = snapshot_share(snapshots[i]);
		gather(window, snapshots[i], factor, &hits);
		if (snapshots[i]->sampling.event_count > 0)
			window->seconds += (double)snapshots[i]->interval_ns / 1e9;
		factor *= decay;
	}
	sort_by_row(window, &hits);
	free(hits.items);
	return window;
}

void window_destroy(struct window *window)
{
	if (!window)
		return;
	FOR_EACH (snapshot, &window->snapshots)
		snapshot_release(*snapshot);
	free(window->snapshots.items);
	free(window->hits);
	free(window->row_starts);
	free(window);
}

struct hits window_hits(const struct window *window, const struct row *row)
{
	size_t first = row ? row_index(row) : 0;
	size_t end = row ? first + 1 : window->table->rows.count;

	return (struct hits){ window->hits + window->row_starts[first],
			      window->row_starts[end] - window->row_starts[first] };
}

// A sample is shown in several refreshes, and in several places in each.
const struct function *window_function(const struct window *window, const struct sample *sample,
				       unsigned frame)
{
	if (frame == 0 && sample->function)
		return sample->function;

	struct module *module = sample->frames[frame].module;
	const struct function *function =
		module->ops->find(module, sample->frames[frame].offset, window->wait);

	if (frame == 0 && function && !function->standin)
		((struct sample *)sample)->function = function;
	return function;
}

int compare_code(const struct module *module_a, const struct function *a,
		 const struct module *module_b, const struct function *b)
{
	int order = strcmp(a ? a->full_name : "", b ? b->full_name : "");

	if (order == 0)
		order = strcmp(module_a ? module_a->path : "", module_b ? module_b->path : "");
	if (order == 0 && a && b)
		order = (a->start > b->start) - (a->start < b->start);
	return order;
}
