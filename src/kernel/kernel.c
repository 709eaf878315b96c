#include "kernel/kernel.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/format.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

enum { MAX_KERNEL_FILE_BYTES = 16 << 20 };

int kernel_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	// The kernel writes to the attributes when it refuses their size.
	struct perf_event_attr copy = *attr;

	copy.size = sizeof copy;
	return (int)syscall(SYS_perf_event_open, &copy, (long)pid, (long)cpu, (long)group_fd,
			    PERF_FLAG_FD_CLOEXEC);
}

ssize_t kernel_event_read(int fd, void *buffer, size_t size)
{
	return read(fd, buffer, size);
}

int kernel_event_control(int fd, unsigned long request, unsigned long argument)
{
	return ioctl(fd, request, argument);
}

void kernel_event_close(int fd)
{
	close(fd);
}

char *kernel_read(const char *path_format, ...)
{
	char path[PATH_MAX];
	struct error err;
	size_t size;

	FORMAT_INTO(path, path_format);
	char *text = file_read(path, MAX_KERNEL_FILE_BYTES, &size, &err);
	if (!text)
		errno = err.errnum ? err.errnum : EINVAL;
	else if (size > 0 && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

static char *read_first_page(int fd)
{
	char text[4096];
	ssize_t size = fd < 0 ? -1 : pread(fd, text, sizeof text, 0);

	return size < 0 ? NULL : xstrndup(text, size - (size > 0 && text[size - 1] == '\n'));
}

char *kernel_read_start(const char *path)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

	return read_first_page(fd);
}

char *kernel_read_online_cpus(void)
{
	static int fd = -1;

	if (fd < 0)
		fd = open("/sys/devices/system/cpu/online", O_RDONLY | O_CLOEXEC);
	return read_first_page(fd);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

char **kernel_list(const char *path_format, ...)
{
	char path[PATH_MAX];
	AUTO_FREE struct dirent **entries = NULL;

	FORMAT_INTO(path, path_format);
	int count = scandir(path, &entries, is_visible, alphasort);
	if (count < 0)
		return NULL;

	char **names = xcalloc(count + 1, sizeof *names);
	for (int i = 0; i < count; i++) {
		names[i] = xstrdup(entries[i]->d_name);
		free(entries[i]);
	}
	return names;
}

uint64_t kernel_now_ns(void)
{
	return clock_read_ns(CLOCK_MONOTONIC);
}
