// Files built into the binary, the user's own, and safe ways to read and replace a file.
#pragma once

#include "base/error.h"

#include <stddef.h>

// A file of sets/ or themes/, or "bpf/NAME.bpf.o". A NUL follows the data.
struct embedded {
	const char *path; // "sets/overview.ini"
	const char *data;
	size_t size;
};

// Sorted by path; a NULL path ends it.
extern const struct embedded embedded_files[];
const struct embedded *embedded_find(const char *path);

// "$XDG_CONFIG_HOME/pmutop/NAME" or its default, to be freed. NULL if there is no absolute home,
// or if the program runs with file capabilities and so trusts no environment.
char *config_path(const char *name);

// The whole of a regular file or a pipe with a NUL after it, to be freed. Never waits for a
// FIFO's writer to appear, and refuses more than `limit` bytes. `size` may be NULL.
char *file_read(const char *path, size_t limit, size_t *size, struct error *err);

// True if reading it would use it up, as with a shell's <(...).
bool file_is_pipe(const char *path);

// Waits for room even if the descriptor is non-blocking. Sets errno on failure.
MUST_USE bool file_write_all(int fd, const char *data, size_t size);

// Replaces `path` in one step, through a new file beside it.
MUST_USE bool file_replace(const char *path, const char *data, size_t size, unsigned mode,
			   struct error *err);
