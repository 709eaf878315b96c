#include "grid.h"

#include "base/text.h"

// One very long cell pushes its own line out, and not all the others.
enum { GAP = 2, WIDEST_COLUMN = 60 };

void grid_clear(struct grid *grid)
{
	free(grid->columns.items);
	buffer_clear(&grid->text);
	*grid = (struct grid){ 0 };
}

static void append(struct grid *grid, const char *text)
{
	buffer_append(&grid->text, text, strlen(text) + 1);
}

void grid_add(struct grid *grid, enum alignment alignment, const char *text)
{
	int width = text_width(text);

	if (grid->column == grid->columns.count)
		ARRAY_ADD(&grid->columns)->alignment = alignment;
	struct grid_column *column = &grid->columns.items[grid->column++];
	column->width = MAX(column->width, MIN(width, WIDEST_COLUMN));
	append(grid, text);
}

void grid_printf(struct grid *grid, enum alignment alignment, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvasprintf(format, arguments);
	va_end(arguments);
	grid_add(grid, alignment, text);
}

void grid_end_line(struct grid *grid)
{
	append(grid, "\n");
	grid->column = 0;
}

static const char *take_cell(struct grid *grid)
{
	const char *cell = grid->text.bytes + grid->printed;

	grid->printed += strlen(cell) + 1;
	return *cell == '\n' ? NULL : cell;
}

// Spaces are owed until text follows them, so that no line ends in any.
void grid_print_line(struct grid *grid, int indent, FILE *out)
{
	const struct grid_column *column = grid->columns.items;
	int owed = indent;

	for (const char *cell; (cell = take_cell(grid)); column++) {
		int spare = column->width - text_width(cell), padding = MAX(spare, 0);

		owed += column->alignment == ALIGN_RIGHT ? padding : 0;
		for (; *cell && owed > 0; owed--)
			fputc(' ', out);
		fputs(cell, out);
		owed += (column->alignment == ALIGN_LEFT ? padding : 0) + (column->width ? GAP : 0);
	}
	fputc('\n', out);
}

void grid_print(struct grid *grid, int indent, FILE *out)
{
	while (grid->printed < grid->text.size)
		grid_print_line(grid, indent, out);
}
