#include "output/place.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/vfs.h>

enum { MAX_LINKS = 40 };

static bool is_trusted(const struct stat *status)
{
	return status->st_uid == 0 || status->st_uid == geteuid();
}

static bool is_on(int fd, long filesystem)
{
	struct statfs status;

	return fstatfs(fd, &status) == 0 && status.f_type == filesystem;
}

static bool cannot_open(const struct place *place, int errnum, struct error *err)
{
	return fail(err, errnum, "cannot open %s", place->path);
}

static bool refuse(const struct place *place, const char *what, struct error *err)
{
	fail(err, 0, "%s %s", place->path, what);
	return error_suggest(err, "name a file of your own");
}

static void enter(struct place *place, int directory)
{
	cleanup_close(&place->directory);
	place->directory = directory;
}

// An O_PATH descriptor of the name itself; opening one neither blocks nor wakes a device.
static int look_at(struct place *place, int flags)
{
	int fd = openat(place->directory, place->name, O_PATH | O_CLOEXEC | flags);

	place->exists = fd >= 0 && fstat(fd, &place->status) == 0;
	return fd;
}

// Replaces *rest, the part of the path after the link, with the link's text and that part.
static bool splice_link(const struct place *place, int link, char **rest, struct error *err)
{
	char target[PATH_MAX] = "";
	AUTO_FREE char *after = *rest;

	bool ok = readlinkat(link, "", target, sizeof target - 1) > 0 ||
		  cannot_open(place, errno, err);
	*rest = xasprintf("%s%s", target, after);
	return ok;
}

static void take_name(struct place *place, char *rest)
{
	size_t slashes = strspn(rest, "/"), length = strcspn(rest + slashes, "/");
	const char *after = rest + slashes + length;

	if (slashes)
		enter(place, open("/", O_PATH | O_CLOEXEC));
	free(place->name);
	place->name = length ? xstrndup(rest + slashes, length) : xstrdup(".");
	memmove(rest, after, strlen(after) + 1);
}

// Walks the path a name at a time, and leaves in *found what it ends at, if that exists.
static bool walk(struct place *place, int *found, struct error *err)
{
	AUTO_FREE char *rest = xstrdup(place->path);

	for (int links = 0; links <= MAX_LINKS;) {
		take_name(place, rest);
		AUTO_CLOSE int fd = look_at(place, O_NOFOLLOW);
		bool link = place->exists && S_ISLNK(place->status.st_mode);

		if (link && !is_trusted(&place->status))
			return refuse(place, "leads through another user's link", err);
		// Only the kernel can follow a link of /proc: its text may be "pipe:[123]".
		place->descriptor = link && is_on(fd, PROC_SUPER_MAGIC);
		if (place->descriptor) {
			cleanup_close(&fd);
			fd = look_at(place, 0);
		} else if (link) {
			if (!splice_link(place, fd, &rest, err))
				return false;
			links++;
			continue;
		}
		if (!place->exists)
			return (errno == ENOENT && !*rest) || cannot_open(place, errno, err);
		if (!*rest) {
			*found = take_fd(&fd);
			return true;
		}
		enter(place, take_fd(&fd));
		const char *next = rest + strspn(rest, "/");
		memmove(rest, next, strlen(next) + 1);
	}
	return cannot_open(place, ELOOP, err);
}

// A hard link is bait where others can write, and so is their file in a directory such as /tmp.
static bool may_be_bait(const struct place *place)
{
	struct stat directory;

	if (fstat(place->directory, &directory) < 0)
		return true;
	if (place->status.st_nlink > 1 &&
	    (!is_trusted(&directory) || directory.st_mode & (S_IWGRP | S_IWOTH)))
		return true;
	return directory.st_mode & S_ISVTX && !is_trusted(&place->status);
}

bool place_find(struct place *place, const char *path, struct error *err)
{
	WITH_USERS_RIGHTS;
	AUTO_CLOSE int found = -1;

	*place = (struct place){ .path = path, .directory = open(".", O_PATH | O_CLOEXEC) };
	if (!walk(place, &found, err))
		return false;
	if (!place->exists || place->descriptor)
		return true;
	if (S_ISDIR(place->status.st_mode))
		return cannot_open(place, EISDIR, err);
	if (S_ISBLK(place->status.st_mode))
		return refuse(place, "is a disk", err);
	if (S_ISFIFO(place->status.st_mode) && !is_trusted(&place->status))
		return refuse(place, "is another user's FIFO", err);
	if (S_ISREG(place->status.st_mode) && may_be_bait(place))
		return refuse(place, "may have been put there by another user", err);
	return true;
}

void place_clear(struct place *place)
{
	if (place->path)
		cleanup_close(&place->directory);
	free(TAKE(place->name));
}

bool place_is_file(const struct place *place)
{
	return !place->descriptor && (!place->exists || S_ISREG(place->status.st_mode));
}

static bool is_same_file(int fd, const struct stat *expected)
{
	struct stat status;

	return fstat(fd, &status) == 0 && status.st_dev == expected->st_dev &&
	       status.st_ino == expected->st_ino && status.st_uid == expected->st_uid &&
	       status.st_mode == expected->st_mode;
}

// Opening /dev/stdout anew would lose its position, and fails for a socket.
static int open_descriptor(const struct place *place, int flags)
{
	char *end;
	int own = (int)strtol(place->name, &end, 10);

	if (!*end && is_same_file(own, &place->status))
		return fcntl(own, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return openat(place->directory, place->name, flags);
}

static int open_name(const struct place *place, int flags, mode_t mode)
{
	if (place->descriptor)
		return open_descriptor(place, flags);
	if (!place->exists)
		flags |= O_CREAT | O_EXCL;
	// Only a FIFO of our own is worth waiting for; the name may have become one meanwhile.
	else if (!S_ISFIFO(place->status.st_mode))
		flags |= O_NONBLOCK;
	return openat(place->directory, place->name, flags | O_NOFOLLOW, mode);
}

int place_open(const struct place *place, int flags, mode_t mode, struct error *err)
{
	WITH_USERS_RIGHTS;
	AUTO_CLOSE int fd = open_name(place, flags | O_CLOEXEC | O_NOCTTY, mode);

	if (fd < 0) {
		cannot_open(place, errno, err);
		return -1;
	}
	if (place->exists && !is_same_file(fd, &place->status)) {
		refuse(place, "changed while it was being opened", err);
		return -1;
	}
	if (!place->descriptor)
		fcntl(fd, F_SETFL, flags);
	return take_fd(&fd);
}

bool place_replace(const struct place *place, const char *data, size_t size, mode_t mode,
		   struct error *err)
{
	WITH_USERS_RIGHTS;
	AUTO_FREE char *path = xasprintf("/proc/self/fd/%d/%s", place->directory, place->name);

	return file_replace(path, data, size, mode, err) ||
	       fail(err, err->errnum, "cannot write %s", place->path);
}
