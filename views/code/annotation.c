// The Annotation view: a function's hottest source lines, and its instructions.
#include "annotated.h"
#include "code.h"

#include "base/text.h"

#include <inttypes.h>

enum { HOT_SOURCE_LINES = 6, ADDRESS_COLUMNS = 10 };
enum { WARM_PERCENT = 5, HOT_PERCENT = 20 };

struct annotation {
	struct code_view code;
	struct profile *profile;
	bool placed;	// the cursor has been put on an instruction
	unsigned rank;	// of the instruction that was last gone to, from 0
	uint64_t shift; // from an offset in the module to the address that jumps use
	struct list list;
};

static void go_to_next_hottest(void *context)
{
	struct annotation *annotation = context;

	annotation->rank += annotation->placed;
	annotation->placed = false;
}

// Past the last instruction with samples, it starts again at the hottest.
static void place_cursor(struct annotation *annotation, const struct annotated_lines *code,
			 int height)
{
	const struct profile *profile = annotation->profile;

	if (annotation->placed || profile->entries.count == 0)
		return;

	uint64_t offset = profile->entries.items[annotation->rank % profile->entries.count].offset;
	FOR_EACH (shown, code)
		if (shown->line->offset <= offset)
			annotation->list.selected = shown - code->items;
	annotation->list.top =
		annotation->list.selected - MIN(annotation->list.selected, (size_t)height / 2);
	annotation->placed = true;
}

static void draw_source(struct area line, const struct listing_line *source, enum style style)
{
	AUTO_FREE char *place = xasprintf("%s:%u", lbasename(source->file), source->line);

	area_printf(&line, STYLE_DIM, "  %s  ", place);
	area_line(&line, style, "%s", source->source ? source->source : "");
}

static bool has_samples(const struct annotated_line *shown)
{
	for (size_t event = 0; event < MAX_SAMPLE_EVENTS; event++)
		if (shown->percent[event] > 0)
			return true;
	return false;
}

static void draw_line(const struct annotation *annotation, struct area line,
		      const struct annotated_line *shown)
{
	double percent = shown->percent[annotation->code.scope.event];
	enum style style = percent >= HOT_PERCENT    ? STYLE_ALARM
			   : percent >= WARM_PERCENT ? STYLE_WARNING
						     : STYLE_TEXT;
	char address[VALUE_TEXT_SIZE];

	if (has_samples(shown))
		code_draw_shares(&annotation->code, &line, annotation->profile, shown->percent);
	else
		area_take_left(&line, code_shares_width(&annotation->code));
	if (shown->is_source) {
		draw_source(line, shown->line, has_samples(shown) ? style : STYLE_CHART);
		return;
	}
	snprintf(address, sizeof address, "%" PRIx64, shown->line->offset + annotation->shift);
	area_put_right(&line, MAX(ADDRESS_COLUMNS, text_width(address) + 2), STYLE_DIM, address);
	area_take_left(&line, 2);
	area_line(&line, style, "%s", shown->line->text);
}

static void draw_titles(const struct annotation *annotation, struct area *area, const char *arrow,
			const char *title)
{
	struct area line = area_take_top(area, 1);

	area_fill(line, STYLE_HEADER, " ");
	code_draw_share_titles(&annotation->code, &line, arrow);
	area_put(&line, STYLE_HEADER, title);
}

static void draw_listing(struct annotation *annotation, struct area area,
			 const struct listing *listing)
{
	AUTO(annotated)
	struct annotated *annotated =
		annotated_create(listing, annotation->profile, annotation->code.scope.event);
	size_t hot_lines =
		MIN(annotated->hottest.count, (size_t)MIN(HOT_SOURCE_LINES, area.height / 4));

	annotation->shift = listing->address - annotation->code.function->start;
	if (hot_lines > 0)
		draw_titles(annotation, &area, "▼", "  HOTTEST SOURCE LINES");
	for (size_t i = 0; i < hot_lines; i++)
		draw_line(annotation, area_take_top(&area, 1), &annotated->hottest.items[i]);
	draw_titles(annotation, &area, "", "   ADDRESS  INSTRUCTION");
	place_cursor(annotation, &annotated->code, area.height);
	list_layout(&annotation->list, area, annotated->code.count);
	for (size_t i = annotation->list.top; i < annotation->list.end; i++) {
		struct area line = area_take_top(&area, 1);

		draw_line(annotation, line, &annotated->code.items[i]);
		if (i == annotation->list.selected)
			area_restyle(line, STYLE_SELECTION);
	}
}

static void draw_heading(const struct annotation *annotation, struct area line)
{
	const struct function *function = annotation->code.function;
	unsigned event = annotation->code.scope.event;

	code_draw_share(&line, SHARE_COLUMNS, annotation->profile->samples[event],
			annotated_whole(annotation->profile, event));
	area_printf(&line, STYLE_TITLE, "  %s", function->name);
	area_line(&line, STYLE_DIM, "  %s; shares below are of this function",
		  function->module->name);
}

static void draw(struct view *view, struct area area)
{
	static const struct listing none = {
		.note = "Its code is not at hand: only code in a file is listed, and only live."
	};
	struct annotation *annotation = (struct annotation *)view;
	const struct function *function = annotation->code.function;
	struct module *module = function->module;

	if (code_is_stale(&annotation->code)) {
		profile_destroy(annotation->profile);
		annotation->profile = code_profile(
			&annotation->code,
			(struct profile_query){ .key = PROFILE_OFFSET, .function = function });
	}
	code_draw_summary(&annotation->code, &area, annotation->profile);
	draw_heading(annotation, area_take_top(&area, 1));

	const struct listing *listing =
		module->ops->list ? module->ops->list(module, function) : &none;
	if (!listing)
		code_draw_notice(&area, STYLE_DIM, "Loading its code…");
	else if (listing->note)
		code_draw_notice(&area, STYLE_NOTICE, listing->note);
	if (listing && listing->lines.count > 0)
		draw_listing(annotation, area, listing);
}

static bool take_input(struct view *view, struct input input)
{
	return list_input(&((struct annotation *)view)->list, input);
}

static void close_view(struct view *view)
{
	struct annotation *annotation = (struct annotation *)view;

	code_set_function(&annotation->code, NULL);
	profile_destroy(annotation->profile);
}

static const struct binding keys[] = {
	{ { 'N' }, "Next hot", "Go to the next hottest instruction", go_to_next_hottest },
	CODE_SCOPE_KEYS,
	{ { 0 } },
};

const struct view_ops annotation_view = {
	.name = "Annotation",
	.size = sizeof(struct annotation),
	.keys = keys,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
