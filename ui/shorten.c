#include "shorten.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { OPENING = 2 }; // "ESC ["

// The length of the "ESC [ numbers m" that starts here, or 0.
static size_t style_length(const char *bytes, size_t size)
{
	size_t end = OPENING;

	if (size <= OPENING || memcmp(bytes, "\033[", OPENING) != 0)
		return 0;
	while (end < size && (isdigit((unsigned char)bytes[end]) || bytes[end] == ';'))
		end++;
	return end < size && bytes[end] == 'm' ? end + 1 : 0;
}

static bool resets(const char *style)
{
	const char *first = style + OPENING + (style[OPENING] == '0');

	return *first == 'm' || *first == ';';
}

size_t shorten_styles(char *bytes, size_t size)
{
	size_t kept = 0, last_length = 0; // of the style that what is kept ends with

	for (size_t at = 0; at < size;) {
		size_t length = style_length(bytes + at, size - at);

		if (length == 0) {
			bytes[kept++] = bytes[at++];
			last_length = 0;
			continue;
		}
		if (resets(bytes + at)) {
			kept -= last_length;
			last_length = 0;
		} else if (last_length) {
			bytes[kept - 1] = ';';
			at += OPENING;
			length -= OPENING;
		}
		memmove(bytes + kept, bytes + at, length);
		at += length;
		kept += length;
		last_length += length;
	}
	return kept;
}
