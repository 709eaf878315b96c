// Reads 8,192 cache lines over and over. Packed, they lie in 128 pages of 4 KiB, which the TLB
// holds. Spread out, each is in a page of its own: as much data, but too many translations.
#include "lesson.h"

#include <unistd.h>

enum { LINES = 8192, LINE_BYTES = 64, LAPS = 64 };

// Links the lines into a ring, in a scattered order that prefetchers cannot follow.
static void *link_lines(size_t distance)
{
	char *memory = lesson_memory(LINES * distance);

	for (size_t i = 0; i < LINES; i++)
		*(void **)(memory + i * distance) = memory + (i * 1229 + 351) % LINES * distance;
	return memory;
}

static void *packed_lines(void)
{
	return link_lines(LINE_BYTES);
}

// The extra line moves each to another cache set, so that the cache is used as evenly as before.
static void *spread_lines(void)
{
	return link_lines(sysconf(_SC_PAGESIZE) + LINE_BYTES);
}

static uint64_t walk_lines(void *first)
{
	uint64_t laps = 0;
	void *line = first;

	for (int i = 0; i < LAPS * LINES; i++) {
		line = *(void **)line;
		laps += line == first;
	}
	return laps;
}

const struct lesson tlb_lesson = {
	.name = "tlb",
	.topic = "TLB reach: the same cache lines in few pages or many",
	.fast = { "few-pages", packed_lines, walk_lines },
	.slow = { "many-pages", spread_lines, walk_lines },
};
