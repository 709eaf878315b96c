// A dashboard with a canvas, driven as a user would drive it.
#pragma once

#include "support/test.h"
#include "ui/input.h"
#include "views/dashboard.h"

struct screen {
	struct dashboard *dashboard;
	struct canvas *canvas;
	char *text;
};

// A NULL `setup` is that of a plain `pmutop`.
struct screen *screen_create(int width, int height, const struct dashboard_setup *setup);
// A plain one that has been shown a snapshot, which it releases, and given keys.
struct screen *screen_open(int width, int height, struct snapshot *snapshot, const char *keys);
struct dashboard_setup screen_default_setup(void);
void screen_destroy(struct screen *screen); // accepts NULL
DEFINE_CLEANUP(screen, screen_destroy)

void screen_resize(struct screen *screen, int width, int height);
// Each gives input and then draws, as the main loop does.
void screen_show(struct screen *screen, const struct snapshot *snapshot);
void screen_press(struct screen *screen, int key);
void screen_type(struct screen *screen, const char *keys);  // "\n" is Enter and "\033" is Esc
void screen_click(struct screen *screen, const char *text); // where that text first appears

// Each draws, and returns text that lasts until the next call.
const char *screen_text(struct screen *screen);
const char *screen_lines(struct screen *screen, int first, int count); // from 0
const char *screen_line_with(struct screen *screen, const char *part); // fails if there is none
const char *screen_selected_line(struct screen *screen);	       // "" if there is none
// The style in which `text` first appears.
enum style screen_style_of(struct screen *screen, const char *text);

// Compares two pictures, and prints both if they differ.
#define assert_picture(actual, expected)                                                           \
	do {                                                                                       \
		const char *got_ = (actual), *wanted_ = (expected);                                \
		if (strcmp(got_, wanted_) != 0) {                                                  \
			fprintf(stderr, "The screen is\n%s\nand should be\n%s\n", got_, wanted_);  \
			fail_msg("the pictures differ");                                           \
		}                                                                                  \
	} while (0)

#define assert_lacks(text, part)                                                                   \
	do {                                                                                       \
		const char *text_ = (text), *part_ = (part);                                       \
		if (strstr(text_, part_))                                                          \
			fail_msg("\"%s\" is in \"%s\"", part_, text_);                             \
	} while (0)
