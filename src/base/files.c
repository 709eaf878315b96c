#include "base/files.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

const struct embedded *embedded_find(const char *path)
{
	for (const struct embedded *file = embedded_files; file->path; file++)
		if (strcmp(file->path, path) == 0)
			return file;
	return NULL;
}

char *config_path(const char *name)
{
	const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");

	if (config && *config == '/')
		return xasprintf("%s/pmutop/%s", config, name);
	return home && *home == '/' ? xasprintf("%s/.config/pmutop/%s", home, name) : NULL;
}

static bool check_readable(int fd, const char *path, struct error *err)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return fail(err, errno, "cannot read %s", path);
	if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
		return fail(err, 0, "%s is not a regular file", path);
	// Our own pipe, as from a shell's <(...), is worth waiting for. Another user's is not.
	if (S_ISFIFO(status.st_mode) && status.st_uid == getuid())
		fcntl(fd, F_SETFL, 0);
	return true;
}

char *file_read(const char *path, size_t limit, size_t *size, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	AUTO_FREE char *data = NULL;
	size_t used = 0, room = 0;
	ssize_t got;

	if (!check_readable(fd, path, err))
		return NULL;
	do {
		if (used == room)
			data = xrealloc(data, (room = MAX(2 * room, 4096)) + 1);
		got = TEMP_FAILURE_RETRY(read(fd, data + used, room - used));
		used += MAX(got, 0);
	} while (got > 0 && used <= limit);

	if (got < 0) {
		fail(err, errno, "cannot read %s", path);
		return NULL;
	}
	if (used > limit) {
		fail(err, 0, "%s is larger than %zu bytes", path, limit);
		return NULL;
	}
	data[used] = '\0';
	if (size)
		*size = used;
	return TAKE(data);
}

bool file_is_pipe(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool file_write_all(int fd, const char *data, size_t size)
{
	while (size > 0) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (written < 0 && errno == EAGAIN) {
			poll(&(struct pollfd){ fd, POLLOUT }, 1, -1);
			continue;
		}
		if (written < 0)
			return false;
		data += written;
		size -= written;
	}
	return true;
}

bool file_replace(const char *path, const char *data, size_t size, unsigned mode, struct error *err)
{
	AUTO_FREE char *fresh = xasprintf("%s.XXXXXX", path);
	AUTO_CLOSE int fd = mkostemp(fresh, O_CLOEXEC);

	if (fd >= 0 && fchmod(fd, mode) == 0 && file_write_all(fd, data, size) && fsync(fd) == 0 &&
	    rename(fresh, path) == 0)
		return true;
	fail(err, errno, "cannot write %s", path);
	if (fd >= 0)
		unlink(fresh);
	return false;
}
