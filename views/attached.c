// One process: every metric with its history, totals since attach, its threads and its functions.
#include "base/text.h"
#include "cells.h"
#include "charts.h"
#include "functions.h"
#include "state.h"
#include "strip.h"
#include "watch.h"

struct attached {
	struct view view;
	struct watch watch;
	struct selection cpus; // the part of the user's selection that still applies
	struct order order;
	struct sheet whole, threads;
	struct table *total;
	struct trend trend;
	bool in_threads, only_charts;
};

// Once the process has gone, its pid may be another's.
static void ask_for_process(struct attached *attached)
{
	struct dashboard *dashboard = attached->view.dashboard;

	dashboard->attached_pid = watch_has_ended(&attached->watch) ? 0 : attached->watch.pid;
	dashboard_changed(dashboard);
}

static void attached_follow(struct view *view, const struct snapshot *snapshot)
{
	struct attached *attached = (struct attached *)view;

	watch_follow(&attached->watch, &view->dashboard->feed, snapshot, !view->dashboard->replay);
	ask_for_process(attached);
}

static struct attached *open_attached(struct dashboard *dashboard, int pid)
{
	view_switch(dashboard, TAB_PROCESSES);
	tab_reset(dashboard, TAB_PROCESSES);

	struct attached *attached = view_push(dashboard, &attached_view);

	dashboard->attached_pid = attached->watch.pid = pid;
	attached->cpus.cpus = dashboard->selection.cpus;
	attached->order.reverse = dashboard->order.reverse;
	string_set(&attached->order.sort, dashboard->order.sort);
	attached->whole.order = attached->threads.order = &attached->order;
	attached->threads.own_threads = true;
	return attached;
}

void attach_process(struct dashboard *dashboard, const struct process *process)
{
	AUTO(process) struct process *held = process_share(process); // its view may be closed
	struct attached *attached = open_attached(dashboard, held->pid);

	// Among chosen tasks, a tree also shows ancestors that are not counted.
	if (view_snapshot(dashboard, 0)->partial &&
	    !find_process(view_snapshot(dashboard, 0), held->id))
		return;
	watch_start(&attached->watch, &dashboard->feed, held);
	ask_for_process(attached);
}

void attach_pid(struct dashboard *dashboard, int pid)
{
	const struct process *process = find_pid(view_snapshot(dashboard, 0), pid);

	if (process)
		attach_process(dashboard, process);
	else
		open_attached(dashboard, pid);
}

static struct query query_of(const struct attached *attached, enum grouping by)
{
	return (struct query){ .by = by,
			       .selection = &attached->cpus,
			       .only_process = attached->watch.process ? attached->watch.process->id
								       : UINT64_MAX,
			       .keep = attached->watch.process,
			       .idle = true };
}

static bool shows_last_figures(const struct attached *attached)
{
	return watch_is_over_in(&attached->watch, &attached->view.dashboard->feed);
}

static void update(struct attached *attached)
{
	struct dashboard *dashboard = attached->view.dashboard;
	const struct snapshot *snapshot =
		shows_last_figures(attached) ? attached->watch.last : NULL;
	struct query whole = query_of(attached, BY_PROCESS);
	struct error err;

	if (attached->whole.version == dashboard->version)
		return;
	attached->whole.total = attached->threads.total =
		attached->watch.process ? TOTAL_OF_ATTACHED : TOTAL_OF_ALL;
	sheet_update(&attached->whole, dashboard, snapshot, whole);
	sheet_update(&attached->threads, dashboard, snapshot, query_of(attached, BY_THREAD));
	attached->in_threads &= attached->threads.table->rows.count > 0;
	whole.totals = true;
	table_destroy(attached->total);
	attached->total =
		table_build(feed_total(&dashboard->feed, attached->whole.total), &whole, &err);
}

static struct sheet *attached_sheet(struct view *view)
{
	struct attached *attached = (struct attached *)view;

	update(attached);
	return attached->in_threads ? &attached->threads : &attached->whole;
}

static void draw_identity(const struct attached *attached, struct area line)
{
	const struct process *process = attached->watch.process;
	const struct row *row = sheet_selected(&attached->whole);
	const struct hint *hint = row_hint(attached->whole.table, row);
	struct strip strip = { 0 };
	char label[96];

	strip_add(&strip, 5, STYLE_TITLE, " %s %d", process->command, process->pid);
	if (shows_last_figures(attached))
		strip_add(&strip, 4, STYLE_ALARM, "has exited: these are its last figures");
	strip_add(&strip, 2, STYLE_TEXT, "%s", process->user);
	if (row->tasks > 0)
		strip_add(&strip, 2, STYLE_TEXT, "%u thread%s", row->tasks,
			  row->tasks == 1 ? "" : "s");
	if (hint)
		strip_add(&strip, 3, STYLE_HINT, "hint: %s", hint->name);
	if (process->cgroup[0] && process->cgroup[1])
		strip_add(&strip, 1, STYLE_TEXT, "%s",
			  cgroup_label(process->cgroup, label, sizeof label));
	strip_draw(&strip, area_take_left(&line, strip_width(&strip)));
	if (line.width > 12)
		area_line(&line, STYLE_DIM, "  %s", process->command_line);
}

static void draw_totals(const struct table *total, struct area line)
{
	const struct schema *schema = total->snapshot->schema;
	const struct row *row = total->rows.items[0];
	struct value cpu = row_fact(total, row, BUILTIN_CPU_NS);
	struct strip strip = { 0 };
	char text[VALUE_TEXT_SIZE];

	strip_add(&strip, 2, STYLE_DIM,
		  " since attach, %s:", duration_format(total->snapshot->interval_ns / 1e9, text));
	if (!cpu.missing)
		strip_add(&strip, 1, STYLE_TEXT, "%s CPU", duration_format(cpu.number, text));
	for (size_t i = 0; i < schema->terms.count; i++) {
		const char *key = schema->terms.items[i].key;
		struct value count = key ? row_term(total, row, i) : value_missing(REASON_IDLE);

		if (!count.missing)
			strip_add(&strip, 0, STYLE_TEXT, "%s%s %s", rough_mark(count),
				  value_format(count, 0, 5, text), key);
	}
	strip_draw(&strip, line);
}

static void draw_search(const struct attached *attached, struct area area)
{
	area_take_top(&area, 1);
	if (!watch_is_missing(&attached->watch))
		area_line(&area, STYLE_DIM, " Looking for pid %d…", attached->watch.pid);
	else if (attached->view.dashboard->replay)
		area_line(&area, STYLE_WARNING, " Pid %d has not run in these intervals.",
			  attached->watch.pid);
	else
		area_line(&area, STYLE_WARNING, " There is no process %d among those counted (%s).",
			  attached->watch.pid, view_snapshot(attached->view.dashboard, 0)->scope);
}

static void draw_charts(struct attached *attached, struct area *area, int most_height)
{
	struct query query = query_of(attached, BY_PROCESS);
	struct charts charts = { &attached->whole, attached->total, &attached->trend,
				 shows_last_figures(attached) ? &attached->watch.ending
							      : &attached->view.dashboard->feed,
				 &query };
	int height = charts_height(attached->whole.table->snapshot->schema,
				   area_part(*area, 0, 0, area->width, most_height));

	charts_draw(&charts, area_take_top(area, height));
}

// Lines that a short list of threads does not need go to the charts, and then to the functions.
static void attached_draw(struct view *view, struct area area)
{
	struct attached *attached = (struct attached *)view;
	struct sheet *focus = attached_sheet(view);

	if (!sheet_selected(&attached->whole) || attached->total->rows.count == 0) {
		draw_search(attached, area);
		return;
	}
	draw_identity(attached, area_take_top(&area, 1));
	draw_totals(attached->total, area_take_top(&area, 1));
	if (attached->only_charts) {
		draw_charts(attached, &area, area.height);
		return;
	}

	int functions = functions_height(view->dashboard, area.height);
	int wanted = 1 + (int)MIN(attached->threads.table->rows.count, (size_t)area.height) +
		     columns_legends(&attached->threads.columns);

	draw_charts(attached, &area, area.height - functions - MIN(wanted, area.height / 3));
	if (functions > 0)
		functions = MAX(functions, area.height - wanted);
	functions_draw(area_take_bottom(&area, functions), focus, sheet_selected(focus),
		       PROFILE_FUNCTION);
	sheet_draw(&attached->threads, area, attached->in_threads);
}

// Above the first thread lies the whole process.
static bool attached_input(struct view *view, struct input input)
{
	struct attached *attached = (struct attached *)view;
	struct sheet *threads = &attached->threads;
	bool up = input.key == INPUT_UP || input.key == INPUT_WHEEL_UP;

	update(attached);
	if (attached->only_charts || threads->table->rows.count == 0)
		return false;
	if (input.key == INPUT_HOME || (up && threads->list.selected == 0)) {
		sheet_rest_on_top(threads);
		attached->in_threads = false;
	} else if (!attached->in_threads && input.key == INPUT_DOWN) {
		sheet_select(threads, 0);
		attached->in_threads = true;
	} else if (sheet_input(threads, input)) {
		attached->in_threads = threads->following;
	} else {
		return keys_dispatch(sheet_keys, input.key, threads);
	}
	return true;
}

static void attached_close(struct view *view)
{
	struct attached *attached = (struct attached *)view;

	watch_clear(&attached->watch, &view->dashboard->feed);
	view->dashboard->attached_pid = 0;
	sheet_clear(&attached->whole);
	sheet_clear(&attached->threads);
	table_destroy(attached->total);
	trend_clear(&attached->trend);
	free(attached->order.sort);
}

static void toggle_charts(void *view)
{
	struct attached *attached = view;

	attached->only_charts = !attached->only_charts;
	attached->in_threads = false;
}

static const struct binding attached_keys[] = {
	{ { INPUT_DOWN }, "Threads", "Select a thread; above the first is the whole process" },
	{ { INPUT_ENTER },
	  "Symbols",
	  "List all functions of the process or thread",
	  symbols_show_row },
	{ { 'm' }, "Charts", "Give the charts the whole screen", toggle_charts },
	{ { 0 } },
};

const struct view_ops attached_view = {
	.name = "Attached",
	.size = sizeof(struct attached),
	.keys = attached_keys,
	.draw = attached_draw,
	.input = attached_input,
	.close = attached_close,
	.follow = attached_follow,
	.sheet = attached_sheet,
};
