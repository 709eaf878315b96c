// The lines and columns that every view of code draws.
#include "code.h"

#include "base/text.h"

enum { MOST_TITLE_COLUMNS = 18, NOTICE_LINES = 3, CUT_PERCENT = 10 };
enum { LEAST_COLUMNS_WITH_BAR = 64, MOST_BAR_COLUMNS = 20 };
enum { LEAST_MODULE_COLUMNS = 14, MOST_MODULE_COLUMNS = 32, MOST_FUNCTION_COLUMNS = 90 };

static const char *const plural_groupings[GROUPING_COUNT] = {
	"processes", "threads", "commands", "users", "cgroups",
	"CPUs",	     "cores",	"sockets",  "nodes", "tasks",
};

static void draw_count(struct area *line, uint64_t count, const char *what)
{
	if (count)
		area_printf(line, STYLE_WARNING, "  %llu %s", (unsigned long long)count, what);
}

void code_draw_summary(const struct code_view *code, struct area *area,
		       const struct profile *profile)
{
	const struct table *table = view_focus(code->view.dashboard).table;
	const struct sampling *sampling = code_sampling(code);
	struct area line = area_take_top(area, 1);
	char label[128];

	if (code_row(code))
		row_label(table, code_row(code), label, sizeof label);
	else
		snprintf(label, sizeof label, "listed %s", plural_groupings[table->by]);
	area_printf(&line, STYLE_STRONG, " %s", label);
	area_printf(&line, STYLE_TEXT, "  %s %.0f s",
		    code->scope.span == SPAN_RECENT ? "recent" : "total of", profile->seconds);
	draw_count(&line, sampling->lost, "lost");
	draw_count(&line, sampling->throttled, "throttled");
	if (!sampling->event_count)
		return;
	area_printf(&line, STYLE_TEXT, "  %llu samples of %s%s",
		    (unsigned long long)profile->samples[code->scope.event],
		    sampling->events[code->scope.event].name,
		    sampling->events[code->scope.event].precise ? " (precise)" : "");
	if (sampling->frequency)
		area_line(&line, STYLE_DIM, " at %u Hz", sampling->frequency);
}

void code_draw_notice(struct area *area, enum style style, const char *text)
{
	struct area block = area_part(*area, 1, 0, area->width - 1, NOTICE_LINES);

	paragraph_draw(&block, style, text);
	area_take_top(area, block.y - area->y);
}

// Time that could not be sampled has an entry and no samples.
static bool has_samples(const struct profile *profile)
{
	for (size_t event = 0; event < MAX_SAMPLE_EVENTS; event++)
		if (profile->samples[event])
			return true;
	return profile->entries.count > 0;
}

bool code_draw_presence(const struct code_view *code, struct area *area,
			const struct profile *profile)
{
	struct dashboard *dashboard = code->view.dashboard;

	if (has_samples(profile))
		return true;
	area_take_top(area, 1);
	if (code_sampling(code)->event_count)
		code_draw_notice(area, STYLE_DIM, "No samples have fallen here yet.");
	else if (view_is_replay(dashboard))
		code_draw_notice(area, STYLE_NOTICE, "This recording has no samples.");
	else if (!view_request(dashboard).sample)
		code_draw_notice(area, STYLE_NOTICE,
				 "Sampling is off. Press s to choose an event.");
	FOR_EACH (notice, &view_snapshot(dashboard, 0)->notices)
		if (notice->topic == NOTICE_SAMPLING)
			code_draw_notice(area, STYLE_NOTICE, notice->text);
	return false;
}

static const char *why_no_stacks(const struct dashboard *dashboard)
{
	if (view_is_replay(dashboard))
		return "This recording has no call graphs. Record with -g to have them.";
	if (view_request(dashboard).call_graph)
		return "Waiting for samples with call graphs…";
	return "Call graphs are off, since they make each sample cost more. Press G to turn them on.";
}

bool code_draw_stack_presence(const struct code_view *code, struct area *area,
			      const struct profile *profile)
{
	uint64_t samples = profile->samples[code->scope.event];

	if (!code_sampling(code)->call_graph) {
		area_take_top(area, 1);
		code_draw_notice(area, STYLE_NOTICE, why_no_stacks(code->view.dashboard));
		return false;
	}
	if (samples && 100 * profile->cut_stacks >= CUT_PERCENT * samples)
		area_line(area, STYLE_NOTICE,
			  " %.0f%% of the stacks look cut: build with -fno-omit-frame-pointer",
			  100.0 * (double)profile->cut_stacks / (double)samples);
	return code_draw_presence(code, area, profile);
}

static int share_width(const struct sampling *sampling, unsigned event)
{
	if (sampling->event_count == 1)
		return SHARE_COLUMNS;
	return MAX(SHARE_COLUMNS,
		   MIN(text_width(sampling->events[event].name) + 2, MOST_TITLE_COLUMNS));
}

int code_shares_width(const struct code_view *code)
{
	int width = 0;

	for (unsigned event = 0; event < code_sampling(code)->event_count; event++)
		width += share_width(code_sampling(code), event);
	return width;
}

void code_draw_share_titles(const struct code_view *code, struct area *line, const char *arrow)
{
	const struct sampling *sampling = code_sampling(code);

	for (unsigned event = 0; event < sampling->event_count; event++) {
		const char *name =
			sampling->event_count == 1 ? "SHARE" : sampling->events[event].name;
		int width = share_width(sampling, event);
		bool marked = *arrow && event == code->scope.event;
		AUTO_FREE char *title = xasprintf("%.*s%s", (int)text_fit(name, width - 2), name,
						  marked ? arrow : "");

		area_put_right(line, width, marked ? STYLE_SORTED : STYLE_HEADER, title);
	}
}

void code_draw_share(struct area *line, int width, uint64_t samples, double percent)
{
	char text[VALUE_TEXT_SIZE] = "-";

	if (samples || percent > 0)
		snprintf(text, sizeof text, "%.1f%%", percent);
	area_put_right(line, width, percent > 0 ? STYLE_TEXT : STYLE_DIM, text);
}

void code_draw_shares(const struct code_view *code, struct area *line,
		      const struct profile *profile, const double percent[MAX_SAMPLE_EVENTS])
{
	const struct sampling *sampling = code_sampling(code);

	for (unsigned event = 0; event < sampling->event_count; event++)
		code_draw_share(line, share_width(sampling, event), profile->samples[event],
				percent[event]);
}

int code_bar_width(struct area line)
{
	return line.width < LEAST_COLUMNS_WITH_BAR ? 0 : MIN(line.width / 8, MOST_BAR_COLUMNS);
}

const char *code_function_name(const struct function *function)
{
	return function ? function->name : "(loading names)";
}

enum style code_module_style(const struct module *module)
{
	return module && module->kernel ? STYLE_KERNEL : STYLE_TEXT;
}

void code_draw_names(struct area line, const char *function, const struct module *module)
{
	int module_columns = MAX(LEAST_MODULE_COLUMNS, MIN(line.width / 3, MOST_MODULE_COLUMNS));
	int columns = MAX(line.width / 2, MIN(line.width - module_columns, MOST_FUNCTION_COLUMNS));

	area_put_left(&line, columns - 1, module ? code_module_style(module) : STYLE_HEADER,
		      function);
	area_take_left(&line, 1);
	area_put_left(&line, line.width, module ? STYLE_DIM : STYLE_HEADER,
		      module ? module->name : "MODULE");
}
