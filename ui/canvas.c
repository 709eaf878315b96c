#include "ui/canvas.h"

#include "base/format.h"
#include "base/text.h"

enum { ELLIPSIS = 0x2026, ZERO_WIDTH_JOINER = 0x200d, EMOJI_SELECTOR = 0xfe0f };

struct canvas *canvas_create(int width, int height, bool ascii)
{
	struct canvas *canvas = NEW(struct canvas);

	*canvas = (struct canvas){ MAX(width, 0), MAX(height, 0), ascii };
	canvas->cells = xcalloc((size_t)canvas->width * canvas->height + 1, sizeof(struct cell));
	canvas_clear(canvas);
	return canvas;
}

void canvas_destroy(struct canvas *canvas)
{
	if (canvas)
		free(canvas->cells);
	free(canvas);
}

void canvas_clear(struct canvas *canvas)
{
	area_fill(canvas_area(canvas), STYLE_TEXT, " ");
}

static struct cell *cell_at(const struct canvas *canvas, int x, int y)
{
	return &canvas->cells[(size_t)y * canvas->width + x];
}

struct cell *canvas_cell(const struct canvas *canvas, int x, int y)
{
	if (!area_contains((struct area){ NULL, 0, 0, canvas->width, canvas->height }, x, y))
		return NULL;
	return cell_at(canvas, x, y);
}

static uint32_t to_ascii(uint32_t character)
{
	static const wchar_t drawn[] =
		L"─━═│┃║┌┐└┘├┤┬┴┼╭╮╰╯▁▂▃▄▅▆▇█▉▊▋▌▍▎▏▓▒░▲▼▶◀▸▾↑↓→←…·•×−–—µΔ±≈";
	static const char plain[] = "--=|||++`+|++++++`+_.:-=+*#####|||%=.^v><>v^v><+.*x---ud~~";
	_Static_assert(COUNT_OF(drawn) == COUNT_OF(plain), "one ASCII character for each");

	if (character < 0x80)
		return character;
	for (size_t i = 0; drawn[i]; i++)
		if ((uint32_t)drawn[i] == character)
			return plain[i];
	return '?';
}

// Half of a wide character cannot be shown, so writing on one half blanks the other.
static inline void set_cells(struct canvas *canvas, int x, int y, int count, struct cell value)
{
	struct cell *cell = cell_at(canvas, x, y);

	if (x > 0 && !cell->character)
		cell[-1] = (struct cell){ .character = ' ', .style = cell[-1].style };
	if (x + count < canvas->width && !cell[count].character)
		cell[count].character = ' ';
	while (count-- > 0)
		*cell++ = value;
}

static void put_character(struct area *line, enum style style, uint32_t character, int width)
{
	bool ascii = line->canvas->ascii;

	set_cells(line->canvas, line->x, line->y, width,
		  (struct cell){ ascii ? to_ascii(character) : character, .style = style });
	if (width == 2)
		cell_at(line->canvas, line->x + 1, line->y)->character = ascii ? '?' : 0;
	line->x += width;
	line->width -= width;
}

static void add_mark(struct cell *cell, uint32_t mark)
{
	// Terminals disagree on the width of what these two make.
	if (mark == ZERO_WIDTH_JOINER || mark == EMOJI_SELECTOR)
		return;
	for (size_t i = 0; i < CELL_MARKS; i++) {
		if (!cell->marks[i]) {
			cell->marks[i] = mark;
			return;
		}
	}
}

void area_put(struct area *line, enum style style, const char *text)
{
	struct cell *last = NULL;

	for (uint32_t character; text && line->height > 0 && (character = text_next(&text));) {
		int width = text_character_width(character);

		if (width > line->width) {
			area_take_left(line, width);
			return;
		}
		if (width > 0) {
			last = cell_at(line->canvas, line->x, line->y);
			put_character(line, style, character, width);
		} else if (last && !line->canvas->ascii) {
			add_mark(last, character);
		}
	}
}

void area_printf(struct area *line, enum style style, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_NEW(format);

	area_put(line, style, text);
}

static void put_or_cut(struct area line, enum style style, const char *text)
{
	if (text && !area_is_empty(line) && text[text_fit(text, line.width)]) {
		struct area last = area_take_right(&line, 1);

		put_character(&last, style, ELLIPSIS, 1);
	}
	area_put(&line, style, text);
}

static void put_field(struct area *line, int width, int indent, enum style style, const char *text)
{
	struct area field = area_part(area_take_left(line, width), 0, 0, width, 1);

	area_fill(field, style, " ");
	area_take_left(&field, indent);
	put_or_cut(field, style, text);
}

void area_put_left(struct area *line, int width, enum style style, const char *text)
{
	put_field(line, width, 0, style, text);
}

void area_put_right(struct area *line, int width, enum style style, const char *text)
{
	put_field(line, width, width - (text ? text_width(text) : 0), style, text);
}

void area_line(struct area *area, enum style style, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_NEW(format);

	put_or_cut(area_take_top(area, 1), style, text);
}

void area_fill(struct area area, enum style style, const char *glyph)
{
	uint32_t character = text_next(&glyph);

	if (!character || text_character_width(character) != 1)
		character = ' ';
	for (int y = area.y; area.width > 0 && y < area.y + area.height; y++)
		set_cells(area.canvas, area.x, y, area.width,
			  (struct cell){ area.canvas->ascii ? to_ascii(character) : character,
					 .style = style });
}

void area_restyle(struct area area, enum style style)
{
	for (int y = area.y; y < area.y + area.height; y++)
		for (int x = area.x; x < area.x + area.width; x++)
			cell_at(area.canvas, x, y)->style = style;
}
