// Lists of numbers as the kernel and users write them: "0-3,8".
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct range {
	int first, last;
};

struct ranges {
	struct range *items;
	size_t count, capacity;
};

// Appends to *ranges. Blank text adds nothing.
MUST_USE bool ranges_parse(struct ranges *ranges, const char *text, struct error *err);
bool ranges_contain(const struct ranges *ranges, int number);
// Frees the items and leaves an empty list.
void ranges_clear(struct ranges *ranges);
