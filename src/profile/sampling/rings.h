// One ring for each CPU, and the queue in which their records are put in order of time.
#pragma once

#include "base/error.h"
#include "base/ranges.h"
#include "record.h"

struct ring {
	int cpu, fd;
	struct perf_event_mmap_page *page;
	const char *data;
	size_t size; // of the data
	uint64_t last_time;
	unsigned silence; // calls of rings_cover() since the last record
};

// All zeros has no rings.
struct rings {
	ARRAY(struct ring) all;
	ARRAY(struct ring_record) queue; // it owns their data
	size_t next;			 // records from here on are still to come
	uint64_t newest, horizon, arrivals;
	bool mixed;	 // the queue may hold other records than samples
	bool overflowed; // the queue has a gap in it
};

// Sets what an event needs in order to write to these rings.
void rings_prepare_attr(struct perf_event_attr *attr);

// Maps a ring on each online CPU, as near `size` bytes as locked memory allows, and adds it to
// the epoll descriptor. `pid` is -1 where per-CPU events are allowed, and else 0.
MUST_USE bool rings_open(struct rings *rings, int pid, size_t size, int epoll_fd,
			 struct error *err);
void rings_close(struct rings *rings);

// False if this CPU has no ring or, with `per_cpu`, one that stopped when the CPU went offline.
bool rings_cover(struct rings *rings, int cpu, bool per_cpu);

// Starts a batch: all the records whose order is certain by now.
void rings_start_batch(struct rings *rings);
// The batch's next record, whose data lasts until the next batch starts. False at the end.
bool rings_next(struct rings *rings, struct ring_record *out);
// Adds what has been written since to the end of the queue, for a look ahead.
void rings_drain(struct rings *rings);
