// One process: every metric with its history, totals since attach, its threads and its functions.
#include "base/text.h"
#include "cells.h"
#include "charts.h"
#include "functions.h"
#include "state.h"
#include "strip.h"

// A process that the source has been asked to list may miss the interval that was under way.
enum { MISSES_UNTIL_GONE = 2 };

struct attached {
	struct view view;
	int pid;
	struct process *process; // NULL until a snapshot has told who the pid is
	unsigned misses;	 // intervals in a row without it
	struct snapshot *last;	 // the newest that has it
	struct feed ending;	 // once it has gone: history as it was then
	struct selection cpus;	 // the part of the user's selection that still applies
	struct order order;
	struct sheet whole, threads;
	struct table *total;
	struct trend trend;
	bool in_threads, only_charts;
};

const struct process *find_process(const struct snapshot *snapshot, uint64_t id)
{
	const struct process *found = NULL;

	FOR_EACH (record, &snapshot->records)
		if (record->process->id == id && (!found || record->process->exited))
			found = record->process;
	return found;
}

// A thread's id leads to its process. A pid may have been used twice in one interval.
static const struct process *find_pid(const struct snapshot *snapshot, int pid)
{
	const struct process *found = NULL;

	FOR_EACH (record, &snapshot->records)
		if ((record->process->pid == pid || record->tid == pid) &&
		    (!found || found->exited))
			found = record->process;
	return found;
}

static bool has_gone(const struct attached *attached)
{
	return attached->ending.history != NULL;
}

static void note_process(struct attached *attached, const struct process *process,
			 const struct snapshot *snapshot)
{
	struct process *old = attached->process;

	attached->process = process_share(process);
	attached->view.dashboard->attached_pid = attached->pid = process->pid;
	attached->misses = 0;
	snapshot_release(attached->last);
	attached->last = snapshot_share(snapshot);
	if (!old)
		feed_attach(&attached->view.dashboard->feed, process->id);
	process_release(old);
}

static void note_end(struct attached *attached)
{
	struct dashboard *dashboard = attached->view.dashboard;

	feed_copy_history(&attached->ending, &dashboard->feed);
	dashboard->feed.attached_ended = true;
	dashboard->attached_pid = 0; // the pid may be another's next
	dashboard_changed(dashboard);
}

static void attached_follow(struct view *view, const struct snapshot *snapshot)
{
	struct attached *attached = (struct attached *)view;

	// A replay that has jumped may be back in the process's life.
	if (has_gone(attached) && !view->dashboard->feed.attached_ended) {
		feed_clear(&attached->ending);
		attached->ending = (struct feed){ 0 };
	}
	if (has_gone(attached))
		return;

	const struct process *process = attached->process
						? find_process(snapshot, attached->process->id)
						: find_pid(snapshot, attached->pid);

	if (process)
		note_process(attached, process, snapshot);
	else
		attached->misses++;
	// A recording lists only what ran, so there absence is idleness.
	if (process ? process->exited
		    : attached->process && !view->dashboard->replay &&
			      attached->misses >= MISSES_UNTIL_GONE)
		note_end(attached);
}

static struct attached *open_attached(struct dashboard *dashboard, int pid)
{
	view_switch(dashboard, TAB_PROCESSES);
	tab_reset(dashboard, TAB_PROCESSES);

	struct attached *attached = view_push(dashboard, &attached_view);

	dashboard->attached_pid = attached->pid = pid;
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

	note_process(attached, held, view_snapshot(dashboard, 0));
	if (held->exited)
		note_end(attached);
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
			       .only_process =
				       attached->process ? attached->process->id : UINT64_MAX,
			       .keep = attached->process,
			       .idle = true };
}

// A pause can step back to before the end.
static bool shows_last_figures(const struct attached *attached)
{
	return has_gone(attached) &&
	       feed_serial(&attached->view.dashboard->feed) >= feed_serial(&attached->ending);
}

static void update(struct attached *attached)
{
	struct dashboard *dashboard = attached->view.dashboard;
	const struct snapshot *snapshot = shows_last_figures(attached) ? attached->last : NULL;
	struct query whole = query_of(attached, BY_PROCESS);
	struct error err;

	if (attached->whole.version == dashboard->version)
		return;
	attached->whole.total = attached->threads.total =
		attached->process ? TOTAL_OF_ATTACHED : TOTAL_OF_ALL;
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
	const struct process *process = attached->process;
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
			strip_add(&strip, 0, STYLE_TEXT, "%s %s", value_format(count, 0, 5, text),
				  key);
	}
	strip_draw(&strip, line);
}

static void draw_search(const struct attached *attached, struct area area)
{
	area_take_top(&area, 1);
	if (attached->misses < MISSES_UNTIL_GONE)
		area_line(&area, STYLE_DIM, " Looking for pid %d…", attached->pid);
	else if (attached->view.dashboard->replay)
		area_line(&area, STYLE_WARNING, " Pid %d has not run in these intervals.",
			  attached->pid);
	else
		area_line(&area, STYLE_WARNING, " There is no process %d among those counted (%s).",
			  attached->pid, view_snapshot(attached->view.dashboard, 0)->scope);
}

static void draw_charts(struct attached *attached, struct area *area, int most_height)
{
	struct query query = query_of(attached, BY_PROCESS);
	struct charts charts = { &attached->whole, attached->total, &attached->trend,
				 shows_last_figures(attached) ? &attached->ending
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

	feed_attach(&view->dashboard->feed, 0);
	view->dashboard->attached_pid = 0;
	sheet_clear(&attached->whole);
	sheet_clear(&attached->threads);
	table_destroy(attached->total);
	trend_clear(&attached->trend);
	feed_clear(&attached->ending);
	snapshot_release(attached->last);
	process_release(attached->process);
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
