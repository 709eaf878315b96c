// Lines of cells that print as aligned columns.
#pragma once

#include "base/error.h"
#include "buffer.h"

enum alignment { ALIGN_RIGHT, ALIGN_LEFT };

struct grid_column {
	int width;
	enum alignment alignment;
};

// All zeros is an empty grid. The first line that has a column sets its alignment.
struct grid {
	ARRAY(struct grid_column) columns;
	struct buffer text; // each cell and a NUL; a line ends with a cell that is "\n"
	size_t column;	    // of the next cell
	size_t printed;	    // bytes of `text`
};

void grid_clear(struct grid *grid);
#define AUTO_GRID __attribute__((cleanup(grid_clear)))

void grid_add(struct grid *grid, enum alignment alignment, const char *text);
PRINTF_LIKE(3)
void grid_printf(struct grid *grid, enum alignment alignment, const char *format, ...);
void grid_end_line(struct grid *grid);

// Prints the next line. Columns that are empty throughout are left out.
void grid_print_line(struct grid *grid, int indent, FILE *out);
void grid_print(struct grid *grid, int indent, FILE *out); // all that are left
