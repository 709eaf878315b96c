// Opens a watch's events on one CPU, with as much as the kernel agrees to.
#pragma once

#include "probes.h"

// An event's id in records, or a thread's id, and the watch that it belongs to.
struct member {
	uint64_t key;
	struct watch *watch;
	unsigned event;
};

void watch_add_member(struct map *map, uint64_t key, struct watch *watch, unsigned event);

// Turns an event to count into one to sample by.
void site_make_sampling(const struct probes *probes, struct perf_event_attr *attr);
// Adds the descriptors to the watch, and their ids to probes->sources. False, with errno set, if
// not even mappings can be followed there.
bool site_open(struct probes *probes, struct watch *watch, const struct ring *ring, bool from_exec);
