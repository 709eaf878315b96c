// The living processes that -p names, and with --children their descendants.
#pragma once

#include "diagnose/host.h"
#include "model/selection.h"
#include "model/snapshot.h"
#include "tasks/tasks.h"

struct family;

// Fails if a pid names no process. Appends the members to *pids.
struct family *family_open(struct tasks *tasks, const struct selection *selection,
			   const struct host *host, struct pids *pids, struct error *err);
void family_close(struct family *family); // accepts NULL

// Before an interval is collected, so that whatever is found to have ended is all in it.
void family_drop_ended(struct family *family);
// After it. False when no member is left.
bool family_follow(struct family *family, const struct snapshot *snapshot);
// Calls `visit` for each member that -p names itself.
void family_visit_named(const struct family *family,
			void (*visit)(const struct process *process, void *context), void *context);
