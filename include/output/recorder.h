// Writes snapshots as a recording: JSON lines under zstd (docs/recording.md).
#pragma once

#include "model/snapshot.h"

struct recorder;

// "-" is standard output. A file is private to its owner, and must not exist yet.
struct recorder *recorder_open(const char *path, struct error *err);
// True if the names of all its samples have been loaded; starts loading those that have not.
bool recorder_is_ready_for(const struct snapshot *snapshot);
// Waits for names as needed. Once it has returned, the interval survives a kill or a full disk.
MUST_USE bool recorder_write(struct recorder *recorder, const struct snapshot *snapshot,
			     struct error *err);
// Accepts NULL.
MUST_USE bool recorder_close(struct recorder *recorder, struct error *err);
