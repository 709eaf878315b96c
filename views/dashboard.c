// The dashboard's life, and where snapshots and input go.
#include "state.h"

static int only_pid(const struct selection *selection)
{
	const struct range *range = selection->pids.items;

	return selection->pids.count == 1 && range->first == range->last && !selection->children
		       ? range->first
		       : 0;
}

static const char *unless_empty(const char *text)
{
	return text && *text ? text : NULL;
}

static void take_choices(struct dashboard *dashboard, const struct dashboard_setup *setup)
{
	static const struct selection everything;
	const struct selection *selection = setup->selection ? setup->selection : &everything;

	dashboard->preferences = setup->preferences;
	dashboard->order.reverse = setup->preferences.reverse;
	string_set(&dashboard->order.sort, unless_empty(setup->preferences.sort));
	string_set(&dashboard->filter, unless_empty(setup->filter));
	string_set(&dashboard->where, unless_empty(setup->where));
	dashboard->first_selection = selection;
	dashboard->selection = *selection;
	scope_set(dashboard, selection->user, selection->cgroup);
	dashboard->function_lines = setup->symbols;
	dashboard->attached_pid = dashboard->first_pid = setup->command ? 0 : only_pid(selection);
}

struct dashboard *dashboard_create(const struct dashboard_setup *setup)
{
	struct dashboard *dashboard = NEW(struct dashboard);

	take_choices(dashboard, setup);
	request_keep(&dashboard->asked, &setup->request);
	request_keep(&dashboard->granted, &setup->request);
	string_set(&dashboard->command, setup->command);
	dashboard->replay = setup->replay;
	dashboard->wishes.seek = -1;
	dashboard->roll_up = BY_CPU;
	view_switch(dashboard, TAB_PROCESSES);
	if (grouping_is_by_place(setup->preferences.by)) {
		dashboard->preferences.by = BY_PROCESS;
		dashboard->first_pid = dashboard->attached_pid = 0;
		group_by(dashboard, setup->preferences.by);
	}
	return dashboard;
}

void dashboard_destroy(struct dashboard *dashboard)
{
	if (!dashboard)
		return;
	tabs_close(dashboard);
	headlines_forget(dashboard);
	feed_clear(&dashboard->feed);
	request_clear(&dashboard->asked);
	request_clear(&dashboard->granted);
	offers_clear(&dashboard->sets);
	offers_clear(&dashboard->events);
	transcript_clear(&dashboard->transcript);

	char *strings[] = { dashboard->order.sort, dashboard->user,
			    dashboard->cgroup,	   dashboard->filter,
			    dashboard->where,	   dashboard->recording,
			    dashboard->command,	   dashboard->command_end,
			    dashboard->message,	   dashboard->typing.first_text };

	for (size_t i = 0; i < COUNT_OF(strings); i++)
		free(strings[i]);
	free(dashboard);
}

void dashboard_add_snapshot(struct dashboard *dashboard, const struct snapshot *snapshot)
{
	feed_add(&dashboard->feed, snapshot);
	if (!dashboard->feed.frozen.history)
		dashboard_changed(dashboard);
	if (dashboard->first_pid) {
		attach_pid(dashboard, dashboard->first_pid);
		dashboard->first_pid = 0;
	}
	for (int tab = 0; tab < TAB_LIMIT; tab++)
		FOR_EACH (view, &dashboard->stacks[tab])
			if ((*view)->ops->follow)
				(*view)->ops->follow(*view, snapshot);
}

static bool is_quit(int key)
{
	return key == 'q' || key == INPUT_F(10);
}

static bool offer_to_view(struct view *view, struct input input)
{
	const struct view_ops *ops = view->ops;

	return keys_dispatch(ops->keys, input.key, view) ||
	       (ops->input && ops->input(view, input)) ||
	       (ops->sheet && keys_dispatch(sheet_keys, input.key, ops->sheet(view)));
}

static void dispatch(struct dashboard *dashboard, struct input input)
{
	if (input.key == INPUT_CLICK && frame_click(dashboard, &input))
		return;

	struct view *view = view_on_top(dashboard);
	bool overlay = view->ops->overlay;

	if (offer_to_view(view, input))
		return;
	if (overlay) {
		if (input.key == INPUT_ESCAPE || is_quit(input.key))
			view_pop(dashboard);
	} else if (input.key >= '1' && input.key <= '9') {
		view_switch(dashboard, input.key - '0');
	} else if (!keys_dispatch(global_keys, input.key, dashboard) &&
		   !keys_dispatch(measure_keys, input.key, dashboard)) {
		keys_dispatch(time_keys, input.key, dashboard);
	}
}

// While a filter is typed, the rows that it has left can be walked.
static bool moves_selection(int key)
{
	return key == INPUT_UP || key == INPUT_DOWN || key == INPUT_PAGE_UP ||
	       key == INPUT_PAGE_DOWN || key == INPUT_WHEEL_UP || key == INPUT_WHEEL_DOWN;
}

// A q after other keys may be part of a name. The first snapshot may never come, so two are not.
static void hold(struct dashboard *dashboard, int key)
{
	size_t count = dashboard->early.count;
	bool full = count == COUNT_OF(dashboard->early.keys);

	if (is_quit(key) && (count == 0 || full || is_quit(dashboard->early.keys[count - 1])))
		dashboard->wishes.quit = true;
	else if (key != INPUT_CLICK && !full)
		dashboard->early.keys[dashboard->early.count++] = key;
}

bool dashboard_take_early_input(struct dashboard *dashboard, struct input *input)
{
	if (dashboard->early.taken == dashboard->early.count || !view_snapshot(dashboard, 0))
		return false;
	*input = (struct input){ dashboard->early.keys[dashboard->early.taken++] };
	return true;
}

void dashboard_input(struct dashboard *dashboard, const struct input *input)
{
	free(TAKE(dashboard->message));
	if (input->key == INPUT_CONTROL('L'))
		dashboard->wishes.repaint = true;
	else if (!view_snapshot(dashboard, 0))
		hold(dashboard, input->key);
	else if (!dashboard->typing.prompt.label)
		dispatch(dashboard, *input);
	else if (dashboard->typing.prompt.as_you_type && moves_selection(input->key))
		offer_to_view(view_on_top(dashboard), *input);
	else
		prompt_input(dashboard, *input);
}

void dashboard_set_recording(struct dashboard *dashboard, const char *path)
{
	string_set(&dashboard->recording, path);
}

void dashboard_set_timeline(struct dashboard *dashboard, struct timeline timeline, bool jumped)
{
	dashboard->timeline = timeline;
	dashboard->feed.broken |= jumped;
}

void dashboard_command_output(struct dashboard *dashboard, const char *bytes, size_t size)
{
	transcript_add(&dashboard->transcript, bytes, size);
}

void dashboard_command_ended(struct dashboard *dashboard, const char *how)
{
	string_set(&dashboard->command_end, how);
	feed_thaw(&dashboard->feed);
	dashboard->paused = false;
	dashboard->totals = true;
	dashboard_changed(dashboard);
}
