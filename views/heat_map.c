#include "heat_map.h"

#include "cells.h"

#include <math.h>

enum { LABEL = 5, NUMBER = 7, LINES_OF_LARGE_CELLS = 4 };

// The roomiest cells that fit, and a power of two of them on a line so that cores line up.
static void lay_out(struct heat_map *map, struct area area, size_t count)
{
	static const int widths[] = { NUMBER + 11, NUMBER + 2, 4, 2 };

	for (size_t i = 0; i < COUNT_OF(widths); i++) {
		map->cell_width = widths[i];
		for (map->per_line = 1; map->per_line * 2 * widths[i] <= area.width - LABEL;)
			map->per_line *= 2;
		if ((size_t)map->per_line *
			    (i == 0 ? MIN(area.height, LINES_OF_LARGE_CELLS) : area.height) >=
		    count)
			break;
	}
}

// Load is drawn against that of a full CPU, and any other metric against its largest value.
static double top_of(const struct table *table, size_t metric)
{
	bool is_load = metric_is_load(&table->snapshot->schema->metrics.items[metric]);
	double top = 0;

	FOR_EACH (row, &table->rows) {
		struct value value =
			is_load ? value_of(100.0 * (*row)->cpus) : row_metric(table, *row, metric);

		if (!value.missing)
			top = MAX(top, value.number);
	}
	return top;
}

static void draw_cell(struct area cell, const struct sheet *sheet, const struct row *row,
		      size_t metric, double top)
{
	struct value value = row_metric(sheet->table, row, metric);
	bool numbered = cell.width > NUMBER;
	struct area mark = area_take_right(&cell, 1);
	struct area block = area_take_right(&cell, cell.width - (numbered ? NUMBER : 0));

	if (row->cpus == 0)
		area_fill(block, STYLE_DIM, "x");
	else if (value.missing == REASON_IDLE)
		area_fill(block, STYLE_DIM, "·");
	else
		graph_heat(block, value.missing ? NAN : top > 0 ? value.number / top : 0);
	if (numbered && row->cpus == 0)
		area_put(&cell, STYLE_DIM, "   off");
	else if (numbered)
		metric_draw(cell, sheet, row, metric);
	if (row == sheet_selected(sheet))
		area_put(&mark, STYLE_SELECTION, "<");
}

static void draw_legend(struct area line, const struct sheet *sheet, size_t index, double top)
{
	const struct metric *metric = &sheet->table->snapshot->schema->metrics.items[index];
	char text[VALUE_TEXT_SIZE];

	area_printf(&line, STYLE_TITLE, " %s by %s", metric_title(metric, sheet->totals),
		    grouping_names[sheet->table->by]);
	area_put(&line, STYLE_TEXT, "   0 ");
	for (int level = 0; level < HEAT_LEVELS; level++)
		graph_heat(area_take_left(&line, 2), level / (HEAT_LEVELS - 1.0));
	area_printf(&line, STYLE_TEXT, " %s",
		    value_format(value_of(top), metric->decimals, 6, text));
	area_put(&line, STYLE_DIM, "   · idle  ? missing  x offline");
}

static void draw_selected(struct area line, const struct sheet *sheet, const struct row *row)
{
	const struct schema *schema = sheet->table->snapshot->schema;

	area_printf(&line, STYLE_STRONG, " %s ", row->name);
	if (sheet->table->by <= BY_CORE && schema->kinds.count > 1 &&
	    row->cpu->kind < schema->kinds.count)
		area_printf(&line, STYLE_TEXT, "%s ", schema->kinds.items[row->cpu->kind].name);
	if (row->cpus == 0) {
		area_put(&line, STYLE_DIM, "offline");
		return;
	}
	FOR_EACH (column, &sheet->columns.all) {
		if (column->kind != COLUMN_METRIC || line.width < column->least + 8)
			continue;
		area_printf(&line, STYLE_DIM, " %s", column->title);
		metric_draw(area_take_left(&line, 7), sheet, row, column->metrics[0]);
	}
}

void heat_map_draw(struct heat_map *map, struct area *area, const struct sheet *sheet,
		   size_t metric)
{
	const struct table *table = sheet->table;
	double top = top_of(table, metric);

	draw_legend(area_take_top(area, 1), sheet, metric, top);

	struct area room = area_part(*area, 0, 0, area->width, MAX(area->height - 1, 1));

	lay_out(map, room, table->rows.count);

	// Large cells would run into the legend's own.
	int gap = map->cell_width > NUMBER + 2 && room.height > LINES_OF_LARGE_CELLS + 2;

	area_take_top(area, gap);

	size_t per_line = map->per_line, lines = (table->rows.count + per_line - 1) / per_line;
	size_t page = per_line * MAX(room.height, 1);
	struct area cells = map->area = area_take_top(area, (int)MIN(lines, (size_t)room.height));

	map->first = sheet->list.selected / page * page;
	for (size_t i = map->first; i < table->rows.count && cells.height > 0;) {
		struct area line = area_take_top(&cells, 1);

		area_printf(&line, STYLE_DIM, "%*d ", LABEL - 1, table->rows.items[i]->number);
		for (size_t end = MIN(i + per_line, table->rows.count); i < end; i++)
			draw_cell(area_take_left(&line, map->cell_width), sheet,
				  table->rows.items[i], metric, top);
	}
	area_take_top(area, gap);
	draw_selected(area_take_top(area, 1), sheet, sheet_selected(sheet));
}

// -1 if the input is not for the map.
static long target_of(const struct heat_map *map, long at, long count, struct input input)
{
	int column = (input.x - map->area.x - LABEL) / MAX(map->cell_width, 1);

	switch (input.key) {
	case INPUT_LEFT:
		return MAX(at - 1, 0);
	case INPUT_RIGHT:
		return at + 1;
	case INPUT_UP:
	case INPUT_WHEEL_UP:
		return at >= map->per_line ? at - map->per_line : at;
	case INPUT_DOWN:
	case INPUT_WHEEL_DOWN:
		return at + map->per_line;
	case INPUT_HOME:
		return 0;
	case INPUT_END:
		return count - 1;
	case INPUT_CLICK:
		if (!area_contains(map->area, input.x, input.y))
			return -1;
		return (long)map->first + (input.y - map->area.y) * map->per_line +
		       MAX(MIN(column, map->per_line - 1), 0);
	default:
		return -1;
	}
}

bool heat_map_input(const struct heat_map *map, struct sheet *sheet, struct input input)
{
	long count = (long)sheet->table->rows.count;
	long target = target_of(map, (long)sheet->list.selected, count, input);

	if (target < 0 || count == 0)
		return false;
	sheet_select(sheet, MIN(target, count - 1));
	return true;
}
