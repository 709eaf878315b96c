#include "foreign.h"

#include "base/memory.h"
#include "base/rights.h"
#include "kernel/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/openat2.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#ifndef RESOLVE_CACHED
#define RESOLVE_CACHED 0x20
#endif

int foreign_root(int pid)
{
	AUTO_FREE char *path = pid ? xasprintf("/proc/%d/root", pid) : xstrdup("/");

	return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static int resolve(int root, const char *path, int flags, uint64_t extra)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC | flags,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS | extra,
	};

	return (int)syscall(SYS_openat2, (long)root, path, &how, sizeof how);
}

// Looking at a handle first means that no device's or FIFO's open is ever run.
static int open_handle(int handle)
{
	AUTO_CLOSE int owned = handle;
	struct stat status;
	char path[32];

	if (owned < 0 || fstat(owned, &status) < 0)
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISLNK(status.st_mode) ? ELOOP : ENXIO;
		return -1;
	}
	snprintf(path, sizeof path, "/proc/self/fd/%d", owned);
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int foreign_open(int root, const char *path, int flags)
{
	int handle = resolve(root, path, flags, 0);

	// Before Linux 5.6, under an old seccomp filter, or when a rename raced with "..".
	if (handle < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN))
		handle = openat(root, path + strspn(path, "/"), O_PATH | O_CLOEXEC | flags);
	return open_handle(handle);
}

int foreign_open_link(const char *path)
{
	return open_handle(open(path, O_PATH | O_CLOEXEC));
}

// libc's setgroups() would change every thread; the system call changes the caller alone.
int foreign_open_as(int root, const char *path, uid_t uid, gid_t gid)
{
	WITH_USERS_RIGHTS;
	int group_count = getgroups(0, NULL), fd = -1;
	AUTO_FREE gid_t *groups = xcalloc(MAX(group_count, 1), sizeof *groups);

	if (geteuid() != 0 || uid == 0)
		return foreign_open(root, path, 0);
	group_count = getgroups(group_count, groups);
	if (group_count < 0 || syscall(SYS_setgroups, 0L, NULL) < 0)
		return -1;
	setfsgid(gid);
	setfsuid(uid);
	errno = EACCES;
	if ((uid_t)setfsuid(-1) == uid && (gid_t)setfsgid(-1) == gid)
		fd = foreign_open(root, path, 0);

	int errnum = errno;
	setfsuid(0);
	setfsgid(getegid());
	syscall(SYS_setgroups, (long)group_count, groups);
	errno = errnum;
	return fd;
}

bool foreign_peek(int root, const char *path, struct statx *out)
{
	AUTO_CLOSE int handle = resolve(root, path, 0, RESOLVE_CACHED);

	return handle >= 0 &&
	       statx(handle, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_BASIC_STATS, out) == 0;
}

bool read_exactly(int fd, void *out, size_t size, uint64_t offset)
{
	return pread(fd, out, size, (off_t)offset) == (ssize_t)size;
}

int memory_file(const void *bytes, size_t size)
{
	AUTO_CLOSE int fd = memfd_create("pmutop", MFD_CLOEXEC);

	return fd >= 0 && write(fd, bytes, size) == (ssize_t)size ? take_fd(&fd) : -1;
}

int64_t wall_now_ns(void)
{
	return clock_read_ns(CLOCK_REALTIME);
}

int64_t wall_time_ns(uint64_t monotonic_ns)
{
	uint64_t now = kernel_now_ns();

	return wall_now_ns() - (int64_t)(now - MIN(monotonic_ns, now));
}
