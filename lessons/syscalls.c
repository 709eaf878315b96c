// Writes the same bytes to /dev/null, which does nothing with them, 4,096 at a time or one at a
// time. The difference is the price of entering and leaving the kernel.
#include "lesson.h"

#include <fcntl.h>
#include <unistd.h>

enum { BYTES = 1 << 16, BUFFER_BYTES = 4096 };

static void *open_sink(void)
{
	int *sink = lesson_memory(sizeof *sink);

	if ((*sink = open("/dev/null", O_WRONLY)) < 0)
		lesson_fail("open /dev/null");
	return sink;
}

static uint64_t write_letters(int sink, int bytes_per_call)
{
	char buffer[BUFFER_BYTES];
	uint64_t written = 0;

	for (int i = 0, used = 0; i < BYTES; i++) {
		buffer[used++] = 'a' + i % 26;
		if (used == bytes_per_call) {
			written += write(sink, buffer, used);
			used = 0;
		}
	}
	return written;
}

static uint64_t write_buffered(void *sink)
{
	return write_letters(*(int *)sink, BUFFER_BYTES);
}

static uint64_t write_unbuffered(void *sink)
{
	return write_letters(*(int *)sink, 1);
}

const struct lesson syscalls_lesson = {
	.name = "syscalls",
	.topic = "system calls: output with a buffer or without",
	.fast = { "buffered", open_sink, write_buffered },
	.slow = { "unbuffered", open_sink, write_unbuffered },
};
