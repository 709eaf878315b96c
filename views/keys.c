// The keys that work in every view and move among them.
#include "views/keys.h"

#include "base/text.h"
#include "state.h"

#include <limits.h>

static void show_help(void *dashboard)
{
	view_push(dashboard, &help_view);
}

static void show_notices(void *dashboard)
{
	view_push(dashboard, &notices_view);
}

static void quit(void *context)
{
	struct dashboard *dashboard = context;

	dashboard->wishes.quit = true;
}

static void save(void *context)
{
	struct dashboard *dashboard = context;

	dashboard->wishes.save = true;
}

static void go_back(void *context)
{
	struct dashboard *dashboard = context;

	if (dashboard->stacks[dashboard->tab].count > 1)
		view_pop(dashboard);
	else if (dashboard->tab != dashboard->focus_tab)
		view_switch(dashboard, dashboard->focus_tab);
	else if (dashboard->tab != TAB_PROCESSES)
		view_switch(dashboard, TAB_PROCESSES);
	else
		scope_widen(dashboard);
}

static void move_tab(struct dashboard *dashboard, int step)
{
	int start = dashboard->tab;

	for (int i = 1; i < TAB_LIMIT && dashboard->tab == start; i++)
		view_switch(dashboard, (start + TAB_LIMIT + i * step) % TAB_LIMIT);
}

static void next_tab(void *dashboard)
{
	move_tab(dashboard, 1);
}

static void previous_tab(void *dashboard)
{
	move_tab(dashboard, -1);
}

static bool apply_pid(void *dashboard, const char *text, struct error *err)
{
	long long pid;

	if (!text_to_integer(text, 1, INT_MAX, &pid))
		return fail(err, 0, "'%s' is not a pid", text) ||
		       error_suggest(err, "to find a process by name, press Esc and then /");
	attach_pid(dashboard, (int)pid);
	return true;
}

static void prompt_pid(void *dashboard)
{
	view_prompt(dashboard,
		    &(struct prompt){ "Attach to pid: ", NULL, false, apply_pid, dashboard });
}

static void send_signal(void *dashboard)
{
	menu_of_signals(dashboard);
}

static void explain(void *dashboard)
{
	view_push(dashboard, &explain_view);
}

const struct binding global_keys[] = {
	{ { '?', 'h', INPUT_F(1) }, "Help", "List the keys and marks", show_help },
	{ { 'x' },
	  "Explain",
	  "Explain the sorted column and the hint of the selected row",
	  explain },
	{ { INPUT_TAB }, NULL, "Go to the next tab; a digit goes to that tab", next_tab },
	{ { INPUT_BACK_TAB }, NULL, "Go to the tab before", previous_tab },
	{ { INPUT_ESCAPE }, NULL, "Go back; in the process table, clear the filters", go_back },
	{ { 'a' }, NULL, "Attach to a typed pid", prompt_pid },
	{ { 'k' }, NULL, "Signal the selected process, after a confirmation", send_signal },
	{ { 'n' }, NULL, "Read the notices in full", show_notices },
	{ { 'W' }, NULL, "Save the settings", save },
	{ { INPUT_CONTROL('L') }, NULL, "Draw the screen again" },
	{ { 'q', INPUT_F(10) }, NULL, "Quit, or close a menu", quit },
	{ { 0 } },
};

bool key_table_at(size_t index, struct key_table *table)
{
	static const struct key_table common[] = {
		{ "Everywhere", global_keys },
		{ "Measuring", measure_keys },
		{ "Time", time_keys },
		{ "Tables", sheet_keys },
	};

	if (index < COUNT_OF(common)) {
		*table = common[index];
		return true;
	}
	index -= COUNT_OF(common);
	for (const struct view_entry *entry = view_registry; entry->ops; entry++) {
		if (entry->ops->keys && index-- == 0) {
			*table = (struct key_table){ entry->ops->name, entry->ops->keys };
			return true;
		}
	}
	return false;
}
