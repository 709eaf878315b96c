// What the measured command has written: its last lines in a pane, and more on a tab.
#include "state.h"

struct output {
	struct view view;
	struct list list;
	bool scrolled; // away from the end, which it otherwise follows
};

static void draw_rule(const struct dashboard *dashboard, struct area *area)
{
	AUTO_FREE char *title = xasprintf("output of %s", dashboard->command);

	rule_draw(area_take_top(area, 1), title);
}

static void draw_lines(const struct transcript *transcript, struct area area, size_t first)
{
	for (size_t i = first; i < transcript_count(transcript) && area.height > 0; i++)
		area_line(&area, STYLE_TEXT, "%s", transcript_line(transcript, i));
}

static size_t last_page(const struct transcript *transcript, struct area area)
{
	size_t count = transcript_count(transcript);

	return count - MIN(count, (size_t)area.height);
}

void output_pane_draw(const struct dashboard *dashboard, struct area area)
{
	draw_rule(dashboard, &area);
	draw_lines(&dashboard->transcript, area, last_page(&dashboard->transcript, area));
}

static void output_draw(struct view *view, struct area area)
{
	struct output *output = (struct output *)view;
	const struct transcript *transcript = &view->dashboard->transcript;

	draw_rule(view->dashboard, &area);
	if (!output->scrolled)
		output->list.top = last_page(transcript, area);
	list_layout_text(&output->list, area, transcript_count(transcript));
	draw_lines(transcript, area, output->list.top);
	if (transcript_count(transcript) == 0)
		area_line(&area, STYLE_DIM, " It has written nothing.");
}

static bool output_input(struct view *view, struct input input)
{
	struct output *output = (struct output *)view;

	if (!list_scroll(&output->list, input))
		return false;
	output->scrolled =
		output->list.top < last_page(&view->dashboard->transcript, output->list.area);
	return true;
}

const struct view_ops output_view = {
	.name = "Output",
	.size = sizeof(struct output),
	.draw = output_draw,
	.input = output_input,
};
