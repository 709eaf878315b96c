#include "keyboard.h"

#include "base/text.h"

#include <curses.h>

enum { ESCAPE_MS = 20, SEQUENCE_MS = 100, SEQUENCE_SIZE = 32, FUNCTION_KEYS = 12 };
enum { BUTTON_MODIFIERS = 4 | 8 | 16, BUTTON_WHEEL_UP = 64, BUTTON_WHEEL_DOWN = 65 };

// Terminfo has one spelling for each key, and terminals that share a TERM differ in theirs.
static const struct {
	int key, curses_key;
	const char *sequences[4]; // what follows "ESC [" or "ESC O"
} keys[] = {
	{ INPUT_UP, KEY_UP, { "A" } },
	{ INPUT_DOWN, KEY_DOWN, { "B" } },
	{ INPUT_RIGHT, KEY_RIGHT, { "C" } },
	{ INPUT_LEFT, KEY_LEFT, { "D" } },
	{ INPUT_HOME, KEY_HOME, { "H", "1~", "7~" } },
	{ INPUT_END, KEY_END, { "F", "4~", "8~" } },
	{ INPUT_PAGE_UP, KEY_PPAGE, { "5~" } },
	{ INPUT_PAGE_DOWN, KEY_NPAGE, { "6~" } },
	{ INPUT_DELETE, KEY_DC, { "3~" } },
	{ INPUT_BACK_TAB, KEY_BTAB, { "Z" } },
	{ INPUT_F(1), KEY_F(1), { "P", "11~" } },
	{ INPUT_F(10), KEY_F(10), { "21~" } },
	{ INPUT_ENTER, KEY_ENTER },
	{ INPUT_ENTER, '\r' },
	{ INPUT_BACKSPACE, KEY_BACKSPACE },
	{ INPUT_BACKSPACE, '\b' },
	{ KEYBOARD_RECEIPT, ERR, { "0n" } },
};

void keyboard_start(void)
{
	noecho();
	meta(stdscr, TRUE);
	keypad(stdscr, TRUE);
	set_escdelay(ESCAPE_MS);
	// Curses reads only the mouse protocol that TERM names, and merges clicks that come close.
	keyok(KEY_MOUSE, FALSE);
}

static int next_code(int milliseconds)
{
	timeout(milliseconds);
	return getch();
}

// The column and the line count from 1.
static struct input mouse_input(int button, int column, int line)
{
	struct input input = { KEYBOARD_IGNORED, column - 1, line - 1 };

	button &= ~BUTTON_MODIFIERS;
	if (button == 0)
		input.key = INPUT_CLICK;
	else if (button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN)
		input.key = button == BUTTON_WHEEL_UP ? INPUT_WHEEL_UP : INPUT_WHEEL_DOWN;
	return input;
}

static struct input read_old_mouse_report(void)
{
	int button = next_code(SEQUENCE_MS), column = next_code(SEQUENCE_MS);

	return mouse_input(button - ' ', column - ' ', next_code(SEQUENCE_MS) - ' ');
}

static struct input decode_sequence(const char *sequence)
{
	int button, column, line;
	char action;

	if (sscanf(sequence, "<%4d;%4d;%4d%c", &button, &column, &line, &action) == 4 &&
	    action == 'M')
		return mouse_input(button, column, line);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		for (const char *const *known = keys[i].sequences; *known; known++)
			if (strcmp(*known, sequence) == 0)
				return (struct input){ keys[i].key };
	return (struct input){ KEYBOARD_IGNORED };
}

// Takes the whole of a sequence, so that the tail of an unknown one is never run as keys.
static struct input read_after_escape(void)
{
	char sequence[SEQUENCE_SIZE] = "";
	int opener = next_code(0), code;
	size_t length = 0;

	if (opener != '[' && opener != 'O') {
		if (opener != ERR)
			ungetch(opener);
		return (struct input){ INPUT_ESCAPE };
	}
	do {
		code = next_code(SEQUENCE_MS);
		if (length + 1 < sizeof sequence)
			sequence[length++] = (char)code;
	} while (code >= ' ' && code < '@');
	if (strcmp(sequence, "M") == 0)
		return opener == '[' ? read_old_mouse_report() : (struct input){ INPUT_ENTER };
	return decode_sequence(sequence);
}

static int read_character(int lead)
{
	char bytes[TEXT_CHARACTER_BYTES + 1] = { (char)lead };
	const char *text = bytes;

	for (int i = 1; i < TEXT_CHARACTER_BYTES && lead >= 0xc0 && lead & 0x80 >> i; i++)
		bytes[i] = (char)next_code(ESCAPE_MS);

	uint32_t character = text_next(&text);
	return character == TEXT_REPLACEMENT || character == '?' ? KEYBOARD_IGNORED
								 : (int)character;
}

static int translate(int code)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].curses_key == code)
			return keys[i].key;
	if (code >= KEY_F(1) && code <= KEY_F(FUNCTION_KEYS))
		return INPUT_F(code - KEY_F0);
	if (code == 0 || code >= KEY_MIN)
		return KEYBOARD_IGNORED;
	return code < 0x80 ? code : read_character(code);
}

struct input keyboard_read(void)
{
	int code = next_code(0);

	if (code == INPUT_ESCAPE)
		return read_after_escape();
	return (struct input){ code == ERR ? 0 : translate(code) };
}
