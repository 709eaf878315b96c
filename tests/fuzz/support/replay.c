#include "show.h"

#include "source/source.h"

enum { MOST_SHOWN = 4 };

static struct snapshot *next(struct source *source)
{
	struct snapshot *snapshot = NULL;
	struct error err;

	if (source->ops->next(source, &snapshot, &err) == SOURCE_FAILED)
		fuzz_refused(&err);
	return snapshot;
}

static void seek(struct source *source, uint64_t choice)
{
	size_t length = source->ops->timeline(source).length;
	struct error err;

	if (source->ops->seek(source, choice % (length ?: 1), &err))
		snapshot_release(next(source));
	else
		fuzz_refused(&err);
}

void fuzz_replay(const void *bytes, size_t size, uint64_t choice)
{
	AUTO_FREE char *path = fuzz_file("recording", bytes, size);
	struct snapshot *snapshots[MOST_SHOWN];
	struct error err;
	AUTO(source) struct source *source = replay_open(path, &err);
	size_t count = 0;

	if (!source) {
		fuzz_refused(&err);
		return;
	}
	while (count < MOST_SHOWN && (snapshots[count] = next(source)))
		count++;
	if (fuzz_pick(&choice, 4) == 0)
		seek(source, choice);
	if (count > 0)
		fuzz_show(snapshots, count, choice);
	while (count > 0)
		snapshot_release(snapshots[--count]);
}
