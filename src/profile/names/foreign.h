// Opens files whose paths other users control: never a device or a FIFO, never through a link
// that leaves a container's root, and never waiting for a lease. Failures give -1 and set errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/clock.h"

// The root directory of a process; with a pid of 0, our own.
int foreign_root(int pid);

// Opens a regular file for reading. `flags` is 0 or O_NOFOLLOW.
int foreign_open(int root, const char *path, int flags);
// The same for one of /proc's links to a file.
int foreign_open_link(const char *path);
// Opens it only if that user could. Changes no other thread's rights.
int foreign_open_as(int root, const char *path, uid_t uid, gid_t gid);

// Size, inode and times from the kernel's caches alone, so that it cannot block. EAGAIN says
// that they are not there.
bool foreign_peek(int root, const char *path, struct statx *out);

// True if all of it was read.
bool read_exactly(int fd, void *out, size_t size, uint64_t offset);
// A file in memory that holds these bytes.
int memory_file(const void *bytes, size_t size);

// CLOCK_REALTIME, as in the times of files.
int64_t wall_now_ns(void);
// The same for a moment of CLOCK_MONOTONIC that has passed.
int64_t wall_time_ns(uint64_t monotonic_ns);
