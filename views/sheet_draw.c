// A table's titles and the rows in view. Only cells that are on the screen are evaluated.
#include "base/text.h"
#include "cells.h"
#include "functions.h"
#include "state.h"

typedef void cell_drawer(struct area cell, struct sheet *sheet, const struct column *column,
			 const struct row *row);

static void draw_number(struct area cell, struct sheet *sheet, const struct column *column,
			const struct row *row)
{
	char text[VALUE_TEXT_SIZE] = "";

	(void)sheet;
	if (column->kind == COLUMN_MEMBERS)
		snprintf(text, sizeof text, "%u", row->cpu ? row->cpus : row->processes);
	else if (row->folded)
		snprintf(text, sizeof text, "(x%u)", row->processes);
	else if (row->cpu || row->number > 0)
		snprintf(text, sizeof text, "%d", row->number);
	area_put_right(&cell, cell.width, row->exited ? STYLE_DIM : STYLE_TEXT, text);
}

static void draw_user(struct area cell, struct sheet *sheet, const struct column *column,
		      const struct row *row)
{
	(void)sheet, (void)column;
	area_put_left(&cell, cell.width, STYLE_DIM, row->process->user);
}

static void draw_core_kind(struct area cell, struct sheet *sheet, const struct column *column,
			   const struct row *row)
{
	const struct schema *schema = sheet->table->snapshot->schema;

	(void)column;
	if (row->cpu->kind < schema->kinds.count)
		area_put_left(&cell, cell.width, STYLE_TEXT,
			      schema->kinds.items[row->cpu->kind].name);
}

static void draw_time(struct area cell, struct sheet *sheet, const struct column *column,
		      const struct row *row)
{
	struct value seconds = row_fact(sheet->table, row, BUILTIN_CPU_NS);
	char text[VALUE_TEXT_SIZE];

	(void)column;
	area_put_right(&cell, cell.width, seconds.missing ? STYLE_DIM : STYLE_TEXT,
		       seconds.missing ? value_format(seconds, 0, cell.width, text)
				       : duration_format(seconds.number, text));
}

static void draw_bar(struct area cell, struct sheet *sheet, const struct column *column,
		     const struct row *row)
{
	double shares[GRAPH_SEGMENTS], sum = 0;
	char reason[VALUE_TEXT_SIZE];
	const char *mark = "";

	for (size_t i = 0; i < column->metric_count; i++) {
		struct value value = row_metric(sheet->table, row, column->metrics[i]);

		if (value.missing) {
			area_put(&cell, STYLE_DIM, value_format(value, 0, cell.width, reason));
			return;
		}
		shares[i] = MAX(value.number, 0);
		sum += shares[i];
		mark = *mark ? mark : rough_mark(value);
	}
	area_put(&cell, STYLE_TEXT, mark);
	// Parts are percentages, and estimates may add up to a little more than the whole.
	for (size_t i = 0; i < column->metric_count; i++)
		shares[i] /= MAX(sum, 100);
	graph_stacked_bar(cell, shares, column->metric_count);
}

static void draw_hint(struct area cell, struct sheet *sheet, const struct column *column,
		      const struct row *row)
{
	const struct hint *hint = row_hint(sheet->table, row);

	(void)column;
	if (hint)
		area_put_left(&cell, cell.width, STYLE_HINT, hint->name);
}

static void draw_metric(struct area cell, struct sheet *sheet, const struct column *column,
			const struct row *row)
{
	metric_draw(cell, sheet, row, column->metrics[0]);
}

static void draw_name(struct area cell, struct sheet *sheet, const struct column *column,
		      const struct row *row)
{
	(void)column;
	if (sheet->table->by == BY_SYSTEM)
		area_put(&cell, STYLE_STRONG, row->name);
	else
		name_draw(cell, sheet, row);
}

static void draw_function(struct area cell, struct sheet *sheet, const struct column *column,
			  const struct row *row)
{
	(void)column;
	if (sheet->table->by >= BY_CPU || !process_is_standin(row->process))
		hot_function_draw(cell, sheet, row);
}

static cell_drawer *const drawers[COLUMN_KIND_COUNT] = {
	[COLUMN_NUMBER] = draw_number,	   [COLUMN_USER] = draw_user,
	[COLUMN_MEMBERS] = draw_number,	   [COLUMN_CORE_KIND] = draw_core_kind,
	[COLUMN_METRIC] = draw_metric,	   [COLUMN_BAR] = draw_bar,
	[COLUMN_HINT] = draw_hint,	   [COLUMN_NAME] = draw_name,
	[COLUMN_FUNCTION] = draw_function, [COLUMN_TIME] = draw_time,
};

// A column's last cell parts it from the next. A metric has its mark there.
static struct area cell_of(struct area line, const struct column *column)
{
	return area_part(line, column->x + column->indent, 0,
			 column->width - column->indent - (column->kind != COLUMN_METRIC), 1);
}

static void draw_row(struct area line, struct sheet *sheet, const struct row *row)
{
	bool offline = row->cpu && row->cpus == 0;

	FOR_EACH (column, &sheet->columns.all) {
		struct area cell = cell_of(line, column);

		if (column->width == 0)
			continue;
		if (offline && column->kind >= COLUMN_TIME) {
			cell = area_part(line, column->x + 1, 0, line.width, 1);
			area_put(&cell, STYLE_DIM, "offline");
			return;
		}
		drawers[column->kind](cell, sheet, column, row);
	}
}

static void draw_title(struct area line, const struct sheet *sheet, const struct column *column)
{
	bool sorted = column - sheet->columns.all.items == sheet->columns.sorted;
	bool descending = (column->kind == COLUMN_METRIC || column->kind == COLUMN_TIME) !=
			  sheet->order->reverse;
	struct area cell = area_part(line, column->x, 0, column->width, 1);
	int width = text_width(column->title);

	area_take_left(&cell, column->right ? cell.width - width - 1 : column->indent);
	area_printf(&cell, sorted ? STYLE_SORTED : STYLE_HEADER, "%s%s", column->title,
		    !sorted	 ? ""
		    : descending ? "▼"
				 : "▲");
}

static void draw_titles(struct area line, struct sheet *sheet)
{
	struct columns *columns = &sheet->columns;

	columns_layout(columns, line);
	area_fill(line, STYLE_HEADER, " ");
	FOR_EACH (column, &columns->all)
		if (column->width > 0)
			draw_title(line, sheet, column);
	if (line.width < 40 || !(columns->scroll || columns->more))
		return;
	line = area_take_right(&line, 1 + (columns->scroll && columns->more));
	area_printf(&line, STYLE_HEADER, "%s%s", columns->scroll ? "←" : "",
		    columns->more ? "→" : "");
}

static void draw_legends(struct area *area, const struct columns *columns)
{
	FOR_EACH (column, &columns->all) {
		if (column->kind != COLUMN_BAR || column->width == 0 || area->height < 4)
			continue;

		struct area line = area_take_bottom(area, 1);

		area_printf(&line, STYLE_DIM, " %s: ", column->title);
		for (size_t i = 0; i < column->metric_count; i++)
			graph_segment_key(&line, i,
					  columns->schema->metrics.items[column->metrics[i]].title);
	}
}

// A stacked bar keeps its colours.
static void mark_selected(struct area line, const struct columns *columns)
{
	int x = 0;

	FOR_EACH (column, &columns->all) {
		if (column->kind != COLUMN_BAR || column->width == 0)
			continue;
		area_restyle(area_part(line, x, 0, column->x + 1 - x, 1), STYLE_SELECTION);
		x = column->x + column->width - 1;
	}
	area_restyle(area_part(line, x, 0, line.width - x, 1), STYLE_SELECTION);
}

void sheet_draw(struct sheet *sheet, struct area area, bool cursor)
{
	draw_titles(area_take_top(&area, 1), sheet);
	draw_legends(&area, &sheet->columns);
	list_layout(&sheet->list, area, sheet->table->rows.count);
	for (size_t i = sheet->list.top; i < sheet->list.end; i++) {
		struct area line = area_take_top(&area, 1);

		draw_row(line, sheet, sheet->table->rows.items[i]);
		if (cursor && i == sheet->list.selected)
			mark_selected(line, &sheet->columns);
	}
}
