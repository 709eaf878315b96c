// Opens the files that the user names, so that other users cannot make root block on a FIFO or
// write through a link.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <sys/stat.h>

// Where a path leads, having followed only our own links and root's.
struct place {
	const char *path; // borrowed, for messages
	int directory;	  // an O_PATH descriptor, which keeps the answer from changing
	char *name;	  // in that directory
	bool exists;
	bool descriptor; // the name is one of a process's open files, as /dev/stdout leads to
	struct stat status;
};

// Refuses another user's link or FIFO, and a file that another user may have put there as bait.
// Clear the place afterwards even if this fails.
MUST_USE bool place_find(struct place *place, const char *path, struct error *err);
void place_clear(struct place *place);
#define AUTO_PLACE __attribute__((cleanup(place_clear)))

// True for a regular file, or none yet, that has a name of its own in the directory.
bool place_is_file(const struct place *place);
// Opens it with the flags of open(2), or creates it with `mode`. Returns -1 on failure.
int place_open(const struct place *place, int flags, mode_t mode, struct error *err);
// Puts a new file there in one step.
MUST_USE bool place_replace(const struct place *place, const char *data, size_t size, mode_t mode,
			    struct error *err);
