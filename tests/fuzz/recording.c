// A recording as it lies on disk: its markers and zstd frames.
#include "base/map.h"
#include "support/show.h"

void fuzz(char *text, size_t size)
{
	fuzz_replay(text, size, hash_bytes(text, size, 0));
}
