// A user's set file.
#include "base/map.h"
#include "support/show.h"

void fuzz(char *text, size_t size)
{
	AUTO_FREE char *path = fuzz_file("mine.ini", text, size);

	fuzz_plan((struct request){ .set = path }, hash_bytes(text, size, 0));
}
