#include "ui/wrap.h"

#include "base/buffer.h"
#include "base/text.h"

// The bytes of `text` that go on a line of `columns`: at least one character.
static size_t break_after(const char *text, int columns)
{
	size_t fit = text_fit(text, columns), end = fit;
	const char *next = text;

	if (!text[fit])
		return fit;
	while (end > 0 && text[end] != ' ')
		end--;
	while (end > 0 && text[end - 1] == ' ')
		end--;
	text_next(&next);
	return end ? end : MAX(fit, (size_t)(next - text));
}

static void wrap_line(FILE *out, const char *line, int columns)
{
	int indent = MIN((int)strspn(line, " "), columns / 2);

	line += strspn(line, " ");
	do {
		size_t length = break_after(line, columns - indent);

		fprintf(out, "%*s%.*s\n", length ? indent : 0, "", (int)length, line);
		line += length + strspn(line + length, " ");
	} while (*line);
}

char *wrap_text(const char *text, int columns)
{
	struct buffer wrapped = { 0 };

	while (text && *text) {
		size_t length = strcspn(text, "\n");
		AUTO_FREE char *raw = xstrndup(text, length);
		AUTO_FREE char *line = text_clean(raw);

		wrap_line(buffer_stream(&wrapped), line, MAX(columns, 1));
		text += length + (text[length] == '\n');
	}
	return buffer_take_text(&wrapped);
}

int wrap_height(const char *text, int columns)
{
	AUTO_FREE char *wrapped = wrap_text(text, columns);
	int height = 0;

	for (const char *c = wrapped; *c; c++)
		height += *c == '\n';
	return height;
}
