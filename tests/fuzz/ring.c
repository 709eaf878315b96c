// One record of a perf ring.
#include "../../src/profile/sampling/record.h"
#include "support/fuzz.h"

void fuzz(char *text, size_t size)
{
	AUTO_FREE char *bytes = xmemdup(text, size, size);
	struct ring_record record;

	if (!ring_record_parse(bytes, size, &record) || !record.data)
		return;

	const char *data = record.data;

	REQUIRE(data >= bytes && record.data_size <= (size_t)(bytes + size - data));
	if (record.type != RING_SAMPLE)
		REQUIRE(strlen(data) + 1 == record.data_size && record.map.size > 0);
}
