#include "grid.h"

#include "base/format.h"
#include "base/text.h"

// One very long cell pushes its own line out, and not all the others.
enum { GAP = 2, WIDEST_COLUMN = 60 };

bool grid_next_pass(struct grid *grid)
{
	if (grid->pass == GRID_PRINTING) {
		free(grid->widths.items);
		return false;
	}
	grid->pass++;
	grid->owed = grid->indent;
	return true;
}

static void print_cell(struct grid *grid, enum alignment alignment, const char *text, int padding)
{
	grid->owed += alignment == ALIGN_RIGHT ? padding : 0;
	for (; *text && grid->owed > 0; grid->owed--)
		fputc(' ', grid->out);
	fputs(text, grid->out);
	grid->owed += (alignment == ALIGN_LEFT ? padding : 0) + GAP;
}

void grid_add(struct grid *grid, enum alignment alignment, const char *text)
{
	int width = text_width(text);

	if (grid->column == grid->widths.count)
		(void)ARRAY_ADD(&grid->widths);
	int *widest = &grid->widths.items[grid->column++];
	if (grid->pass == GRID_PRINTING)
		print_cell(grid, alignment, text, MAX(*widest - width, 0));
	else
		*widest = MAX(*widest, MIN(width, WIDEST_COLUMN));
}

void grid_printf(struct grid *grid, enum alignment alignment, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_NEW(format);

	grid_add(grid, alignment, text);
}

void grid_end_line(struct grid *grid)
{
	if (grid->pass == GRID_PRINTING)
		fputc('\n', grid->out);
	grid->column = 0;
	grid->owed = grid->indent;
}
