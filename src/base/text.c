#include "base/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <wchar.h>

// Not mbrtowc(): names are UTF-8 whatever the locale is. Returns 0 for a bad sequence.
static size_t decode(const unsigned char *bytes, uint32_t *character)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t code = bytes[0] & (0x7f >> length);

	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	*character = code;
	return length;
}

static bool steers_terminal(uint32_t c)
{
	if (c < 0xa0)
		return c < 0x20 || c >= 0x7f;
	return c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

uint32_t text_next(const char **text)
{
	uint32_t character = (unsigned char)**text;
	size_t length = 1;

	if (!character)
		return 0;
	if (character >= 0x80 && !(length = decode((const unsigned char *)*text, &character))) {
		character = TEXT_REPLACEMENT;
		length = 1;
	}
	*text += length;
	return steers_terminal(character) ? '?' : character;
}

char *text_encode(char *out, uint32_t character)
{
	static const unsigned char leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

	*out++ = (char)(leads[more] | character >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
	return out;
}

char *text_clean_into(char *out, size_t size, const char *text)
{
	size_t used = 0;

	while (text && *text) {
		const char *bytes = text;
		uint32_t character = text_next(&text);
		size_t length = text - bytes;

		if (character == '?' || character == TEXT_REPLACEMENT) {
			bytes = character == '?' ? "?" : "\xef\xbf\xbd";
			length = strlen(bytes);
		}
		if (used + length >= size)
			break;
		while (length--)
			out[used++] = *bytes++;
	}
	out[used] = '\0';
	return out;
}

size_t text_clean_size(const char *text)
{
	size_t size = 1;

	for (; text && *text; text++)
		size += (unsigned char)*text < 0x80 ? 1 : 3;
	return size;
}

char *text_clean(const char *text)
{
	size_t size = text_clean_size(text);

	return text_clean_into(xmalloc(size), size, text);
}

int text_character_width(uint32_t character)
{
	int width = character < 0x80 ? 1 : wcwidth((wchar_t)character);

	return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
	int width = 0;

	for (uint32_t character; (character = text_next(&text));)
		width += text_character_width(character);
	return width;
}

size_t text_fit(const char *text, int columns)
{
	const char *end = text, *next = text;

	for (uint32_t character; (character = text_next(&next)); end = next)
		if ((columns -= text_character_width(character)) < 0)
			break;
	return end - text;
}

bool text_equal(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

char *text_trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

bool text_is_name_character(char c)
{
	return isascii(c) && (isalnum(c) || c == '_');
}

char *text_lower(char *text)
{
	for (char *c = text; *c; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c += 'a' - 'A';
	return text;
}

static bool read_whole(const char *text, const char *end)
{
	return end != text && !errno && !end[strspn(end, " \t")];
}

bool text_to_integer(const char *text, long long least, long long most, long long *out)
{
	char *end;

	errno = 0;
	long long number = strtoll(text, &end, 10);
	if (!read_whole(text, end) || number < least || number > most)
		return false;
	*out = number;
	return true;
}

bool text_to_number(const char *text, double least, double most, double *out)
{
	char *end;

	errno = 0;
	double number = strtod(text, &end);
	if (!read_whole(text, end) || !isfinite(number) || number < least || number > most)
		return false;
	*out = number;
	return true;
}

bool text_to_boolean(const char *text, bool *out)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };
	int choice = text_to_choice(text, words, COUNT_OF(words));

	if (choice >= 0)
		*out = choice % 2;
	return choice >= 0;
}

int text_to_choice(const char *text, const char *const names[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(text, names[i]) == 0)
			return (int)i;
	return -1;
}

const char *text_join_choices(char *out, size_t size, const char *const names[], size_t count)
{
	size_t used = 0;

	*out = '\0';
	for (size_t i = 0; i < count && used < size; i++) {
		const char *joint = i == 0 ? "" : i + 1 == count ? " or " : ", ";

		used += snprintf(out + used, size - used, "%s%s", joint, names[i]);
	}
	return out;
}
