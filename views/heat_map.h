// One metric of many CPUs at once: a cell for each row of a table, in its order.
#pragma once

#include "sheet.h"

// As it was last drawn.
struct heat_map {
	struct area area;
	int per_line, cell_width;
	size_t first; // the first cell in view
};

// Takes the lines that it needs off *area.
void heat_map_draw(struct heat_map *map, struct area *area, const struct sheet *sheet,
		   size_t metric);
// Arrows, Home, End and clicks move the sheet's selection.
bool heat_map_input(const struct heat_map *map, struct sheet *sheet, struct input input);
