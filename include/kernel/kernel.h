// The one seam to perf events and sysfs. Tests link a scripted PMU in place of kernel.c.
// Each call that fails returns -1 or NULL and sets errno.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct perf_event_attr;

// perf_event_open(2) through libc's syscall(), close-on-exec.
int kernel_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd);
ssize_t kernel_event_read(int fd, void *buffer, size_t size);
int kernel_event_control(int fd, unsigned long request, unsigned long argument);
void kernel_event_close(int fd);

// A small file of /sys or /proc without its trailing newline, to be freed.
__attribute__((format(printf, 1, 2))) char *kernel_read(const char *path_format, ...);
// Its first page only, for a file that the kernel makes at a cost for each CPU.
char *kernel_read_start(const char *path);
// The list of online CPUs, which is asked for at every refresh. Its file stays open.
char *kernel_read_online_cpus(void);
// The sorted names in a directory of /sys or /proc, ended by NULL. Free with freeargv().
__attribute__((format(printf, 1, 2))) char **kernel_list(const char *path_format, ...);

// CLOCK_MONOTONIC.
uint64_t kernel_now_ns(void);
