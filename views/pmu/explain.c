// Explain: the sorted column's metric, for the selected row.
#include "views/explain.h"
#include "views/view.h"

struct explain {
	struct view view;
	long steps; // from the sorted column to the metric on show
	struct list scroll;
};

static void step(struct explain *explain, int steps)
{
	explain->steps += steps;
	explain->scroll.top = 0;
}

static void show_previous(void *explain)
{
	step(explain, -1);
}

static void show_next(void *explain)
{
	step(explain, 1);
}

static void leave(void *context)
{
	view_pop(((struct view *)context)->dashboard);
}

static void draw(struct view *view, struct area area)
{
	struct explain *explain = (struct explain *)view;
	struct focus focus = view_focus(view->dashboard);
	const struct schema *schema = focus.table->snapshot->schema;
	long count = (long)schema->metrics.count;
	char label[128] = "no row";

	if (count == 0) {
		area_line(&area, STYLE_DIM, "This set has no metric to explain.");
		return;
	}
	if (focus.row)
		row_label(focus.table, focus.row, label, sizeof label);

	size_t metric = ((MAX(focus.metric, 0) + explain->steps) % count + count) % count;
	AUTO_FREE char *title = xasprintf("%s ─ metric %zu of %ld", label, metric + 1, count);
	AUTO_FREE char *text = explain_metric(schema, metric, focus.table, focus.row);
	rule_draw(area_take_top(&area, 1), title);
	area_take_left(&area, 1);
	pager_draw(&explain->scroll, area, text);
}

static bool take_input(struct view *view, struct input input)
{
	return list_scroll(&((struct explain *)view)->scroll, input);
}

static const struct binding keys[] = {
	{ { INPUT_LEFT, '<' }, "Previous", "Explain the previous metric", show_previous },
	{ { INPUT_RIGHT, '>' }, "Next", "Explain the next metric", show_next },
	{ { 'x' }, NULL, "Close the explanation", leave },
	{ { 0 } },
};

const struct view_ops explain_view = {
	.name = "Explain",
	.size = sizeof(struct explain),
	.keys = keys,
	.draw = draw,
	.input = take_input,
};
