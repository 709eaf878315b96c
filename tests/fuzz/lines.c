// The JSON lines of a recording. They are packed here, so that changes get past the checksums.
#include "base/map.h"
#include "support/show.h"

#include <ctype.h>
#include <zstd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

// Most random changes only break the JSON, so two in three put an edge in the place of a number.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
	static const char *const edges[] = {
		"0",
		"1",
		"2",
		"-1",
		"8191",
		"65535",
		"2147483647",
		"-2147483648",
		"4294967295",
		"9223372036854775807",
		"\"18446744073709551615\"",
		"1e308",
		"-1e308",
		"1e-308",
	};
	uint64_t choice = hash_bytes(&seed, sizeof seed, 0);
	const char *edge = edges[fuzz_pick(&choice, COUNT_OF(edges))];
	size_t start = fuzz_pick(&choice, size ?: 1), end, length = strlen(edge);

	while (start < size &&
	       !(start > 0 && isdigit(data[start]) && strchr(":[,", data[start - 1])))
		start++;
	for (end = start; end < size && (isdigit(data[end]) || data[end] == '.');)
		end++;
	if (start == end || size + length > room || fuzz_pick(&choice, 3) == 0)
		return LLVMFuzzerMutate(data, size, room);
	memmove(data + start + length, data + end, size - end);
	memcpy(data + start, edge, length); // NOLINT(bugprone-not-null-terminated-result)
	return size + length - (end - start);
}

void fuzz(char *text, size_t size)
{
	AUTO_FREE char *packed = xmalloc(ZSTD_compressBound(size));
	size_t packed_size = ZSTD_compress(packed, ZSTD_compressBound(size), text, size, 1);

	fuzz_replay(packed, packed_size, hash_bytes(text, size, 0));
}
