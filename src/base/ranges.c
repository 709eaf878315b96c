#include "base/ranges.h"

#include "base/text.h"

#include <limits.h>

static bool parse_range(char *text, struct range *range)
{
	char *dash = strchr(text, '-');
	long long first, last;

	if (dash)
		*dash = '\0';
	if (!text_to_integer(text, 0, INT_MAX, &first) ||
	    !text_to_integer(dash ? dash + 1 : text, first, INT_MAX, &last))
		return false;
	*range = (struct range){ (int)first, (int)last };
	return true;
}

bool ranges_parse(struct ranges *ranges, const char *text, struct error *err)
{
	static const char separators[] = ", \t\r\n";
	AUTO_FREE char *copy = xstrdup(text);
	char *rest;

	for (char *word = strtok_r(copy, separators, &rest); word;
	     word = strtok_r(NULL, separators, &rest)) {
		struct range range;

		if (!parse_range(word, &range)) {
			fail_usage(err, "'%.64s' is not a list of numbers", text);
			return error_suggest(err, "write it like 1,4,8-11");
		}
		*ARRAY_ADD(ranges) = range;
	}
	return true;
}

bool ranges_contain(const struct ranges *ranges, int number)
{
	FOR_EACH (range, ranges)
		if (number >= range->first && number <= range->last)
			return true;
	return false;
}

void ranges_clear(struct ranges *ranges)
{
	free(ranges->items);
	*ranges = (struct ranges){ 0 };
}
