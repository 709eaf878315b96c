// Text gathered in memory, so that it can go out in one write.
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct buffer {
	FILE *stream; // print to this
	char *bytes;  // these two are set by buffer_finish()
	size_t size;
};

// Like xmalloc, these end the program when memory runs out. The buffer must not move.
void buffer_start(struct buffer *buffer);
void buffer_finish(struct buffer *buffer);
void buffer_clear(struct buffer *buffer);
#define AUTO_BUFFER __attribute__((cleanup(buffer_clear)))
