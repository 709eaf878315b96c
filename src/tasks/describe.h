// What is asked only once about a process or a user: libproc2 and the user database.
#pragma once

#include "tasks/tasks.h"

enum { MAX_COMMAND_LINE_BYTES = 4096 };

struct describer;

struct describer *describer_create(void);
void describer_destroy(struct describer *describer);

struct description {
	uint64_t start_ns;
	char command[PROC_NAME_SIZE]; // longer than the scheduler's name for a kernel thread
	char command_line[MAX_COMMAND_LINE_BYTES];
};

// False if no living process that we may see has this pid.
MUST_USE bool describe_process(struct describer *describer, int pid, struct description *out);
// The user's name, or else the number. Borrowed until the next call.
const char *describe_user(struct describer *describer, uint32_t uid);
