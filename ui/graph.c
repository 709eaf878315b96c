#include "ui/graph.h"

#include <math.h>

enum { EIGHTHS = 8 };

static const char *const widths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
static const char *const heights[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
static const char *const textures[GRAPH_SEGMENTS] = { "█", "▓", "▒", "░" };

// How many of `steps` a share fills. NAN fills none.
static int steps_of(double share, int steps)
{
	return share > 0 ? (int)lround(fmin(share, 1) * steps) : 0;
}

void graph_bar(struct area line, enum style style, double share)
{
	int eighths = steps_of(share, line.width * EIGHTHS);

	area_fill(area_take_left(&line, eighths / EIGHTHS), style, widths[EIGHTHS]);
	if (eighths % EIGHTHS)
		area_put(&line, style, widths[eighths % EIGHTHS]);
}

void graph_stacked_bar(struct area line, const double shares[], size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < MIN(count, GRAPH_SEGMENTS); i++) {
		int start = steps_of(sum, line.width);

		sum += fmax(shares[i], 0);
		area_fill(area_part(line, start, 0, steps_of(sum, line.width) - start, 1),
			  STYLE_BAR + i, textures[i]);
	}
}

void graph_segment_key(struct area *line, size_t segment, const char *name)
{
	segment %= GRAPH_SEGMENTS;
	area_put(line, STYLE_BAR + segment, textures[segment]);
	area_printf(line, STYLE_TEXT, " %s  ", name);
}

void graph_heat(struct area cells, double share)
{
	if (isnan(share))
		area_fill(cells, STYLE_DIM, "?");
	else
		area_fill(cells, STYLE_HEAT + steps_of(share, HEAT_LEVELS - 1),
			  heights[1 + steps_of(share, EIGHTHS - 1)]);
}

// Zero is a base line, which tells it from the gap of a missing number.
static void draw_column(struct area column, enum style style, double share)
{
	int eighths = 1 + steps_of(share, column.height * EIGHTHS - 1);

	for (; eighths > 0; eighths -= EIGHTHS)
		area_fill(area_take_bottom(&column, 1), style, heights[MIN(eighths, EIGHTHS)]);
}

double graph_chart(struct area area, enum style style, const double values[], size_t count,
		   double top)
{
	size_t first = count - MIN(count, (size_t)area.width);

	for (size_t i = first; i < count; i++)
		if (isfinite(values[i]))
			top = fmax(top, values[i]);
	for (size_t i = count; i-- > first;) {
		struct area column = area_take_right(&area, 1);

		if (isfinite(values[i]))
			draw_column(column, style, top > 0 ? values[i] / top : 0);
	}
	return top;
}

void graph_sparkline(struct area line, enum style style, const double values[], size_t count,
		     double top)
{
	graph_chart(area_take_top(&line, 1), style, values, count, top);
}
