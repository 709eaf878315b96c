#include "strip.h"

#include "base/format.h"
#include "base/text.h"

struct piece *strip_add(struct strip *strip, int priority, enum style style, const char *format,
			...)
{
	strip->count = MIN(strip->count + 1, (size_t)STRIP_PIECES);

	struct piece *piece = &strip->pieces[strip->count - 1];

	FORMAT_INTO(piece->text, format);
	piece->priority = priority;
	piece->style = style;
	piece->width = text_width(piece->text);
	return piece;
}

int strip_width(const struct strip *strip)
{
	int width = 0;

	for (size_t i = 0; i < strip->count; i++)
		if (strip->pieces[i].width > 0)
			width += strip->pieces[i].width + (width ? STRIP_GAP : 0);
	return width;
}

// False if only one is left.
static bool drop_least(struct strip *strip)
{
	struct piece *least = NULL;
	int left = 0;

	for (struct piece *piece = strip->pieces; piece < strip->pieces + strip->count; piece++) {
		left += piece->width > 0;
		if (piece->width > 0 && (!least || piece->priority <= least->priority))
			least = piece;
	}
	if (left > 1)
		least->width = 0;
	return left > 1;
}

void strip_fit(struct strip *strip, int width)
{
	while (strip_width(strip) > width && drop_least(strip))
		;
}

void strip_draw(struct strip *strip, struct area line)
{
	strip_fit(strip, line.width);
	for (struct piece *piece = strip->pieces; piece < strip->pieces + strip->count; piece++) {
		piece->area = area_take_left(&line, piece->width);
		if (piece->width == 0)
			continue;
		area_put_left(&piece->area, MIN(piece->area.width, text_width(piece->text)),
			      piece->style, piece->text);
		area_take_left(&line, STRIP_GAP);
	}
}
