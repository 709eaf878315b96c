#include "base/ini.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/rights.h"
#include "base/text.h"

#include <ctype.h>
#include <ini.h>

// Debian's inih has its line limit in a variable; elsewhere it is fixed at 200 bytes.
#pragma weak ini_max_line
extern int ini_max_line;

struct reader {
	const char *next, *end;
	int line;
	bool continues; // the line just handed to inih goes on with the last value
	char *header, *key, *value;
	struct ini_entry entry; // held back until its value is whole
	ini_entry_handler *handler;
	void *context;
	struct error *err;
	int failed_line;
};

static char *unquote(char *value)
{
	char *close = *value == '"' ? strchr(value + 1, '"') : NULL;

	if (!close || close[1])
		return value;
	*close = '\0';
	return value + 1;
}

static void deliver(struct reader *reader)
{
	if (!reader->failed_line && !reader->handler(reader->context, &reader->entry, reader->err))
		reader->failed_line = reader->entry.line;
}

static void finish_key(struct reader *reader)
{
	if (!reader->key)
		return;
	reader->entry.key = text_lower(reader->key);
	reader->entry.value = unquote(text_trim(reader->value));
	deliver(reader);
	string_set(&reader->key, NULL);
}

// inih neither announces an empty section nor keeps a long name whole.
static void begin_section(struct reader *reader, const char *line)
{
	const char *close = strchr(line, ']');

	finish_key(reader);
	if (!close)
		return;
	free(reader->header);
	reader->header = xstrndup(line + 1, close - line - 1);

	char *section = text_trim(reader->header);
	char *argument = section + strcspn(section, " \t");
	if (*argument)
		*argument++ = '\0';
	reader->entry = (struct ini_entry){ .section = text_lower(section),
					    .argument = unquote(text_trim(argument)),
					    .origin = reader->entry.origin,
					    .line = reader->line };
	deliver(reader);
}

static bool starts_key(const char *text)
{
	while (isalnum((unsigned char)*text) || *text == '_' || *text == '-' || *text == '.')
		text++;
	text += strspn(text, " \t");
	return text[0] == '=' && text[1] != '=';
}

static char *refuse_long_line(struct reader *reader, int limit)
{
	finish_key(reader);
	if (!reader->failed_line) {
		fail_usage(reader->err, "the line is longer than %d bytes", limit);
		error_suggest(reader->err, "continue the value on an indented line");
		reader->failed_line = reader->line;
	}
	return NULL;
}

// Text copied from a web page has them, and nobody can see the difference.
static void replace_no_break_spaces(char *line)
{
	while ((line = strstr(line, "\u00a0"))) {
		*line++ = ' ';
		memmove(line, line + 1, strlen(line));
	}
}

static char *read_line(char *line, int size, void *stream)
{
	struct reader *reader = stream;
	const char *start = reader->next, *stop = start;

	if (start == reader->end || reader->failed_line)
		return NULL;
	while (stop < reader->end && *stop != '\n' && *stop != '\r')
		stop++;
	reader->line++;
	reader->next = stop + (stop < reader->end && *stop == '\r');
	reader->next += reader->next < reader->end && *reader->next == '\n';
	if (stop - start > size - 3)
		return refuse_long_line(reader, size - 3);
	snprintf(line, size, "%.*s\n", (int)(stop - start), start);
	replace_no_break_spaces(line);

	char *text = line + strspn(line, " \t");
	reader->continues = text > line && reader->key && *text != '[' && !starts_key(text);
	if (!reader->continues)
		memmove(line, text, strlen(text) + 1);
	if (*line == '[')
		begin_section(reader, line);
	return line;
}

// A lone '#' after some words starts a comment; "#ff0000" and "# of faults" are values.
static char *without_comment(const char *value)
{
	const char *comment = *value == '"' ? NULL : strstr(value, " # ");

	return xstrndup(value, comment ? (size_t)(comment - value) : strlen(value));
}

static int take_value(void *user, const char *section, const char *key, const char *text)
{
	struct reader *reader = user;
	AUTO_FREE char *value = without_comment(text);

	(void)section;
	if (reader->continues && strlen(reader->value) + 1 + strlen(value) > INI_MAX_VALUE_BYTES) {
		fail_usage(reader->err, "the value is longer than %d bytes", INI_MAX_VALUE_BYTES);
		reader->failed_line = reader->entry.line;
	} else if (reader->continues) {
		reader->value = reconcat(reader->value, reader->value, " ", value, NULL);
	} else {
		finish_key(reader);
		string_set(&reader->key, key);
		string_set(&reader->value, value);
		reader->entry.line = reader->line;
	}
	return true;
}

static bool check_encoding(const char *origin, const char *text, size_t size, struct error *err)
{
	if (size > INI_MAX_FILE_BYTES)
		return fail_usage(err, "%s: larger than %d bytes", origin, INI_MAX_FILE_BYTES);
	if (!memchr(text, '\0', size))
		return true;
	fail_usage(err, "%s:1: the file holds NUL bytes, so it is UTF-16 or not text", origin);
	return error_suggest(err, "save it as UTF-8");
}

bool ini_read_text(const char *origin, const char *text, size_t size, ini_entry_handler *handler,
		   void *context, struct error *err)
{
	struct reader reader = { .next = text,
				 .end = text + size,
				 .entry = { .section = "", .argument = "", .origin = origin },
				 .handler = handler,
				 .context = context,
				 .err = err };

	if (!check_encoding(origin, text, size, err))
		return false;
	if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
		reader.next += 3;
	if (&ini_max_line)
		ini_max_line = INI_MAX_LINE_BYTES + 3;

	int bad_line = ini_parse_stream(read_line, &reader, take_value, &reader);
	finish_key(&reader);
	free(reader.header);
	free(reader.value);
	if (bad_line > 0 && (!reader.failed_line || bad_line <= reader.failed_line)) {
		fail_usage(err, "expected '[section]' or 'key = value'");
		error_suggest(err, "a comment starts with # and a continued value is indented");
		reader.failed_line = bad_line;
	}
	if (!reader.failed_line)
		return true;
	err->usage = true;
	return error_prefix(err, "%s:%d", origin, reader.failed_line);
}

bool ini_read_file(const char *path, ini_entry_handler *handler, void *context, struct error *err)
{
	WITH_USERS_RIGHTS;
	size_t size;
	AUTO_FREE char *text = file_read(path, INI_MAX_FILE_BYTES, &size, err);

	if (text)
		return ini_read_text(path, text, size, handler, context, err);
	err->usage = true;
	return false;
}
