// Lists, a line editor, boxes and wrapped text. A zeroed widget is ready for use.
#pragma once

#include "ui/input.h"

// The cursor and scroll position of a list that the caller draws:
//	list_layout(&list, body, count);
//	for (size_t i = list.top; i < list.end; i++) ...
struct list {
	size_t selected, count;
	size_t top, end; // the items in view
	struct area area;
};

// Keeps the selection inside `count` items and in view.
void list_layout(struct list *list, struct area area, size_t count);
// Arrows, pages, Home, End, the wheel and a click inside the list. False for anything else.
bool list_input(struct list *list, struct input input);
// The same for text with no cursor: moves `top`, and no click is taken.
void list_layout_text(struct list *list, struct area area, size_t count);
bool list_scroll(struct list *list, struct input input);

enum { EDITOR_SIZE = 1024 };

struct editor {
	char text[EDITOR_SIZE];
	size_t cursor; // in bytes
};

enum editor_result { EDITOR_UNCHANGED, EDITOR_CHANGED, EDITOR_ACCEPTED, EDITOR_CANCELLED };

void editor_set(struct editor *editor, const char *text); // NULL empties it
// Characters, arrows, Home, End, Backspace, Delete, Ctrl-A, -E, -K, -U, -W, Enter and Esc.
enum editor_result editor_input(struct editor *editor, struct input input);
// Scrolls sideways to keep the cursor in view.
void editor_draw(const struct editor *editor, struct area line, const char *prompt);

// Draws "─ title ──────" along `line`. `title` may be NULL, here and below.
void rule_draw(struct area line, const char *title);
// Clears a framed box in the middle of `area` and returns its inside: `width` by `height` or less.
struct area box_draw(struct area area, int width, int height, const char *title);

struct menu_item {
	const char *name;
	const char *detail; // may be NULL
	bool current;	    // marked with "*"
};

// A box of choices; move in it with list_input.
void menu_draw(struct list *list, struct area area, const char *title,
	       const struct menu_item items[], size_t count);

// Wraps `text` as wrap_text does, and takes the lines it uses off *area.
void paragraph_draw(struct area *area, enum style style, const char *text);
// Wrapped text that list_scroll moves. Lines that end in ':' are headings.
void pager_draw(struct list *list, struct area area, const char *text);
