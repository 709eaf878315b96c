// Text gathered in memory through a stream.
#pragma once

#include "base/memory.h"

// All zeros is an empty one. Like xmalloc, these end the program when memory runs out.
struct buffer {
	char *bytes;
	size_t size, capacity;
	FILE *stream;
	// Optional. Called as the buffer passes a megabyte, to write the bytes and set `size` to 0.
	void (*spill)(struct buffer *buffer);
};

// What is printed to the stream is in `bytes` once buffer_finish() returns.
FILE *buffer_stream(struct buffer *buffer);
void buffer_finish(struct buffer *buffer);
// Finishes it, and hands over its bytes as a string to be freed. That leaves it empty.
char *buffer_take_text(struct buffer *buffer);
void buffer_clear(struct buffer *buffer);
#define AUTO_BUFFER __attribute__((cleanup(buffer_clear)))
