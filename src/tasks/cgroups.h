// The cgroup path that names a process's row, on hosts with cgroup v2, v1 or both.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CGROUP_TEXT_SIZE = 8192 };

// Picks from the lines of /proc/PID/cgroup, which it cuts up: the path in the first hierarchy
// that has put the process anywhere but at its root.
const char *cgroup_choose(char *text);
// NULL if the process is gone. The result points into `text`.
const char *cgroup_of_process(int pid, char text[CGROUP_TEXT_SIZE]);

// Paths by cgroup id, for processes that are gone before /proc can be read.
struct cgroups;

struct cgroups *cgroups_create(void);
void cgroups_destroy(struct cgroups *cgroups);
void cgroups_remember(struct cgroups *cgroups, uint64_t id, const char *path);
// NULL if it is unknown. An id that is new makes it search the unified hierarchy, once an interval.
const char *cgroups_find(struct cgroups *cgroups, uint64_t id);
void cgroups_end_interval(struct cgroups *cgroups);
