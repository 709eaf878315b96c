// The last snapshots, within a number of them and a memory budget.
#pragma once

#include "model/snapshot.h"

struct history;

struct history *history_create(size_t most_snapshots, size_t most_bytes);
void history_destroy(struct history *history); // accepts NULL
DEFINE_CLEANUP(history, history_destroy)

// Shares the snapshot, and forgets the oldest as needed. The newest is always kept.
void history_add(struct history *history, const struct snapshot *snapshot);
size_t history_count(const struct history *history);
// Age 0 is the newest; NULL beyond the oldest.
const struct snapshot *history_at(const struct history *history, size_t age);
