#include "state.h"
#include "watch.h"

#include <math.h>

enum { RECENT_SNAPSHOTS = 24 };
static const double recent_seconds = 3.5, half_life_seconds = 1;

static void drop_tables(struct sheet *sheet)
{
	for (int span = 0; span < SPAN_COUNT; span++)
		window_destroy(TAKE(sheet->windows[span]));
	table_destroy(TAKE(sheet->table));
	table_destroy(TAKE(sheet->base));
	table_destroy(TAKE(sheet->idle_base));
}

void sheet_clear(struct sheet *sheet)
{
	drop_tables(sheet);
	process_release(sheet->selected_process);
	columns_clear(&sheet->columns);
}

// An order or a condition may name a metric that this interval's set lacks. Each stays chosen, for
// when that set returns.
static struct table *build_what_fits(const struct snapshot *snapshot, struct query *query)
{
	struct error err;
	struct table *table = table_build(snapshot, query, &err);

	if (!table && query->where && !where_fits(query->where, snapshot->schema, &err)) {
		query->where = NULL;
		table = table_build(snapshot, query, &err);
	}
	if (!table) {
		query->sort = NULL;
		query->reverse = false;
		table = table_build(snapshot, query, &err);
	}
	return table;
}

static void build_baseline(struct sheet *sheet, const struct snapshot *baseline, struct query query)
{
	AUTO(process)
	struct process *nobody = process_create(&(struct process){ .id = UINT64_MAX });
	struct error err;

	query.sort = query.where = NULL;
	query.keep = NULL;
	query.keep_row = 0;
	query.idle = true;
	sheet->base = table_build(baseline, &query, &err);
	sheet->idle_base = table_build(
		baseline, &(struct query){ .only_process = nobody->id, .keep = nobody }, &err);
}

// A row that stands for unknown tasks has no functions to show, and cannot be attached to.
static size_t top_task(const struct table *table)
{
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct process *process = table->rows.items[i]->process;

		if (!process || !process_is_standin(process))
			return i;
	}
	return 0;
}

static void find_selection(struct sheet *sheet)
{
	const struct table *table = sheet->table;
	const struct row *row = sheet->following ? table_find(table, sheet->selected_id) : NULL;

	// While the chosen row is away, the cursor waits on its line.
	if (row)
		sheet->list.selected = row_index(row);
	else if (sheet->following && table->rows.count > 0)
		sheet->list.selected = MIN(sheet->list.selected, table->rows.count - 1);
	else if (!sheet->following)
		sheet_rest_on_top(sheet);
}

static struct recent recent_of(const struct feed *feed,
			       const struct snapshot *snapshots[RECENT_SNAPSHOTS])
{
	double seconds = 0;
	size_t count = 0;

	while (count < RECENT_SNAPSHOTS && seconds < recent_seconds && feed_at(feed, count)) {
		snapshots[count] = feed_at(feed, count);
		seconds += snapshots[count++]->interval_ns / 1e9;
	}
	return (struct recent){ snapshots, count, pow(0.5, seconds / count / half_life_seconds) };
}

void sheet_update(struct sheet *sheet, struct dashboard *dashboard, const struct snapshot *snapshot,
		  struct query query)
{
	const struct feed *feed = &dashboard->feed;
	const struct snapshot *snapshots[RECENT_SNAPSHOTS];

	if (sheet->version == dashboard->version)
		return;
	sheet->dashboard = dashboard;
	sheet->version = dashboard->version;
	sheet->totals = query.totals = dashboard->totals;
	if (sheet->totals)
		snapshot = feed_total(feed, sheet->total);
	if (sheet->order) {
		query.sort = query.sort ? query.sort : sheet->order->sort;
		query.reverse = sheet->order->reverse;
	}
	snapshots[0] = snapshot ? feed_total(feed, sheet->total) : NULL;
	query.recent = snapshot ? (struct recent){ snapshots, 1, 1 } : recent_of(feed, snapshots);
	if (!query.keep)
		query.keep = sheet->selected_process;
	query.keep_row = sheet->following ? sheet->selected_id : 0;
	drop_tables(sheet);
	sheet->table = build_what_fits(snapshot ? snapshot : feed_at(feed, 0), &query);
	sheet->sorted = sheet->order && sheet->order->sort && query.sort;
	if (feed->baseline && !sheet->totals && sheet->order)
		build_baseline(sheet, feed->baseline, query);
	find_selection(sheet);
	if (sheet->order)
		columns_update(&sheet->columns, sheet);
}

// A live source lists the process that it was told is selected, so then absence is its end.
static bool has_vanished(struct sheet *sheet, const struct process *process)
{
	const struct dashboard *dashboard = sheet->dashboard;

	return !dashboard->replay && dashboard->granted.selected_pid == process->pid &&
	       ++sheet->misses >= MISSES_UNTIL_MISSING;
}

void sheet_follow(struct sheet *sheet, const struct snapshot *snapshot)
{
	if (!sheet->table || sheet->table->by != BY_PROCESS)
		return;

	AUTO(process) struct process *kept = TAKE(sheet->selected_process);

	if (!kept || kept->exited)
		return;

	const struct process *now = find_process(snapshot, kept->id);

	if (now) {
		sheet->selected_process = process_share(now);
		sheet->misses = 0;
	} else if (!has_vanished(sheet, kept)) {
		sheet->selected_process = TAKE(kept);
	}
}

static struct window *recent_window(const struct sheet *sheet)
{
	const struct snapshot *snapshots[RECENT_SNAPSHOTS];
	struct recent recent = recent_of(&sheet->dashboard->feed, snapshots);

	return window_create(sheet->table, snapshots, recent.count, recent.decay, false);
}

const struct window *sheet_window(struct sheet *sheet, enum span span)
{
	const struct feed *feed = &sheet->dashboard->feed;

	// Totals, and the last figures of a process that has gone, have no recent samples.
	if (sheet->table->snapshot != feed_at(feed, 0))
		span = SPAN_TOTAL;
	if (!sheet->windows[span] && span == SPAN_RECENT)
		sheet->windows[span] = recent_window(sheet);
	if (!sheet->windows[span]) {
		const struct snapshot *total = feed_total(feed, sheet->total);

		sheet->windows[span] = window_create(sheet->table, &total, 1, 1, false);
	}
	return sheet->windows[span];
}

unsigned sheet_sample_event(const struct sheet *sheet)
{
	const struct sampling *sampling = &sheet->table->snapshot->sampling;
	const struct metric *metric = columns_sorted_metric(&sheet->columns);

	for (unsigned i = 0; metric && metric->sample_event && i < sampling->event_count; i++)
		if (strcasecmp(sampling->events[i].name, metric->sample_event) == 0)
			return i;
	return 0;
}

const struct row *sheet_selected(const struct sheet *sheet)
{
	const struct table *table = sheet->table;

	return sheet->list.selected < table->rows.count ? table->rows.items[sheet->list.selected]
							: NULL;
}

void sheet_select(struct sheet *sheet, size_t index)
{
	const struct row *row = sheet->table->rows.items[index];
	enum grouping by = sheet->table->by;
	bool kept = by <= BY_CGROUP && by != BY_THREAD && !row->folded;
	struct process *process = kept ? process_share(row->process) : NULL;

	process_release(sheet->selected_process);
	sheet->selected_process = process;
	sheet->selected_id = row->id;
	sheet->following = true;
	sheet->misses = 0;
	sheet->list.selected = index;
}

void sheet_rest_on_top(struct sheet *sheet)
{
	process_release(TAKE(sheet->selected_process));
	sheet->following = false;
	sheet->list.selected = sheet->table ? top_task(sheet->table) : 0;
	sheet->list.top = 0;
}
