#include "model/history.h"

struct kept {
	struct snapshot *snapshot;
	size_t bytes;
};

struct history {
	size_t most_snapshots, most_bytes;
	size_t oldest, count, bytes;
	struct kept ring[];
};

struct history *history_create(size_t most_snapshots, size_t most_bytes)
{
	size_t room = MAX(most_snapshots, 1);
	struct history *history = xcalloc(1, sizeof *history + room * sizeof *history->ring);

	history->most_snapshots = room;
	history->most_bytes = most_bytes;
	return history;
}

static void forget_oldest(struct history *history)
{
	struct kept *oldest = &history->ring[history->oldest];

	history->bytes -= oldest->bytes;
	snapshot_release(oldest->snapshot);
	history->oldest = (history->oldest + 1) % history->most_snapshots;
	history->count--;
}

void history_destroy(struct history *history)
{
	while (history && history->count > 0)
		forget_oldest(history);
	free(history);
}

void history_add(struct history *history, const struct snapshot *snapshot)
{
	struct kept kept = { snapshot_share(snapshot), snapshot_bytes(snapshot) };

	while (history->count == history->most_snapshots ||
	       (history->count > 0 && history->bytes + kept.bytes > history->most_bytes))
		forget_oldest(history);
	history->ring[(history->oldest + history->count++) % history->most_snapshots] = kept;
	history->bytes += kept.bytes;
}

size_t history_count(const struct history *history)
{
	return history->count;
}

const struct snapshot *history_at(const struct history *history, size_t age)
{
	if (age >= history->count)
		return NULL;
	return history->ring[(history->oldest + history->count - 1 - age) % history->most_snapshots]
		.snapshot;
}
