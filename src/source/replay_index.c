#include "replay_index.h"

#include "output/recording.h"

#include <endian.h>

enum { BLOCK_BYTES = 32 << 10 };

// The first marker that starts in [from, to).
static bool find_marker(int fd, off_t from, off_t to, struct chunk *chunk)
{
	const struct marker signature = marker_create(0, 0);
	char block[BLOCK_BYTES + sizeof signature - 1];
	struct marker marker;

	for (; from < to; from += BLOCK_BYTES) {
		ssize_t got =
			pread(fd, block, MIN(to - from, BLOCK_BYTES) + sizeof marker - 1, from);
		const char *end = block + MAX(got, 0), *at = block;

		for (; (at = memmem(at, end - at, &signature, MARKER_SIGNATURE_SIZE)) &&
		       end - at >= (ssize_t)sizeof marker;
		     at++) {
			memcpy(&marker, at, sizeof marker);
			*chunk = (struct chunk){ from + (at - block), le64toh(marker.interval) };
			if (marker_is_at(&marker, chunk->offset))
				return true;
		}
	}
	return false;
}

struct chunk chunk_find(int fd, off_t file_size, uint64_t interval)
{
	struct chunk best = { 0 }, found;

	for (off_t low = 1, high = file_size; low < high;) {
		off_t middle = low + (high - low) / 2;

		if (find_marker(fd, middle, high, &found) && found.interval <= interval) {
			best = found;
			low = found.offset + 1;
		} else {
			high = middle;
		}
	}
	return best;
}
