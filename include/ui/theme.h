// How each style looks: themes/*.ini, or a user's own file. See docs/themes.md.
#pragma once

#include "base/error.h"
#include "ui/style.h"

enum { COLOUR_DEFAULT = -1 }; // the terminal's own; the others are 0 to 255

enum { LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_UNDERLINE = 4, LOOK_REVERSE = 8, LOOK_ITALIC = 16 };

struct look {
	short foreground, background;
	unsigned attributes; // LOOK_ bits
};

enum palette { PALETTE_NONE, PALETTE_8, PALETTE_256, PALETTE_COUNT };

// Plain data: copy it freely.
struct theme {
	struct look looks[PALETTE_COUNT][STYLE_COUNT];
};

// `name` is a path if it holds a '/' or ends in ".ini". Otherwise it is a file in the user's themes
// folder, or else a built-in theme. NULL is "default", or "monochrome" if NO_COLOR is set.
MUST_USE bool theme_load(struct theme *theme, const char *name, struct error *err);
