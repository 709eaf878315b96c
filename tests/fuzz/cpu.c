// A user's CPU file, under the sets that draw on one.
#include "base/map.h"
#include "support/show.h"

void fuzz(char *text, size_t size)
{
	static const char *const sets[] = {
		"overview", "cache", "topdown", "tlb", "levels", "mix"
	};
	uint64_t choice = hash_bytes(text, size, 0);
	const char *set = sets[fuzz_pick(&choice, COUNT_OF(sets))];

	free(fuzz_file("cpus/mine.ini", text, size));
	fuzz_plan((struct request){ .set = set }, choice);
}
