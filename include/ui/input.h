// A key press or a mouse action, and tables that bind keys.
#pragma once

#include "ui/canvas.h"

// A key is a Unicode character or one of these. They are not called KEY_, which curses takes.
enum {
	INPUT_TAB = '\t',
	INPUT_ENTER = '\n',
	INPUT_ESCAPE = 27,
	INPUT_BACKSPACE = 127,
	INPUT_UP = 0x110000,
	INPUT_DOWN,
	INPUT_LEFT,
	INPUT_RIGHT,
	INPUT_PAGE_UP,
	INPUT_PAGE_DOWN,
	INPUT_HOME,
	INPUT_END,
	INPUT_DELETE,
	INPUT_BACK_TAB,
	INPUT_CLICK,
	INPUT_WHEEL_UP,
	INPUT_WHEEL_DOWN,
	INPUT_F1, // to INPUT_F(12)
};
#define INPUT_F(number) (INPUT_F1 - 1 + (number))
#define INPUT_CONTROL(letter) ((letter)&0x1f)

struct input {
	int key;
	int x, y; // the cell of a click or of the wheel
};

// One row of a key table, which both dispatches and writes the help. A zeroed row ends the table.
struct binding {
	int keys[3];	   // 0 where there are fewer
	const char *label; // a word for the key bar; NULL keeps the key off it
	const char *help;
	void (*run)(void *context); // NULL for a key that is only described here
};

// Runs the row that has `key`. False if there is none. `keys` may be NULL, here and below.
bool keys_dispatch(const struct binding *keys, int key, void *context);
// Writes "/ Filter  q Quit": each labelled row that fits whole.
void keys_draw_bar(struct area *line, const struct binding *keys);
// The key of the entry that keys_draw_bar puts at column x, or 0. Cuts *line as that does.
int keys_bar_key_at(struct area *line, const struct binding *keys, int x);
// Writes "? h F1", and returns `out`.
const char *binding_keys_label(const struct binding *binding, char *out, size_t size);
