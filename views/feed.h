// The snapshots that the screen can show: history, the pause, running totals and the baseline.
#pragma once

#include "model/history.h"
#include "model/total.h"

enum total_of { TOTAL_OF_ALL, TOTAL_OF_ATTACHED, TOTAL_OF_COUNT };

// All zeros is an empty one.
struct feed {
	struct history *history;
	struct total *totals[TOTAL_OF_COUNT];
	uint64_t attached_id;
	bool attached_ended; // set it to stop that total
	bool broken; // set it if the next snapshot does not follow: history and totals start again
	uint64_t serial; // numbers the newest snapshot
	size_t age;	 // of the interval on the screen
	// What there was when a live screen was paused; counting goes on behind it.
	struct {
		struct history *history;
		struct snapshot *totals[TOTAL_OF_COUNT];
		uint64_t serial;
	} frozen;
	struct snapshot *baseline; // or NULL
};

void feed_clear(struct feed *feed);
void feed_add(struct feed *feed, const struct snapshot *snapshot);

// Fills an empty feed with the history that `from` has now, and no totals.
void feed_copy_history(struct feed *to, const struct feed *from);

void feed_freeze(struct feed *feed);
// Also returns to the newest interval.
void feed_thaw(struct feed *feed);
// Moves as far as history reaches; negative is back. Returns the steps that were left over.
long feed_step(struct feed *feed, long steps);

// Age 0 is the interval on the screen. NULL beyond the oldest.
const struct snapshot *feed_at(const struct feed *feed, size_t age);
// Numbers the interval on the screen. One less is the one before it, and none is 0.
uint64_t feed_serial(const struct feed *feed);
// How long before the newest interval the one on the screen ended.
double feed_seconds_back(const struct feed *feed);
const struct snapshot *feed_total(const struct feed *feed, enum total_of which);

// Starts TOTAL_OF_ATTACHED at the interval on the screen, or ends it if `process_id` is 0.
void feed_attach(struct feed *feed, uint64_t process_id);
