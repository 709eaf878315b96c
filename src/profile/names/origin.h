// Finds the very file that a process mapped, wherever its path leads by now.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

// What the kernel puts after the path of a mapped file that has been deleted.
#define DELETED_MARK " (deleted)"

struct origin {
	char *path;
	uint64_t device, inode;
	int64_t mapped_at; // wall time of the first sighting; a file that changed later is another
	int pid, ancestor; // or 0; a process that ran it, and one that probably shares its root
	uid_t uid;	   // of an unprivileged process that ran it; else 0
	gid_t gid;
};

// An open file, and the root directory in which paths inside it have their meaning.
struct found_file {
	int fd, root;
};

// May block, so it is for the worker. On failure there is nothing to close.
MUST_USE bool origin_open(const struct origin *origin, struct found_file *out, struct error *err);

// True if its inode is seen to have changed, as when a program is rebuilt. Never blocks.
bool origin_has_changed(const struct origin *origin, int pid);
