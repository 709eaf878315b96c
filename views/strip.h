// A line of pieces, of which the least important are left out until the rest fit.
#pragma once

#include "ui/canvas.h"

enum { STRIP_PIECES = 24, STRIP_GAP = 2 };

struct piece {
	int priority;
	enum style style;
	char text[160];
	int width;	  // that of the text at first; widen it to draw more there
	struct area area; // set by strip_draw(): what the text left of it; empty if it did not fit
};

// All zeros is an empty one.
struct strip {
	struct piece pieces[STRIP_PIECES];
	size_t count;
};

// Past STRIP_PIECES, each replaces the last.
PRINTF_LIKE(4)
struct piece *strip_add(struct strip *strip, int priority, enum style style, const char *format,
			...);
int strip_width(const struct strip *strip);
// Leaves out pieces until the rest fit, or one is left. Drawing does so too.
void strip_fit(struct strip *strip, int width);
void strip_draw(struct strip *strip, struct area line);
