// Fills a buffer again and again. One variant gives its pages back after each use, as free() does
// with a large block, so the kernel must find, clear and map every one of them anew.
#include "lesson.h"

#include <sys/mman.h>

enum { BYTES = 4 << 20, STEP = 256 };

static void *make_buffer(void)
{
	return lesson_memory(BYTES);
}

static uint64_t fill_buffer(void *data)
{
	volatile char *buffer = data; // or the compiler may drop stores that nobody reads
	uint64_t stores = 0;

	for (int offset = 0; offset < BYTES; offset += STEP, stores++)
		buffer[offset] = 1;
	return stores;
}

static uint64_t fill_and_give_back(void *buffer)
{
	uint64_t stores = fill_buffer(buffer);

	if (madvise(buffer, BYTES, MADV_DONTNEED) < 0)
		lesson_fail("give pages back");
	return stores;
}

const struct lesson faults_lesson = {
	.name = "faults",
	.topic = "page faults: a buffer that is kept or given back",
	.fast = { "kept-pages", make_buffer, fill_buffer },
	.slow = { "fresh-pages", make_buffer, fill_and_give_back },
};
