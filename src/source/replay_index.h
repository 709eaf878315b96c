// Finds the chunks of a recording by searching it for markers, so it needs no index: a file that
// was never closed opens as fast as any, and its length costs no memory.
#pragma once

#include <stdint.h>
#include <sys/types.h>

struct chunk {
	off_t offset;
	uint64_t interval; // the index of its first
};

// The last chunk that starts at or before that interval; failing that, the start of the file.
struct chunk chunk_find(int fd, off_t file_size, uint64_t interval);
