#include "symbols.h"

#include "ui/graph.h"
#include "ui/wrap.h"

enum { SAMPLES_COLUMNS = 8, DETAIL_LINES = 6, NOTE_LINES = 3, NOTE_PERCENT = 10 };

static void draw_title(struct symbols *symbols, struct area cell, enum symbol_order order,
		       const char *title)
{
	bool sorted = symbols->order == order;
	bool rising = symbols->reverse != (order == ORDER_NAME);

	symbols->titles[order] = cell;
	area_printf(&cell, sorted ? STYLE_SORTED : STYLE_HEADER, "%s%s", title,
		    !sorted  ? ""
		    : rising ? "▲"
			     : "▼");
}

static void draw_titles(struct symbols *symbols, struct area line)
{
	static const char *const names[GROUPINGS] = { "FUNCTION", "MODULE", "PROCESS" };
	int bar = code_bar_width(line);

	area_fill(line, STYLE_HEADER, " ");
	symbols->titles[ORDER_SHARE] = area_part(line, 0, 0, code_shares_width(&symbols->code), 1);
	code_draw_share_titles(&symbols->code, &line,
			       symbols->order != ORDER_SHARE ? ""
			       : symbols->reverse	     ? "▲"
							     : "▼");
	draw_title(symbols,
		   area_take_left(&line, symbols_are_inclusive(symbols) ? SHARE_COLUMNS + 1 : 0),
		   ORDER_INCLUSIVE, symbols->order == ORDER_INCLUSIVE ? " +CALLS" : "  +CALLS");
	area_put_right(&line, SAMPLES_COLUMNS, STYLE_HEADER, "SAMPLES");
	area_take_left(&line, bar + 2);
	if (symbols->key == PROFILE_FUNCTION)
		code_draw_names(line, "", NULL);
	draw_title(symbols, line, ORDER_NAME, names[symbols->key]);
}

static void draw_name(const struct symbols *symbols, struct area line,
		      const struct profile_entry *entry)
{
	if (symbols->key == PROFILE_FUNCTION) {
		code_draw_names(line, symbols_name(symbols, entry), entry->module);
		return;
	}
	area_put(&line, code_module_style(entry->module), symbols_name(symbols, entry));
	if (entry->process && entry->process->pid)
		area_line(&line, STYLE_DIM, " %d", entry->process->pid);
	else if (entry->module && strcmp(entry->module->path, entry->module->name) != 0)
		area_line(&line, STYLE_DIM, "  %s", entry->module->path);
}

static void draw_entry(const struct symbols *symbols, struct area line,
		       const struct profile_entry *entry, bool selected)
{
	unsigned event = symbols->code.scope.event;
	struct area whole = line;
	char text[VALUE_TEXT_SIZE];

	code_draw_shares(&symbols->code, &line, symbols->profile, entry->percent);
	if (symbols_are_inclusive(symbols))
		code_draw_share(&line, SHARE_COLUMNS + 1, symbols->profile->samples[event],
				entry->inclusive[event]);
	value_format(value_of((double)entry->samples[event]), 0, SAMPLES_COLUMNS - 1, text);
	// Time that could not be sampled has a share and no samples.
	area_put_right(&line, SAMPLES_COLUMNS, STYLE_DIM,
		       !entry->samples[event] && entry->percent[event] > 0 ? "est." : text);
	area_take_left(&line, 1);
	graph_bar(area_take_left(&line, code_bar_width(whole)), STYLE_BAR,
		  entry->percent[event] / 100);
	area_take_left(&line, 1);
	draw_name(symbols, line, entry);
	if (selected)
		area_restyle(whole, STYLE_SELECTION);
}

static void draw_footnote(struct area *area, enum style style, const char *text, int most_lines)
{
	int lines = MIN(wrap_height(text, area->width - 1), MIN(most_lines, area->height / 3));
	struct area block = area_take_bottom(area, lines);

	area_take_left(&block, 1);
	paragraph_draw(&block, style, text);
}

// The selected module's note, or else that of the hottest which has one.
static const struct module *module_with_note(const struct symbols *symbols,
					     const struct profile_entry *selected)
{
	if (selected->module && selected->module->note)
		return selected->module;
	FOR_EACH (entry, &symbols->profile->entries)
		if (entry->module && entry->module->note &&
		    entry->percent[symbols->code.scope.event] >= NOTE_PERCENT)
			return entry->module;
	return NULL;
}

static void draw_footnotes(const struct symbols *symbols, struct area *area,
			   const struct profile_entry *selected)
{
	const struct module *noted = module_with_note(symbols, selected);
	int height = area->height;

	if (noted) {
		AUTO_FREE char *note = xasprintf("%s: %s", noted->name, noted->note);

		draw_footnote(area, STYLE_NOTICE, note, NOTE_LINES);
	}
	if (symbols->full_names && selected->function) {
		const struct module *module = selected->module;
		AUTO_FREE char *name = xasprintf("%s\nin %s", selected->function->full_name,
						 *module->path ? module->path : module->name);

		draw_footnote(area, STYLE_TEXT, name, DETAIL_LINES);
	}
	if (area->height < height)
		rule_draw(area_take_bottom(area, 1), NULL);
}

static void draw_limits(const struct symbols *symbols, struct area *area)
{
	if (symbols->level == LEVEL_ALL && !symbols->filter)
		return;

	struct area line = area_take_top(area, 1);
	area_put(&line, STYLE_NOTICE, " Only");
	if (symbols->level != LEVEL_ALL)
		area_printf(&line, STYLE_NOTICE, " %s code", level_names[symbols->level]);
	if (symbols->filter)
		area_printf(&line, STYLE_NOTICE, " with \"%s\"", symbols->filter);
	area_line(&line, STYLE_DIM, "; shares are still of all the samples");
}

void symbols_draw(struct symbols *symbols, struct area area, const struct profile_entry *selected)
{
	code_draw_summary(&symbols->code, &area, symbols->profile);
	if (!code_draw_presence(&symbols->code, &area, symbols->profile))
		return;
	draw_limits(symbols, &area);
	draw_titles(symbols, area_take_top(&area, 1));
	if (selected)
		draw_footnotes(symbols, &area, selected);
	list_layout(&symbols->list, area, symbols->profile->entries.count);
	for (size_t i = symbols->list.top; i < symbols->list.end; i++)
		draw_entry(symbols, area_take_top(&area, 1), &symbols->profile->entries.items[i],
			   i == symbols->list.selected);
}
