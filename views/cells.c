#include "cells.h"

#include "base/text.h"
#include "state.h"

#include <math.h>
#include <time.h>

static const float low_coverage = 0.2F;

static const struct {
	enum style style;
	const char *mark;
} grades[] = {
	[GRADE_FINE] = { STYLE_TEXT, " " },
	[GRADE_WARNING] = { STYLE_WARNING, "*" },
	[GRADE_ALARM] = { STYLE_ALARM, "!" },
};

const char *rough_mark(struct value value)
{
	return !value.missing && value.coverage < low_coverage ? "~" : "";
}

static void number_draw(struct area cell, enum style style, const char *sign, struct value value,
			int decimals)
{
	char number[VALUE_TEXT_SIZE], text[2 * VALUE_TEXT_SIZE];

	value_format(value, decimals,
		     cell.width - 1 - (int)(strlen(sign) + strlen(rough_mark(value))), number);
	snprintf(text, sizeof text, "%s%s%s", rough_mark(value), sign, number);
	area_put_right(&cell, cell.width, style, text);
}

static int decimals_of(const struct metric *metric, bool totals)
{
	return totals && metric->total_title ? 0 : metric->decimals;
}

void value_draw(struct area cell, const struct metric *metric, struct value value, bool totals)
{
	// Thresholds are for the rate, and say nothing of a count.
	enum grade grade = totals && metric->total_title ? GRADE_FINE : metric_grade(metric, value);
	struct area mark = area_take_right(&cell, 1);
	bool faint = value.missing || (value.number == 0 && grade == GRADE_FINE);

	number_draw(cell, faint ? STYLE_DIM : grades[grade].style, "", value,
		    decimals_of(metric, totals));
	if (grade != GRADE_FINE)
		area_put(&mark, grades[grade].style, grades[grade].mark);
}

static struct value base_value(const struct sheet *sheet, const struct row *row,
			       const struct metric *metric)
{
	const struct schema *schema = sheet->base->snapshot->schema;
	const struct table *table = sheet->base;
	const struct row *base = table_find(table, row->id);
	int index = schema_find_metric(schema, metric->name);

	if (index < 0 || schema->level != sheet->table->snapshot->schema->level)
		return value_missing(REASON_NOT_COUNTED);
	if (!base) {
		table = sheet->idle_base;
		base = table->rows.items[0];
	}
	return row_metric(table, base, index);
}

static enum style style_of_change(const struct metric *metric, double change)
{
	if (fabs(change) < 0.5 * pow(10, -metric->decimals))
		return STYLE_DIM;
	if (!metric->graded)
		return STYLE_TEXT;
	return (change > 0) == (metric->alarm < metric->warning) ? STYLE_GOOD : STYLE_WARNING;
}

static void change_draw(struct area cell, const struct metric *metric, struct value now,
			struct value base)
{
	double change = now.number - base.number;
	enum style style = style_of_change(metric, change);
	struct value size = { fabs(change), MIN(now.coverage, base.coverage) };

	area_take_right(&cell, 1);
	if (base.missing)
		area_put_right(&cell, cell.width, STYLE_DIM, "new");
	else
		number_draw(cell, style, change < 0 && style != STYLE_DIM ? "-" : "+", size,
			    metric->decimals);
}

void metric_draw(struct area cell, const struct sheet *sheet, const struct row *row, size_t metric)
{
	const struct metric *about = &sheet->table->snapshot->schema->metrics.items[metric];
	struct value value = row_metric(sheet->table, row, metric);

	if (sheet->base && !value.missing)
		change_draw(cell, about, value, base_value(sheet, row, about));
	else
		value_draw(cell, about, value, sheet->totals);
}

bool metric_is_load(const struct metric *metric)
{
	return strcmp(metric->name, LOAD_METRIC) == 0;
}

double metric_scale(const struct metric *metric)
{
	if (metric_is_load(metric) || metric->bar)
		return 100;
	if (!metric->graded)
		return 0;
	return metric->alarm < metric->warning ? 3 * metric->warning : metric->alarm;
}

static const char *plain_name(const struct table *table, const struct row *row, char *out,
			      size_t size)
{
	if (table->by == BY_CGROUP && row->name[0] == '/')
		return cgroup_label(row->name, out, size);
	return row->name;
}

const char *row_label(const struct table *table, const struct row *row, char *out, size_t size)
{
	char label[128], text[256];
	const char *name = plain_name(table, row, label, sizeof label);

	if (row->folded)
		snprintf(text, sizeof text, "%s (%u exited)", name, row->processes);
	else if (table->by <= BY_THREAD && row->number > 0)
		snprintf(text, sizeof text, "%s %d", name, row->number);
	else
		snprintf(text, sizeof text, "%s", name);
	return text_clean_into(out, size, text);
}

static void branches_draw(struct area *cell, const struct row *row)
{
	// A deep row keeps half of the column for its name, and loses its outermost levels.
	unsigned shown = MIN(row->depth, (unsigned)MAX(cell->width / 4, 1));

	for (unsigned level = row->depth - shown; level < row->depth; level++) {
		bool goes_on = level < 64 && row->branches >> level & 1;

		if (level == row->depth - shown && level > 0)
			area_put(cell, STYLE_BORDER, "… ");
		else if (level + 1 == row->depth)
			area_put(cell, STYLE_BORDER, goes_on ? "├ " : "└ ");
		else
			area_put(cell, STYLE_BORDER, goes_on ? "│ " : "  ");
	}
}

// Says as much as fits. Many short processes are the doing of their parent, so for them it is
// worth the end of their name.
static void exited_draw(struct area cell, const struct row *row, const char *name, bool with_parent)
{
	int room = cell.width - text_width(name);
	const char *word = row->folded || room >= 9 ? " (exited)" : room >= 7 ? " (gone)" : " (x1)";
	const struct process *parent =
		with_parent && row->process->exited ? row->process->parent : NULL;
	int parent_width = parent ? text_width(parent->command) : 0;
	int reserved = parent && row->folded ? MIN(2 + parent_width, cell.width / 2) : 0;

	area_put_left(&cell, MIN(cell.width - reserved, text_width(name)), STYLE_STRONG, name);
	if (!reserved || cell.width >= text_width(word) + 3 + parent_width)
		area_put_left(&cell, MIN(cell.width, text_width(word)), STYLE_DIM, word);
	if (parent && cell.width >= 3 + parent_width)
		area_line(&cell, STYLE_DIM, " ← %s", parent->command);
	else if (reserved)
		area_line(&cell, STYLE_DIM, " ←%s", parent->command);
}

static void thread_owner_draw(struct area cell, const struct row *row)
{
	char pid[VALUE_TEXT_SIZE];

	if (row->number == row->process->pid || cell.width < 8)
		return;
	area_put(&cell, STYLE_DIM, " in ");
	area_put_left(&cell, MIN(cell.width, text_width(row->process->command)), STYLE_DIM,
		      row->process->command);
	if (snprintf(pid, sizeof pid, " %d", row->process->pid) <= cell.width)
		area_put(&cell, STYLE_DIM, pid);
}

void name_draw(struct area cell, const struct sheet *sheet, const struct row *row)
{
	const struct table *table = sheet->table;
	const struct process *process = row->process;
	bool task = table->by <= BY_THREAD, standin = process_is_standin(process);
	char label[128];
	const char *name = plain_name(table, row, label, sizeof label);
	enum style style = task && process->kind == PROCESS_KERNEL ? STYLE_KERNEL : STYLE_STRONG;

	if (task && sheet->dashboard->preferences.command_lines && !sheet->own_threads &&
	    !row->folded && *process->command_line)
		name = process->command_line;
	branches_draw(&cell, row);
	if (row->exited && table->by <= BY_COMMAND) {
		exited_draw(cell, row, name, row->depth == 0 && !sheet->own_threads);
		return;
	}
	area_put_left(&cell, MIN(cell.width, text_width(name)), standin ? STYLE_DIM : style, name);
	if (table->by == BY_THREAD && !sheet->own_threads && !standin)
		thread_owner_draw(cell, row);
}

const char *duration_format(double seconds, char out[VALUE_TEXT_SIZE])
{
	long whole = lround(fmin(fmax(seconds, 0), 1e12));

	if (seconds > 0 && seconds < 0.0995)
		snprintf(out, VALUE_TEXT_SIZE, "%.*fms", seconds < 0.001 ? 2 : 0, seconds * 1000);
	else if (seconds < 9.95)
		snprintf(out, VALUE_TEXT_SIZE, "%.1fs", fmax(seconds, 0));
	else if (whole < 60)
		snprintf(out, VALUE_TEXT_SIZE, "%lds", whole);
	else if (whole < 3600)
		snprintf(out, VALUE_TEXT_SIZE, "%ldm%02lds", whole / 60, whole % 60);
	else
		snprintf(out, VALUE_TEXT_SIZE, "%ldh%02ldm", whole / 3600, whole / 60 % 60);
	return out;
}

const char *clock_format(double time, char out[VALUE_TEXT_SIZE])
{
	time_t whole = (time_t)fmin(fmax(time, 0), 1e12);
	struct tm parts;

	if (!localtime_r(&whole, &parts) || !strftime(out, VALUE_TEXT_SIZE, "%F %T", &parts))
		snprintf(out, VALUE_TEXT_SIZE, "?");
	return out;
}
