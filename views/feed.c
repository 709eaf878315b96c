#include "feed.h"

enum {
	HISTORY_SNAPSHOTS = 300,
	HISTORY_BYTES = 2 << 20,
	HISTORY_BYTES_PER_CPU = 128 << 10,
	TOTAL_RECORDS = 2048,
	TOTAL_SAMPLES = 8192,
	TOTAL_GROWTH_CPUS = 16, // the two limits above grow by as much again for this many CPUs
};

static struct history *history_for(const struct snapshot *snapshot)
{
	return history_create(HISTORY_SNAPSHOTS,
			      HISTORY_BYTES + HISTORY_BYTES_PER_CPU * snapshot->cpus.count);
}

static struct total *total_for(const struct snapshot *snapshot, uint64_t process_id)
{
	size_t scale = 1 + snapshot->cpus.count / TOTAL_GROWTH_CPUS;

	return total_create(TOTAL_RECORDS * scale, TOTAL_SAMPLES * scale, process_id);
}

void feed_clear(struct feed *feed)
{
	feed_thaw(feed);
	history_destroy(feed->history);
	for (int i = 0; i < TOTAL_OF_COUNT; i++)
		total_destroy(feed->totals[i]);
	snapshot_release(feed->baseline);
}

static void start_again(struct feed *feed, const struct snapshot *snapshot)
{
	history_destroy(feed->history);
	feed->history = history_for(snapshot);
	feed->serial += HISTORY_SNAPSHOTS; // no number is used again, and the gap is plain
	total_destroy(feed->totals[TOTAL_OF_ALL]);
	feed->totals[TOTAL_OF_ALL] = total_for(snapshot, 0);
	if (feed->totals[TOTAL_OF_ATTACHED]) {
		total_destroy(feed->totals[TOTAL_OF_ATTACHED]);
		feed->totals[TOTAL_OF_ATTACHED] = total_for(snapshot, feed->attached_id);
	}
	feed->broken = feed->attached_ended = false;
}

void feed_add(struct feed *feed, const struct snapshot *snapshot)
{
	if (!feed->history || feed->broken)
		start_again(feed, snapshot);
	history_add(feed->history, snapshot);
	feed->serial++;
	total_add(feed->totals[TOTAL_OF_ALL], snapshot);
	if (feed->totals[TOTAL_OF_ATTACHED] && !feed->attached_ended)
		total_add(feed->totals[TOTAL_OF_ATTACHED], snapshot);
	if (!feed->frozen.history)
		feed->age = 0;
}

static struct history *copy_of(const struct history *history)
{
	struct history *copy = history_create(HISTORY_SNAPSHOTS, SIZE_MAX);

	for (size_t age = history_count(history); age-- > 0;)
		history_add(copy, history_at(history, age));
	return copy;
}

void feed_copy_history(struct feed *to, const struct feed *from)
{
	to->history = copy_of(from->history);
	to->serial = from->serial;
}

static void freeze_total(struct feed *feed, enum total_of which)
{
	snapshot_release(TAKE(feed->frozen.totals[which]));
	if (feed->frozen.history && feed->totals[which])
		feed->frozen.totals[which] = snapshot_share(total_snapshot(feed->totals[which]));
}

void feed_freeze(struct feed *feed)
{
	if (feed->frozen.history)
		return;
	feed->frozen.history = copy_of(feed->history);
	feed->frozen.serial = feed->serial;
	for (int i = 0; i < TOTAL_OF_COUNT; i++)
		freeze_total(feed, i);
}

void feed_thaw(struct feed *feed)
{
	history_destroy(TAKE(feed->frozen.history));
	for (int i = 0; i < TOTAL_OF_COUNT; i++)
		snapshot_release(TAKE(feed->frozen.totals[i]));
	feed->age = 0;
}

static const struct history *shown_history(const struct feed *feed)
{
	return feed->frozen.history ? feed->frozen.history : feed->history;
}

long feed_step(struct feed *feed, long steps)
{
	long wanted = (long)feed->age - steps,
	     oldest = (long)history_count(shown_history(feed)) - 1;

	feed->age = MAX(0, MIN(wanted, oldest));
	return (long)feed->age - wanted;
}

const struct snapshot *feed_at(const struct feed *feed, size_t age)
{
	return feed->history ? history_at(shown_history(feed), feed->age + age) : NULL;
}

uint64_t feed_serial(const struct feed *feed)
{
	return (feed->frozen.history ? feed->frozen.serial : feed->serial) - feed->age;
}

double feed_seconds_back(const struct feed *feed)
{
	return history_at(shown_history(feed), 0)->time - feed_at(feed, 0)->time;
}

const struct snapshot *feed_total(const struct feed *feed, enum total_of which)
{
	return feed->frozen.history ? feed->frozen.totals[which]
				    : total_snapshot(feed->totals[which]);
}

void feed_attach(struct feed *feed, uint64_t process_id)
{
	struct total **total = &feed->totals[TOTAL_OF_ATTACHED];

	total_destroy(TAKE(*total));
	feed->attached_id = process_id;
	feed->attached_ended = false;
	if (process_id) {
		*total = total_for(feed_at(feed, 0), process_id);
		total_add(*total, feed_at(feed, 0));
	}
	freeze_total(feed, TOTAL_OF_ATTACHED);
}
