// The whole screen: the header, the tabs, the views and the bottom line.
#include "base/text.h"
#include "state.h"
#include "strip.h"
#include "ui/wrap.h"

enum { HEIGHT_FOR_KEYS = 4, HEIGHT_FOR_TABS = 7, MOST_MESSAGE_LINES = 4, MOST_BAR_KEYS = 24 };

static const struct binding quit_bar[] = { { { 'q' }, "Quit" }, { { 0 } } };
static const struct binding close_bar[] = { { { INPUT_ESCAPE }, "Close" }, { { 0 } } };
static const struct binding back_bar[] = { { { INPUT_ESCAPE }, "Back" }, { { 0 } } };
static const struct binding step_bar[] = {
	{ { ' ' }, "Pause" },
	{ { '[' }, "Earlier" },
	{ { ']' }, "Later" },
	{ { 0 } },
};

static void add_scope(struct strip *strip, const struct dashboard *dashboard)
{
	const struct snapshot *snapshot = view_snapshot(dashboard, 0);
	struct error err;
	char label[96];

	if (dashboard->user)
		strip_add(strip, 0, STYLE_HINT, "user %s", dashboard->user);
	if (dashboard->cgroup)
		strip_add(strip, 0, STYLE_HINT, "in %s",
			  cgroup_label(dashboard->cgroup, label, sizeof label));
	if (dashboard->where && snapshot && !where_fits(dashboard->where, snapshot->schema, &err))
		strip_add(strip, 1, STYLE_WARNING, "not in this set: where %s", dashboard->where);
	else if (dashboard->where)
		strip_add(strip, 1, STYLE_HINT, "where %s", dashboard->where);
	if (dashboard->filter)
		strip_add(strip, 2, STYLE_HINT, "filter %s", dashboard->filter);
}

static void add_costs(struct strip *strip, const struct snapshot *snapshot)
{
	if (!snapshot || snapshot->interval_ns == 0)
		return;

	double reads = 100.0 * snapshot->read_cost_ns / snapshot->interval_ns;

	if (reads >= 0.05)
		strip_add(strip, -2, STYLE_DIM, "reads ~%.1f%%", reads);
	if (snapshot->own_cpu_ns > 0)
		strip_add(strip, -1, STYLE_DIM, "self %.1f%%",
			  100.0 * snapshot->own_cpu_ns / snapshot->interval_ns);
}

static int tabs_width(const struct dashboard *dashboard)
{
	int width = 0;

	for (const struct view_entry *entry = view_registry; entry->ops; entry++)
		if (tab_exists(dashboard, entry))
			width += text_width(entry->ops->name) + 5;
	return width;
}

// What narrows the table must be seen, so the other tabs give up their names for it.
static void draw_tabs(struct dashboard *dashboard, struct area line)
{
	struct strip scope = { 0 };

	if (dashboard->focus_tab == TAB_PROCESSES)
		add_scope(&scope, dashboard);

	bool named = tabs_width(dashboard) + strip_width(&scope) <= line.width;

	for (const struct view_entry *entry = view_registry; entry->ops; entry++) {
		bool active = entry->tab == dashboard->tab;
		char text[64];

		if (!tab_exists(dashboard, entry))
			continue;
		snprintf(text, sizeof text, named || active ? " %d %s " : " %d", entry->tab,
			 entry->ops->name);
		dashboard->places.tabs[entry->tab] = area_part(line, 0, 0, text_width(text), 1);
		area_put(&line, active ? STYLE_TAB_ACTIVE : STYLE_TAB, text);
		area_take_left(&line, 1);
	}
	add_costs(&scope, view_snapshot(dashboard, 0));
	strip_fit(&scope, line.width);
	strip_draw(&scope, area_take_right(&line, strip_width(&scope)));
}

struct bar {
	struct binding keys[MOST_BAR_KEYS + 1];
	size_t count;
};

static bool binds(const struct binding *keys, int key)
{
	for (; keys && keys->keys[0]; keys++)
		for (size_t i = 0; i < COUNT_OF(keys->keys); i++)
			if (keys->keys[i] == key)
				return true;
	return false;
}

// Leaves out the keys that `above` takes first.
static void bar_add(struct bar *bar, const struct binding *keys, const struct binding *above)
{
	for (; keys && keys->keys[0] && bar->count < MOST_BAR_KEYS; keys++)
		if (keys->label && !binds(above, keys->keys[0]))
			bar->keys[bar->count++] = *keys;
}

static void bar_fill(struct bar *bar, struct dashboard *dashboard)
{
	const struct view_ops *ops = view_on_top(dashboard)->ops;

	if (ops->overlay) {
		bar_add(bar, ops->keys, NULL);
		bar_add(bar, close_bar, ops->keys);
		return;
	}
	bar_add(bar, global_keys, ops->keys);
	if (dashboard->stacks[dashboard->tab].count > 1)
		bar_add(bar, back_bar, ops->keys);
	if (dashboard->paused || dashboard->replay)
		bar_add(bar, step_bar, ops->keys);
	bar_add(bar, ops->keys, NULL);
	if (ops->sheet)
		bar_add(bar, sheet_keys, ops->keys);
	if (!dashboard->replay)
		bar_add(bar, measure_keys, ops->keys);
	if (!dashboard->paused && !dashboard->replay)
		bar_add(bar, time_keys, ops->keys);
}

static void draw_keys(struct dashboard *dashboard, struct area line)
{
	bool ready = view_snapshot(dashboard, 0) != NULL;
	struct bar bar = { 0 };

	if (!ready || !view_on_top(dashboard)->ops->overlay) {
		struct area quit = dashboard->places.quit = area_take_right(&line, 7);

		area_take_left(&quit, 1);
		keys_draw_bar(&quit, quit_bar);
	}
	if (!ready)
		return;
	dashboard->places.keys = line;
	bar_fill(&bar, dashboard);
	keys_draw_bar(&line, bar.keys);
}

// It covers the bottom of the view, with as many lines as its remedy needs.
static void draw_message(const struct dashboard *dashboard, struct area area)
{
	int height = MIN(wrap_height(dashboard->message, area.width), MOST_MESSAGE_LINES);

	area = area_take_bottom(&area, height);
	area_fill(area, STYLE_TEXT, " ");
	paragraph_draw(&area, dashboard->message_is_error ? STYLE_ERROR : STYLE_HINT,
		       dashboard->message);
}

static void draw_views(struct dashboard *dashboard, struct area area)
{
	if (!view_snapshot(dashboard, 0)) {
		area_line(&area, STYLE_DIM, dashboard->replay ? " Reading…" : " Counting…");
		return;
	}
	view_on_top(dashboard);

	size_t count = dashboard->stacks[dashboard->tab].count, first = count - 1;
	struct view **views = dashboard->stacks[dashboard->tab].items;

	while (views[first]->ops->overlay)
		first--;
	for (size_t i = first; i < count; i++)
		views[i]->ops->draw(views[i], area);
}

void dashboard_draw(struct dashboard *dashboard, struct canvas *canvas)
{
	struct area whole = canvas_area(canvas), body = whole;
	const char *prompt = dashboard->typing.prompt.label;

	memset(&dashboard->places, 0, sizeof dashboard->places);
	header_draw(dashboard, &body);
	if (whole.height >= HEIGHT_FOR_TABS)
		draw_tabs(dashboard, area_take_top(&body, 1));

	struct area bottom = area_take_bottom(&body, prompt || whole.height >= HEIGHT_FOR_KEYS);

	draw_views(dashboard, body);
	if (prompt)
		editor_draw(&dashboard->typing.editor, bottom, prompt);
	else
		draw_keys(dashboard, bottom);
	if (dashboard->message && !area_is_empty(body))
		draw_message(dashboard, body);
}

static int key_at(struct dashboard *dashboard, int x, int y)
{
	struct area line = dashboard->places.keys;
	struct bar bar = { 0 };

	if (area_contains(dashboard->places.quit, x, y))
		return 'q';
	if (area_contains(dashboard->places.notice, x, y))
		return 'n';
	for (int tab = 1; tab < TAB_LIMIT; tab++)
		if (area_contains(dashboard->places.tabs[tab], x, y))
			return '0' + tab;
	if (!area_contains(line, x, y))
		return 0;
	bar_fill(&bar, dashboard);
	return keys_bar_key_at(&line, bar.keys, x);
}

bool frame_click(struct dashboard *dashboard, struct input *click)
{
	int key = key_at(dashboard, click->x, click->y);

	if (area_contains(dashboard->places.timeline, click->x, click->y)) {
		timeline_click(dashboard, click->x);
		return true;
	}
	if (key)
		click->key = key;
	return false;
}
