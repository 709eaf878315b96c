#include "functions.h"

#include "base/map.h"
#include "base/text.h"
#include "state.h"

enum {
	CELL_WITH_SHARE = 26, // the narrowest cell that has room for it
	LINE_WITH_BAR = 50,
	NAME_WIDTH = 44, // a longer name pushes its module along
	FEWEST_TABLE_LINES = 6,
	STEADY_SAMPLES = 4,
	MINOR_RATIO = 20,
};

// By the event that the sheet prefers, unless the row has no samples of it.
static struct profile *profile_of(struct sheet *sheet, struct profile_query *query)
{
	const struct window *window = sheet_window(sheet, SPAN_RECENT);

	query->event = sheet_sample_event(sheet);

	struct profile *profile = profile_build(window, query);

	if (query->event == 0 || profile->samples[query->event] > 0)
		return profile;
	profile_destroy(profile);
	query->event = 0;
	return profile_build(window, query);
}

static enum style style_of(const struct profile_entry *entry)
{
	if (!entry->module)
		return STYLE_STRONG;
	return !entry->function ? STYLE_DIM : entry->module->kernel ? STYLE_KERNEL : STYLE_TEXT;
}

static const char *name_of(const struct profile_entry *entry)
{
	if (entry->process)
		return entry->process->command;
	return entry->function ? entry->function->name : "…";
}

// NULL if the name has said it already, as "libz.so+0x1a40" and "[kernel]" do.
static const char *module_of(const struct profile_entry *entry)
{
	const char *module = entry->module ? entry->module->name : NULL;

	if (!module || !entry->function ||
	    strncmp(entry->function->name, module, strlen(module)) != 0)
		return module;

	char next = entry->function->name[strlen(module)];

	return next == '+' || (next == '\0' && module[0] == '[') ? NULL : module;
}

void hot_function_draw(struct area cell, struct sheet *sheet, const struct row *row)
{
	struct profile_query query = { .row = row, .most = 1 };
	AUTO(profile) struct profile *profile = profile_of(sheet, &query);

	if (profile->entries.count == 0)
		return;

	const struct profile_entry *entry = &profile->entries.items[0];
	const char *name = name_of(entry), *module = module_of(entry);

	if (cell.width >= CELL_WITH_SHARE)
		area_printf(&cell, STYLE_TEXT, "%3.0f%% ", entry->percent[query.event]);
	area_put_left(&cell, MIN(cell.width, text_width(name)), style_of(entry), name);
	if (module && cell.width >= text_width(module) + 2 + CELL_WITH_SHARE / 2)
		area_printf(&cell, STYLE_DIM, "  %s", module);
}

int functions_height(const struct dashboard *dashboard, int height)
{
	int lines = MIN((int)dashboard->function_lines + 1, height / 2);

	return dashboard->function_lines > 0 && height - lines >= FEWEST_TABLE_LINES ? lines : 0;
}

void share_draw(struct area line, double percent, enum style style, const char *name,
		const char *detail)
{
	bool wide = line.width >= LINE_WITH_BAR;

	area_printf(&line, STYLE_TEXT, "%6.1f%% ", percent);
	if (wide) {
		graph_bar(area_take_left(&line, line.width >= 120 ? 20 : 10),
			  style == STYLE_KERNEL ? STYLE_KERNEL : STYLE_CHART, percent / 100);
		area_take_left(&line, 1);
	}

	int width = MIN(line.width * 2 / 3, NAME_WIDTH);

	area_put_left(&line, MIN(line.width, MAX(width, text_width(name))), style, name);
	if (detail && line.width > 4)
		area_line(&line, STYLE_DIM, " %s", detail);
}

static int compare_shares(const void *left, const void *right, void *event)
{
	double a = ((const struct profile_entry *)left)->percent[*(unsigned *)event];
	double b = ((const struct profile_entry *)right)->percent[*(unsigned *)event];

	return (a < b) - (a > b);
}

// As in the table, exited processes of one name count as one; the others are left with no share.
static void fold_exited(struct profile *profile, unsigned event)
{
	struct first {
		const char *command;
		struct profile_entry *entry;
	};
	AUTO(map) struct map *firsts = map_create(MAP_STRING, free);

	FOR_EACH (entry, &profile->entries) {
		if (!entry->process->exited)
			continue;

		struct first *first = map_find(firsts, &entry->process->command);

		if (first) {
			first->entry->percent[event] += entry->percent[event];
			first->entry->samples[event] += entry->samples[event];
			entry->percent[event] = 0;
		} else {
			first = NEW(struct first);
			*first = (struct first){ entry->process->command, entry };
			map_add(firsts, first);
		}
	}
	qsort_r(profile->entries.items, profile->entries.count, sizeof *profile->entries.items,
		compare_shares, &event);
}

static void draw_entry(struct area line, const struct profile_entry *entry, unsigned event)
{
	char pid[VALUE_TEXT_SIZE] = "";

	if (entry->process && entry->process->exited)
		snprintf(pid, sizeof pid, "exited");
	else if (entry->process && entry->process->pid > 0)
		snprintf(pid, sizeof pid, "%d", entry->process->pid);
	share_draw(line, entry->percent[event], style_of(entry), name_of(entry),
		   entry->process ? pid : module_of(entry));
}

static void draw_title(struct area line, const struct sheet *sheet,
		       const struct profile_query *query, const struct profile *profile)
{
	const struct sampling *sampling = &sheet->table->snapshot->sampling;
	const struct row *row = query->row;
	const struct process *parent = row->folded ? row->process->parent : NULL;
	uint64_t samples = profile->samples[query->event];
	char label[128], origin[96] = "", lost[48] = "", title[384];

	row_label(sheet->table, row, label, sizeof label);
	if (parent)
		snprintf(origin, sizeof origin, " from %s %d", parent->command, parent->pid);
	if (sampling->lost > 0)
		snprintf(lost, sizeof lost, ", %llu lost", (unsigned long long)sampling->lost);
	if (query->key == PROFILE_PROCESS)
		snprintf(title, sizeof title, "ran on %s, by samples", label);
	else
		snprintf(title, sizeof title, "%s%s ─ %llu sample%s of %s%s", label, origin,
			 (unsigned long long)samples, samples == 1 ? "" : "s",
			 sampling->events[query->event].name, lost);
	rule_draw(line, title);
}

static const char *sampling_notice(const struct snapshot *snapshot)
{
	FOR_EACH (notice, &snapshot->notices)
		if (notice->topic == NOTICE_SAMPLING)
			return notice->text;
	return NULL;
}

static void draw_no_samples(struct area area, const struct snapshot *snapshot)
{
	const char *notice = sampling_notice(snapshot);

	area_take_left(&area, 2);
	paragraph_draw(&area, STYLE_DIM,
		       notice				? notice
		       : snapshot->sampling.event_count ? "It has no samples of its own."
							: "Sampling is off.");
}

// A sample or two beside a function with many would only flicker. The Symbols tab has them all.
static bool is_worth_a_line(const struct profile *profile, size_t index, unsigned event)
{
	const struct profile_entry *entry = &profile->entries.items[index];

	return entry->percent[event] > 0 &&
	       (entry->samples[event] >= STEADY_SAMPLES ||
		entry->percent[event] * MINOR_RATIO >= profile->entries.items[0].percent[event]);
}

void functions_draw(struct area area, struct sheet *sheet, const struct row *row,
		    enum profile_key key)
{
	const struct snapshot *snapshot = sheet->table->snapshot;
	struct area title = area_take_top(&area, 1);

	if (area_is_empty(area))
		return;
	if (!row || snapshot->sampling.event_count == 0) {
		rule_draw(title, "functions");
		if (row)
			draw_no_samples(area, snapshot);
		return;
	}

	struct profile_query query = { .row = row,
				       .key = key,
				       .most = key == PROFILE_PROCESS ? 0 : area.height };
	AUTO(profile) struct profile *profile = profile_of(sheet, &query);

	draw_title(title, sheet, &query, profile);
	if (profile->entries.count == 0) {
		draw_no_samples(area, snapshot);
		return;
	}
	if (key == PROFILE_PROCESS)
		fold_exited(profile, query.event);

	// Why the hottest code has no name matters more than the last of the lesser names.
	const struct module *module = profile->entries.items[0].module;
	bool is_task = row->process && !process_is_standin(row->process);

	if (is_task && module && module->note && area.height > 2) {
		struct area line = area_take_bottom(&area, 1);

		area_line(&line, STYLE_DIM, " %s", module->note);
	}
	for (size_t i = 0; i < profile->entries.count && area.height > 0; i++)
		if (is_worth_a_line(profile, i, query.event))
			draw_entry(area_take_top(&area, 1), &profile->entries.items[i],
				   query.event);
}
