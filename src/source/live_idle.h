// Records, with nothing counted, for tasks that are to be listed though they did not run.
#pragma once

#include "live_family.h"
#include "source/source.h"

struct idle;

// It borrows both.
struct idle *idle_create(struct tasks *tasks, const struct live_setup *setup);
void idle_destroy(struct idle *idle); // accepts NULL

// Adds those that the request asks for, and those that -p names. `family` may be NULL.
void idle_add_records(struct idle *idle, const struct request *request, const struct family *family,
		      struct snapshot *snapshot);
