#include "charts.h"

#include "base/text.h"
#include "cells.h"

#include <math.h>

enum { LEAST_WIDTH = 39, MOST_COLUMNS = 4, MOST_HEIGHT = 8, NUMBER = 8, AXIS = 6 };

struct grid {
	int count, columns, rows;
	int height; // of each chart: 1 for a sparkline beside the numbers, else with a line of them
	int title_width;
};

static struct grid grid_for(const struct schema *schema, struct area area)
{
	struct grid grid = { 0 };

	FOR_EACH (metric, &schema->metrics) {
		grid.count += !metric->hidden || metric->bar;
		if (!metric->hidden || metric->bar)
			grid.title_width =
				MAX(grid.title_width, MIN(text_width(metric->title), 20));
	}

	int most = MAX(area.width / LEAST_WIDTH, 1);

	grid.columns = MAX(MIN(MIN(most, MOST_COLUMNS), grid.count), 1);
	if (grid.columns * area.height < grid.count)
		grid.columns = most;
	grid.rows = MAX((grid.count + grid.columns - 1) / grid.columns, 1);
	grid.columns = MAX((grid.count + grid.rows - 1) / grid.rows, 1);
	grid.height = MIN(area.height / grid.rows, MOST_HEIGHT);
	if (grid.height < 3)
		grid.height = 1;
	return grid;
}

int charts_height(const struct schema *schema, struct area area)
{
	struct grid grid = grid_for(schema, area);

	return MIN(grid.rows * grid.height, area.height);
}

static void draw_numbers(const struct charts *charts, struct area *line, size_t index,
			 int title_width)
{
	const struct sheet *now = charts->now;
	const struct metric *metric = &now->table->snapshot->schema->metrics.items[index];
	const struct table *total = charts->total;
	bool sorted = metric == columns_sorted_metric(&now->columns);

	area_put_left(line, title_width, sorted ? STYLE_TITLE : STYLE_STRONG,
		      metric_title(metric, now->totals));
	metric_draw(area_take_left(line, NUMBER), now, sheet_selected(now), index);
	if (now->totals || total->rows.count == 0 ||
	    total->snapshot->schema != now->table->snapshot->schema)
		return;
	area_put(line, STYLE_DIM, metric->total_title ? " sum" : " avg");
	value_draw(area_take_left(line, NUMBER - 1), metric,
		   row_metric(total, total->rows.items[0], index), true);
}

// A chart with an axis can show a small value large, unless it prints as next to nothing. A steady
// one should not fill it, unless it is a whole.
static double top_with_room(const struct metric *metric, const double values[], size_t count)
{
	double largest = 0, least_top = pow(10, 1 - metric->decimals);

	for (size_t i = 0; i < count; i++)
		largest = fmax(largest, values[i]);
	if (largest < least_top)
		return least_top;
	if (metric->unit && strcmp(metric->unit, "%") == 0 && round(largest) == 100)
		return 100;

	// A round number, which seldom changes.
	double unit = pow(10, floor(log10(largest)));

	return unit * (floor(largest / unit) + 1);
}

static void draw_chart(const struct charts *charts, struct area area, size_t index)
{
	const struct schema *schema = charts->now->table->snapshot->schema;
	const struct metric *metric = &schema->metrics.items[index];
	struct area axis = area_take_left(&area, area.height > 1 ? AXIS : 0);
	double values[TREND_POINTS], top = metric_scale(metric);
	char text[VALUE_TEXT_SIZE];

	area = area_take_left(&area, TREND_POINTS);
	trend_series(charts->trend, charts->feed, charts->query, schema, index, values, area.width);
	if (area.height == 1) {
		graph_sparkline(area, STYLE_CHART, values, area.width, top);
		return;
	}
	top = graph_chart(area, STYLE_CHART, values, area.width,
			  metric_is_load(metric) ? top : top_with_room(metric, values, area.width));
	area_fill(area_take_right(&axis, 1), STYLE_BORDER, "│");

	struct area bottom = area_take_bottom(&axis, 1);

	area_put_right(&bottom, bottom.width, STYLE_DIM, "0");
	area_put_right(&axis, axis.width, STYLE_DIM,
		       value_format(value_of(top), metric->decimals, axis.width, text));
}

void charts_draw(const struct charts *charts, struct area area)
{
	const struct schema *schema = charts->now->table->snapshot->schema;
	struct grid grid = grid_for(schema, area);
	int width = area.width / grid.columns, place = 0;

	for (size_t i = 0; i < schema->metrics.count; i++) {
		if (schema->metrics.items[i].hidden && !schema->metrics.items[i].bar)
			continue;

		struct area cell =
			area_part(area, place % grid.columns * width + 1,
				  place / grid.columns * grid.height, width - 2, grid.height);
		struct area line = area_take_top(&cell, 1);

		place++;
		if (area_is_empty(line))
			return;
		draw_numbers(charts, &line, i, grid.title_width);
		draw_chart(charts, grid.height > 1 ? cell : line, i);
	}
}
