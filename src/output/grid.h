// Lines of cells that print as aligned columns. Nothing is stored: the cells are added twice, once
// to be measured and once to be printed.
//
//	FOR_EACH_PASS (grid, indent, out) {
//		grid_add(&grid, ALIGN_LEFT, "cell");
//		grid_end_line(&grid);
//	}
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum alignment { ALIGN_RIGHT, ALIGN_LEFT };

struct grid {
	int indent;
	enum { GRID_NEW, GRID_MEASURING, GRID_PRINTING } pass;
	FILE *out;
	ARRAY(int) widths;
	size_t column; // of the next cell
	int owed;      // spaces wait until text follows them, so that no line ends in any
};

// False after the second pass, when it has freed what the grid held.
bool grid_next_pass(struct grid *grid);
#define FOR_EACH_PASS(name, spaces, stream)                                                        \
	for (struct grid name = { .indent = (spaces), .out = (stream) }; grid_next_pass(&name);)

void grid_add(struct grid *grid, enum alignment alignment, const char *text);
PRINTF_LIKE(3)
void grid_printf(struct grid *grid, enum alignment alignment, const char *format, ...);
void grid_end_line(struct grid *grid);
