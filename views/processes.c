// The first tab: who is hot, why, and in which function.
#include "functions.h"
#include "state.h"

enum { OUTPUT_LINES = 4, HEIGHT_FOR_OUTPUT = 14 };

struct processes {
	struct view view;
	struct sheet sheet;
	enum grouping by; // that the selection was made in
};

static struct sheet *processes_sheet(struct view *view)
{
	struct processes *processes = (struct processes *)view;
	struct dashboard *dashboard = view->dashboard;
	const struct preferences *preferences = &dashboard->preferences;

	if (processes->by != preferences->by)
		sheet_rest_on_top(&processes->sheet);
	processes->by = preferences->by;
	processes->sheet.order = &dashboard->order;
	sheet_update(&processes->sheet, dashboard, NULL,
		     (struct query){ .by = preferences->by,
				     .selection = &dashboard->selection,
				     .filter = dashboard->filter,
				     .where = dashboard->where,
				     .command_lines = preferences->command_lines,
				     .idle = preferences->idle || dashboard->filter,
				     // A command's last threads are what was measured.
				     .fold_exited =
					     !(dashboard->command && preferences->by == BY_THREAD),
				     .tree = preferences->tree });
	return &processes->sheet;
}

static void draw_emptiness(const struct dashboard *dashboard, struct area area)
{
	bool narrowed = dashboard->filter || dashboard->where || dashboard->user;

	area_take_top(&area, 1);
	area_line(&area, STYLE_DIM,
		  narrowed ? " Nothing matches. Esc clears the filters."
			   : " Nothing ran in this interval. Press i to list idle tasks.");
}

static void processes_draw(struct view *view, struct area area)
{
	struct dashboard *dashboard = view->dashboard;
	struct sheet *sheet = processes_sheet(view);

	if (transcript_count(&dashboard->transcript) > 0 && area.height >= HEIGHT_FOR_OUTPUT)
		output_pane_draw(dashboard,
				 area_take_bottom(&area, MAX(OUTPUT_LINES, area.height / 5)));

	struct area pane = area_take_bottom(&area, functions_height(dashboard, area.height));

	sheet_draw(sheet, area, true);
	if (sheet->table->rows.count == 0)
		draw_emptiness(dashboard, area);
	functions_draw(pane, sheet, sheet_selected(sheet), PROFILE_FUNCTION);
}

static bool processes_input(struct view *view, struct input input)
{
	return sheet_input(processes_sheet(view), input);
}

static void processes_follow(struct view *view, const struct snapshot *snapshot)
{
	sheet_follow(&((struct processes *)view)->sheet, snapshot);
}

static void processes_close(struct view *view)
{
	sheet_clear(&((struct processes *)view)->sheet);
}

static struct dashboard *dashboard_of(void *view)
{
	return ((struct view *)view)->dashboard;
}

// A row of many processes opens into them; failing that, into its functions.
static void open_row(void *view)
{
	struct dashboard *dashboard = dashboard_of(view);
	const struct process *process = focus_process(dashboard);
	const struct row *row = sheet_selected(processes_sheet(view));
	enum grouping by = dashboard->preferences.by;

	if (process) {
		attach_process(dashboard, process);
	} else if (row && by >= BY_COMMAND && by <= BY_CGROUP &&
		   !process_is_standin(row->process)) {
		string_set(&dashboard->filter, by == BY_COMMAND ? row->name : NULL);
		scope_set(dashboard, by == BY_USER ? row->name : dashboard->user,
			  by == BY_CGROUP ? row->name : dashboard->cgroup);
		group_by(dashboard, BY_PROCESS);
	} else if (row) {
		symbols_show_row(view);
	}
}

static void filter(void *view)
{
	prompt_filter(dashboard_of(view));
}

static void where(void *view)
{
	prompt_where(dashboard_of(view));
}

static void user(void *view)
{
	prompt_user(dashboard_of(view));
}

static void group(void *view)
{
	menu_of_groupings(dashboard_of(view));
}

static void toggle_threads(void *view)
{
	struct dashboard *dashboard = dashboard_of(view);

	group_by(dashboard, dashboard->preferences.by == BY_THREAD ? BY_PROCESS : BY_THREAD);
}

static void toggle_tree(void *view)
{
	struct dashboard *dashboard = dashboard_of(view);
	struct preferences *preferences = &dashboard->preferences;

	preferences->tree = !preferences->tree || preferences->by != BY_PROCESS;
	group_by(dashboard, BY_PROCESS);
}

static void toggle_command_lines(void *view)
{
	struct dashboard *dashboard = dashboard_of(view);

	dashboard->preferences.command_lines = !dashboard->preferences.command_lines;
	dashboard_changed(dashboard);
}

static void toggle_idle(void *view)
{
	struct dashboard *dashboard = dashboard_of(view);

	dashboard->preferences.idle = !dashboard->preferences.idle;
	view_tell(dashboard, false, "Idle tasks are %s",
		  dashboard->preferences.idle ? "listed" : "left out");
	dashboard_changed(dashboard);
}

static const struct binding processes_keys[] = {
	{ { '/' }, "Filter", "Filter by name or pid as you type, idle processes too", filter },
	{ { INPUT_ENTER }, "Attach", "Attach to the process, or open the group", open_row },
	{ { 'g' }, "Group", "Group by process, thread, command, user, cgroup or CPU", group },
	{ { 'w' }, NULL, "List only the rows where a formula holds", where },
	{ { 'u' }, NULL, "List only one user's tasks", user },
	{ { 'H' }, NULL, "List threads, or processes", toggle_threads },
	{ { 't' },
	  NULL,
	  "Show the tree of processes, each with its subtree's totals",
	  toggle_tree },
	{ { 'c' }, NULL, "Show command lines, or short names", toggle_command_lines },
	{ { 'i' }, NULL, "List idle tasks too", toggle_idle },
	{ { 0 } },
};

const struct view_ops processes_view = {
	.name = "Processes",
	.size = sizeof(struct processes),
	.keys = processes_keys,
	.draw = processes_draw,
	.input = processes_input,
	.close = processes_close,
	.follow = processes_follow,
	.sheet = processes_sheet,
};
