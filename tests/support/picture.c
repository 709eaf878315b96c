#include "support/picture.h"

#include "base/text.h"

static char *put_cell(char *out, const struct cell *cell)
{
	if (cell->character)
		out = text_encode(out, cell->character);
	for (size_t i = 0; i < CELL_MARKS && cell->marks[i]; i++)
		out = text_encode(out, cell->marks[i]);
	return out;
}

char *canvas_to_text(const struct canvas *canvas)
{
	size_t line_size = (size_t)canvas->width * (1 + CELL_MARKS) * TEXT_CHARACTER_BYTES + 1;
	char *text = xmalloc(line_size * canvas->height + 1), *out = text, *end = text;

	for (int y = 0; y < canvas->height; y++) {
		char *line = out;

		for (int x = 0; x < canvas->width; x++)
			out = put_cell(out, canvas_cell(canvas, x, y));
		while (out > line && out[-1] == ' ')
			out--;
		*out++ = '\n';
		if (out > line + 1)
			end = out;
	}
	*end = '\0';
	return text;
}
