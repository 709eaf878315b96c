// "Did you mean": the known names with the least edit distance.
#include "definitions.h"

#include "base/text.h"

#include <ctype.h>

enum { MAX_COMPARED = 96, MAX_SUGGESTIONS = 3 };

static char fold(char c)
{
	return isalnum((unsigned char)c) ? tolower((unsigned char)c) : '_';
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t row[MAX_COMPARED + 1], length = strnlen(b, MAX_COMPARED);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (size_t i = 0; a[i] && i < MAX_COMPARED; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replace = diagonal + (fold(a[i]) != fold(b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

bool suggest_nearest(struct error *err, const char *wrong, const struct offers *known,
		     const char *otherwise)
{
	const char *nearest[MAX_SUGGESTIONS];
	size_t count = 0, least = MAX(2, strnlen(wrong, MAX_COMPARED) / 3);
	char list[160];

	FOR_EACH (offer, known) {
		size_t distance = edit_distance(wrong, offer->name);

		if (distance < least) {
			least = distance;
			count = 0;
		}
		if (distance == least && count < MAX_SUGGESTIONS &&
		    text_to_choice(offer->name, nearest, count) < 0)
			nearest[count++] = offer->name;
	}
	if (count == 0)
		return error_suggest(err, "%s", otherwise);
	return error_suggest(err, "did you mean %s? If not, %s",
			     text_join_choices(list, sizeof list, nearest, count), otherwise);
}
