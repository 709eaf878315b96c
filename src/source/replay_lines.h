// The lines of a zstd stream, from a file or a pipe, without ever blocking.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

struct lines;

enum lines_step {
	LINES_LINE,
	LINES_WAIT, // a pipe has no more for now
	LINES_END,
	LINES_CUT, // the end came inside a frame or a line
	LINES_FAILED,
};

// Borrows `fd`. A file is read from `offset` with pread(), and a pipe has an offset of -1.
struct lines *lines_create(int fd, off_t offset);
void lines_destroy(struct lines *lines); // accepts NULL

// The line, without its newline, lasts until the next call. The last line of a frame is held back
// until the frame's checksum has passed.
enum lines_step lines_next(struct lines *lines, const char **line, size_t *length,
			   struct error *err);
