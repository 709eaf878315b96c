// Which tasks and CPUs the user asked for: -p, --children, -u, -G and -C.
#pragma once

#include "base/ranges.h"
#include "model/process.h"

// All zeros selects everything. It borrows its strings.
struct selection {
	struct ranges pids;
	bool children;	    // and their descendants
	const char *user;   // or NULL; a name or a number
	const char *cgroup; // or NULL; this path and those below it
	struct ranges cpus;
};

bool selection_limits_tasks(const struct selection *selection);
bool selection_has_process(const struct selection *selection, const struct process *process);
bool selection_has_cpu(const struct selection *selection, int cpu);
// "pid 7 and children on CPU 0-3", to be freed. `otherwise` names the tasks if it limits none.
char *selection_describe(const struct selection *selection, const char *otherwise);
