// A scripted run that uses every part of a snapshot, for tests of recordings.
#pragma once

#include "model/snapshot.h"

struct story;

// The set changes before interval `change`. Each interval has `extra_tasks` beside the cast.
struct story *story_create(unsigned change, int extra_tasks);
void story_destroy(struct story *story);
DEFINE_CLEANUP(story, story_destroy)

// Interval `index`, which ends `index` seconds after the first.
struct snapshot *story_snapshot(struct story *story, unsigned index);
// Records the first `count` intervals to a new file.
void story_record(struct story *story, unsigned count, const char *path);
