// A list as given to -e and --sample-event.
#include "base/map.h"
#include "support/show.h"

void fuzz(char *text, size_t size)
{
	fuzz_plan((struct request){ .events = text }, hash_bytes(text, size, 0));
}
