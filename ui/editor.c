#include "base/text.h"
#include "ui/widgets.h"

void editor_set(struct editor *editor, const char *text)
{
	editor->cursor = strlen(text_clean_into(editor->text, sizeof editor->text, text));
}

static size_t line_start(const struct editor *editor)
{
	(void)editor;
	return 0;
}

static size_t line_end(const struct editor *editor)
{
	return strlen(editor->text);
}

static size_t character_before(const struct editor *editor)
{
	size_t at = editor->cursor;

	while (at > 0 && (editor->text[--at] & 0xc0) == 0x80)
		continue;
	return at;
}

static size_t character_after(const struct editor *editor)
{
	const char *next = editor->text + editor->cursor;

	text_next(&next);
	return next - editor->text;
}

static size_t word_before(const struct editor *editor)
{
	size_t at = editor->cursor;

	while (at > 0 && editor->text[at - 1] == ' ')
		at--;
	while (at > 0 && editor->text[at - 1] != ' ')
		at--;
	return at;
}

static const struct motion {
	int key;
	size_t (*target)(const struct editor *editor);
	bool erases;
} motions[] = {
	{ INPUT_LEFT, character_before },
	{ INPUT_RIGHT, character_after },
	{ INPUT_HOME, line_start },
	{ INPUT_CONTROL('a'), line_start },
	{ INPUT_END, line_end },
	{ INPUT_CONTROL('e'), line_end },
	{ INPUT_BACKSPACE, character_before, true },
	{ INPUT_DELETE, character_after, true },
	{ INPUT_CONTROL('w'), word_before, true },
	{ INPUT_CONTROL('u'), line_start, true },
	{ INPUT_CONTROL('k'), line_end, true },
};

static enum editor_result follow(struct editor *editor, const struct motion *motion)
{
	size_t target = motion->target(editor);
	size_t from = MIN(target, editor->cursor), to = MAX(target, editor->cursor);

	editor->cursor = motion->erases ? from : target;
	if (!motion->erases || from == to)
		return EDITOR_UNCHANGED;
	memmove(editor->text + from, editor->text + to, line_end(editor) - to + 1);
	return EDITOR_CHANGED;
}

static enum editor_result insert(struct editor *editor, uint32_t character)
{
	char bytes[TEXT_CHARACTER_BYTES], *at = editor->text + editor->cursor;
	size_t size = text_encode(bytes, character) - bytes;

	if (line_end(editor) + size >= sizeof editor->text)
		return EDITOR_UNCHANGED;
	memmove(at + size, at, strlen(at) + 1);
	memcpy(at, bytes, size);
	editor->cursor += size;
	return EDITOR_CHANGED;
}

enum editor_result editor_input(struct editor *editor, struct input input)
{
	if (input.key == INPUT_ENTER)
		return EDITOR_ACCEPTED;
	if (input.key == INPUT_ESCAPE)
		return EDITOR_CANCELLED;
	for (size_t i = 0; i < COUNT_OF(motions); i++)
		if (motions[i].key == input.key)
			return follow(editor, &motions[i]);
	if (input.key >= ' ' && input.key < INPUT_UP)
		return insert(editor, input.key);
	return EDITOR_UNCHANGED;
}

void editor_draw(const struct editor *editor, struct area line, const char *prompt)
{
	AUTO_FREE char *head = xstrndup(editor->text, editor->cursor);
	const char *shown = editor->text;
	int column = text_width(head);

	line = area_take_top(&line, 1);
	area_fill(line, STYLE_TEXT, " ");
	area_put(&line, STYLE_KEY, prompt);
	while (column > 0 && column >= line.width)
		column -= text_character_width(text_next(&shown));

	struct area cursor = area_part(line, column, 0, 1, 1);
	area_put(&line, STYLE_TEXT, shown);
	area_restyle(cursor, STYLE_SELECTION);
}
