#include "ui/terminal.h"

#include "keyboard.h"
#include "rescue.h"
#include "terminfo.h"

#include "base/text.h"

#include <curses.h>
#include <langinfo.h>
#include <poll.h>
#include <wchar.h>

enum { USUAL_COLUMNS = 80, USUAL_LINES = 24, MOST_COLUMNS = 2000, MOST_LINES = 1000 };

struct pen {
	attr_t attributes;
	short pair;
	bool shows_on_space;
};

struct terminal {
	struct line line;
	SCREEN *screen;
	struct pen pens[STYLE_COUNT];
	struct canvas *canvas, *shown;
	bool stale; // the terminal may show anything
};

bool terminal_is_usable(void)
{
	return isatty(STDOUT_FILENO) && terminfo_choose();
}

static attr_t curses_attributes(unsigned bits)
{
	static const attr_t attributes[] = { A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE, A_ITALIC };
	attr_t result = A_NORMAL;

	for (size_t i = 0; i < COUNT_OF(attributes); i++)
		if (bits & 1u << i)
			result |= attributes[i];
	return result;
}

static enum palette terminal_palette(void)
{
	if (!has_colors() || COLORS < 8 || COLOR_PAIRS <= STYLE_COUNT)
		return PALETTE_NONE;
	// Past 256, colours are red, green and blue values, and only the first eight are names.
	return COLORS == 256 ? PALETTE_256 : PALETTE_8;
}

static void set_theme(struct terminal *terminal, const struct theme *theme)
{
	enum palette palette = terminal_palette();

	for (int style = 0; style < STYLE_COUNT; style++) {
		const struct look *look = &theme->looks[palette][style];
		bool plain =
			look->foreground == COLOUR_DEFAULT && look->background == COLOUR_DEFAULT;
		short pair = (short)(plain ? 0 : style + 1);

		if (!plain)
			init_pair(pair, look->foreground, look->background);
		terminal->pens[style] = (struct pen){
			curses_attributes(look->attributes), pair,
			look->background != theme->looks[palette][STYLE_TEXT].background ||
				look->attributes & (LOOK_UNDERLINE | LOOK_REVERSE)
		};
	}
	terminal_repaint(terminal);
}

static void start_curses(void)
{
	start_color();
	use_default_colors();
	leaveok(stdscr, TRUE);
	typeahead(-1);
	idcok(stdscr, FALSE); // terminals differ in the colour of the cells that shift in
	keyboard_start();
	// Until it has been suspended once, curses makes a system call for each move of the cursor.
	refresh();
	endwin();
	refresh();
}

struct terminal *terminal_open(const struct theme *theme, struct error *err)
{
	AUTO(terminal) struct terminal *terminal = NEW(struct terminal);

	if (!line_open(&terminal->line, err))
		return NULL;
	terminal->screen = terminfo_start(&terminal->line);
	if (!terminal->screen) {
		fail(err, 0, "this terminal cannot show the dashboard");
		error_suggest(err, "set TERM, or use --batch");
		return NULL;
	}
	start_curses();
	set_theme(terminal, theme);
	rescue_arm(&terminal->line);
	terminal_resume(terminal);
	return TAKE(terminal);
}

void terminal_close(struct terminal *terminal)
{
	if (!terminal)
		return;
	line_leave(&terminal->line);
	rescue_disarm();
	if (terminal->screen) {
		endwin();
		delscreen(terminal->screen);
	}
	line_close(&terminal->line);
	canvas_destroy(terminal->canvas);
	canvas_destroy(terminal->shown);
	free(terminal);
}

int terminal_fd(const struct terminal *terminal)
{
	return terminal->line.fd;
}

static bool has_hung_up(const struct terminal *terminal)
{
	struct pollfd state = { terminal->line.fd };

	return poll(&state, 1, 0) > 0;
}

enum terminal_event terminal_read(struct terminal *terminal, struct input *input)
{
	while ((*input = keyboard_read()).key < 0)
		if (input->key == KEYBOARD_RECEIPT)
			line_take_receipt(&terminal->line);
	if (input->key)
		return TERMINAL_INPUT;
	return has_hung_up(terminal) ? TERMINAL_HANGUP : TERMINAL_NOTHING;
}

struct canvas *terminal_canvas(struct terminal *terminal)
{
	canvas_clear(terminal->canvas);
	return terminal->canvas;
}

static void paint_cell(const struct terminal *terminal, const struct cell *cell, int x, int y)
{
	const struct pen *pen = &terminal->pens[cell->style];
	wchar_t characters[1 + CELL_MARKS + 1] = { (wchar_t)cell->character };
	cchar_t glyph;

	if (cell->character >= 0x80 && wcwidth(characters[0]) < 0)
		characters[0] = TEXT_REPLACEMENT;
	for (size_t i = 0; i < CELL_MARKS; i++)
		characters[1 + i] = (wchar_t)cell->marks[i];
	setcchar(&glyph, characters, pen->attributes, pen->pair, NULL);
	mvadd_wch(y, x, &glyph);
}

static bool is_blank(const struct terminal *terminal, const struct cell *cell)
{
	return cell->character == ' ' && !cell->marks[0] &&
	       !terminal->pens[cell->style].shows_on_space;
}

static bool look_alike(const struct terminal *terminal, const struct cell *a, const struct cell *b)
{
	return memcmp(a, b, sizeof *a) == 0 || (is_blank(terminal, a) && is_blank(terminal, b));
}

// Hands curses the cells that changed. False if none did.
static bool paint(struct terminal *terminal)
{
	int width = terminal->canvas->width;
	bool changed = false;

	for (int y = 0; y < terminal->canvas->height; y++) {
		const struct cell *cell = canvas_cell(terminal->canvas, 0, y);
		struct cell *shown = canvas_cell(terminal->shown, 0, y);

		if (!terminal->stale && memcmp(cell, shown, width * sizeof *cell) == 0)
			continue;
		for (int x = 0; x < width; x++, cell++, shown++) {
			if (!terminal->stale && look_alike(terminal, cell, shown))
				continue;
			if (cell->character)
				paint_cell(terminal, cell, x, y);
			*shown = *cell;
			changed = true;
		}
	}
	return changed;
}

bool terminal_present(struct terminal *terminal)
{
	if (!line_is_clear(&terminal->line))
		return false;
	if (!paint(terminal))
		return true;
	clearok(curscr, terminal->stale);
	terminal->stale = false;
	refresh();
	return line_send_frame(&terminal->line);
}

void terminal_resize(struct terminal *terminal)
{
	struct winsize size = line_size(&terminal->line);
	int width = size.ws_col ? MIN(size.ws_col, MOST_COLUMNS) : USUAL_COLUMNS;
	int height = size.ws_row ? MIN(size.ws_row, MOST_LINES) : USUAL_LINES;
	bool ascii = strcmp(nl_langinfo(CODESET), "UTF-8") != 0;

	resize_term(height, width);
	// Or the next getch() would send the resized window.
	untouchwin(stdscr);
	canvas_destroy(terminal->canvas);
	canvas_destroy(terminal->shown);
	terminal->canvas = canvas_create(width, height, ascii);
	terminal->shown = canvas_create(width, height, ascii);
	terminal_repaint(terminal);
}

void terminal_repaint(struct terminal *terminal)
{
	terminal->stale = true;
}

void terminal_resume(struct terminal *terminal)
{
	terminal_resize(terminal);
	line_enter(&terminal->line);
}

void terminal_suspend(struct terminal *terminal)
{
	line_leave(&terminal->line);
}
