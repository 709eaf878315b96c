// A grid of cells that views draw on, through areas that clip. Any size is safe, 0 included.
// All text is cleaned and cut by display width, so callers pass names as they came.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "ui/style.h"

#include <stdint.h>

enum { CELL_MARKS = 2 };

struct cell {
	uint32_t character;	    // 0 in the right half of a wide character
	uint32_t marks[CELL_MARKS]; // combining characters; 0 where there are fewer
	enum style style;
};

struct canvas {
	int width, height;
	// For locales without UTF-8. Lines, blocks and arrows become their nearest ASCII, and other
	// characters '?', in the same columns: a view just writes "▼" or "─".
	bool ascii;
	struct cell *cells; // line after line
};

struct canvas *canvas_create(int width, int height, bool ascii);
void canvas_destroy(struct canvas *canvas); // accepts NULL
DEFINE_CLEANUP(canvas, canvas_destroy)
void canvas_clear(struct canvas *canvas);
struct cell *canvas_cell(const struct canvas *canvas, int x, int y); // NULL outside

// A rectangle that lies inside its canvas. x and y count from the canvas's corner.
// It may be kept after drawing for area_contains, which does not touch the canvas.
struct area {
	struct canvas *canvas;
	int x, y, width, height;
};

struct area canvas_area(struct canvas *canvas);
// x and y count from the corner of `area`, and the part is clipped to it.
struct area area_part(struct area area, int x, int y, int width, int height);
struct area area_centre(struct area area, int width, int height);
// Each cuts up to `size` lines or columns off one side of *area, and returns them.
struct area area_take_top(struct area *area, int size);
struct area area_take_bottom(struct area *area, int size);
struct area area_take_left(struct area *area, int size);
struct area area_take_right(struct area *area, int size);
bool area_is_empty(struct area area);
bool area_contains(struct area area, int x, int y); // x and y as a mouse input has them

// `glyph` is one character, such as " " or "─".
void area_fill(struct area area, enum style style, const char *glyph);
// Keeps the text: for the selected line.
void area_restyle(struct area area, enum style style);

// Writing starts at the top left of *line and cuts the columns it used off *line:
//	struct area line = area_take_top(&body, 1);
//	area_put(&line, STYLE_KEY, "q");
//	area_put(&line, STYLE_TEXT, "Quit");
void area_put(struct area *line, enum style style, const char *text);
PRINTF_LIKE(3) void area_printf(struct area *line, enum style style, const char *format, ...);
// Each uses `width` columns, padding with spaces. Text that is too long ends in "…", so a number
// that the edge of the screen cuts is never read as a smaller one.
void area_put_left(struct area *line, int width, enum style style, const char *text);
void area_put_right(struct area *line, int width, enum style style, const char *text);
// Takes the top line off *area and writes on it, ending in "…" if it is too long.
PRINTF_LIKE(3) void area_line(struct area *area, enum style style, const char *format, ...);
