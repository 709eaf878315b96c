// The CPUs, as a table or a heat map, and what ran on the selected one.
#include "functions.h"
#include "heat_map.h"
#include "state.h"

enum { LEAST_PANE = 5, WIDTH_FOR_TWO_PANES = 72 };

struct cpus {
	struct view view;
	struct sheet sheet;
	struct order order;
	struct heat_map map;
	enum grouping by; // that the selection was made in
	bool as_map;
	bool chosen; // by the user; until then, the map is for CPUs that do not fit the table
};

static struct sheet *cpus_sheet(struct view *view)
{
	struct cpus *cpus = (struct cpus *)view;
	struct dashboard *dashboard = view->dashboard;

	if (cpus->by != dashboard->roll_up)
		sheet_rest_on_top(&cpus->sheet);
	cpus->by = dashboard->roll_up;
	cpus->sheet.order = &cpus->order;
	// The map keeps each CPU in its place, and shows the metric that a table would be sorted
	// by.
	cpus->order.reverse &= !cpus->as_map;
	sheet_update(&cpus->sheet, dashboard, NULL,
		     (struct query){ .by = cpus->by,
				     .selection = &dashboard->selection,
				     .sort = cpus->as_map ? "pid" : NULL });
	return &cpus->sheet;
}

static void show_as_map(struct cpus *cpus, bool as_map)
{
	if (cpus->as_map != as_map)
		dashboard_changed(cpus->view.dashboard);
	cpus->as_map = as_map;
}

// The sorted metric, or else the first that has a column; -1 if none has.
static int mapped_metric(const struct columns *columns)
{
	const struct metric *sorted = columns_sorted_metric(columns);

	if (sorted)
		return (int)(sorted - columns->schema->metrics.items);
	FOR_EACH (column, &columns->all)
		if (column->kind == COLUMN_METRIC)
			return (int)column->metrics[0];
	return -1;
}

// Without samples, all that is known of a task is the CPU that it last ran on.
static void draw_last_seen(struct area area, const struct table *table, const struct row *row)
{
	AUTO(snapshot) struct snapshot *there = snapshot_create(table->snapshot->schema);
	AUTO_FREE char *title = xasprintf("last ran on %s", row->name);
	struct error err;

	there->interval_ns = table->snapshot->interval_ns;
	FOR_EACH (record, &table->snapshot->records)
		if (!process_is_standin(record->process) &&
		    table_row_of(table, record, record->cpu) == row)
			counts_add(snapshot_add_record(there, record->process, record->id,
						       record->tid, record->name)
					   ->counts,
				   record->counts, there->schema);

	AUTO(table) struct table *processes = table_build(there, &(struct query){ 0 }, &err);

	rule_draw(area_take_top(&area, 1), title);
	for (size_t i = 0; i < processes->rows.count && area.height > 0; i++) {
		const struct row *process = processes->rows.items[i];
		struct value seconds = row_fact(processes, process, BUILTIN_CPU_NS);
		char label[128];

		if (!seconds.missing && there->interval_ns > 0)
			share_draw(area_take_top(&area, 1),
				   seconds.number * 1e11 / there->interval_ns, STYLE_STRONG,
				   row_label(processes, process, label, sizeof label), NULL);
	}
}

static void draw_pane(struct area area, struct sheet *sheet)
{
	const struct row *row = sheet_selected(sheet);

	if (area.height < 2)
		return;
	if (sheet->table->snapshot->sampling.event_count == 0) {
		draw_last_seen(area, sheet->table, row);
		return;
	}
	if (area.width >= WIDTH_FOR_TWO_PANES)
		functions_draw(area_take_right(&area, area.width * 3 / 5), sheet, row,
			       PROFILE_FUNCTION);
	functions_draw(area, sheet, row, PROFILE_PROCESS);
}

// NULL if the CPUs have their events.
static const char *why_uncounted(const struct snapshot *snapshot)
{
	enum reason missing =
		snapshot->cpus.count ? snapshot->cpus.items[0].counts->events_missing : REASON_NONE;

	if (missing == REASON_DENIED)
		return "Counting whole CPUs needs root or CAP_PERFMON.";
	if (missing == REASON_NOT_COUNTED && strcmp(snapshot->engine, "task") == 0)
		return "The task engine keeps the counters for tasks; --engine bpf counts CPUs too.";
	return NULL;
}

static void cpus_draw(struct view *view, struct area area)
{
	struct cpus *cpus = (struct cpus *)view;
	struct sheet *sheet = cpus_sheet(view);
	int pane = area.height >= 3 * LEAST_PANE ? LEAST_PANE : 0;
	int lines = 1 + (int)sheet->table->rows.count + columns_legends(&sheet->columns);
	int metric = mapped_metric(&sheet->columns);
	const char *excuse = why_uncounted(sheet->table->snapshot);

	if (sheet->table->rows.count == 0) {
		area = area_part(area, 1, 1, area.width - 2, area.height);
		paragraph_draw(&area, STYLE_DIM, "These intervals have no figures by CPU.");
		return;
	}
	if (excuse)
		paragraph_draw(&area, STYLE_DIM, excuse);
	if (!cpus->chosen || metric < 0)
		show_as_map(cpus, metric >= 0 && lines > area.height - pane);
	sheet = cpus_sheet(view);
	area.height -= pane;
	if (cpus->as_map)
		heat_map_draw(&cpus->map, &area, sheet, metric);
	else
		sheet_draw(sheet, area_take_top(&area, MAX(lines, 5)), true);
	area.height += pane;
	draw_pane(area, sheet);
}

// On the map, the keys that sort choose among the metrics alone.
static void move_metric(struct cpus *cpus, int step)
{
	const struct columns *columns = &cpus->sheet.columns;
	int count = (int)columns->schema->metrics.count, metric = mapped_metric(columns);

	if (metric < 0)
		return;
	for (int i = 0; i < count; i++) {
		metric = (metric + count + step) % count;
		if (!columns->schema->metrics.items[metric].hidden)
			break;
	}
	string_set(&cpus->order.sort, columns->schema->metrics.items[metric].name);
	dashboard_changed(cpus->view.dashboard);
}

static bool cpus_input(struct view *view, struct input input)
{
	struct cpus *cpus = (struct cpus *)view;
	struct sheet *sheet = cpus_sheet(view);

	if (!cpus->as_map)
		return sheet_input(sheet, input);
	if (input.key != '<' && input.key != '>' && input.key != ',' && input.key != '.')
		return heat_map_input(&cpus->map, sheet, input);
	move_metric(cpus, input.key == '<' || input.key == ',' ? -1 : 1);
	return true;
}

static void cpus_close(struct view *view)
{
	struct cpus *cpus = (struct cpus *)view;

	sheet_clear(&cpus->sheet);
	free(cpus->order.sort);
}

static void toggle_map(void *view)
{
	struct cpus *cpus = view;

	cpus->chosen = true;
	show_as_map(cpus, !cpus->as_map);
}

static void roll_up(void *view)
{
	menu_of_groupings(((struct view *)view)->dashboard);
}

static const struct binding cpus_keys[] = {
	{ { 'm' },
	  "Map",
	  "Show a heat map, whose metric < and > choose, or the table",
	  toggle_map },
	{ { 'g' }, "Group", "Roll up by core, socket or node", roll_up },
	{ { INPUT_ENTER }, "Symbols", "List all functions that ran there", symbols_show_row },
	{ { 0 } },
};

const struct view_ops cpus_view = {
	.name = "CPUs",
	.size = sizeof(struct cpus),
	.keys = cpus_keys,
	.draw = cpus_draw,
	.input = cpus_input,
	.close = cpus_close,
	.sheet = cpus_sheet,
};
