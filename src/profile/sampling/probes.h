// The sampling events: on each CPU where that is allowed, and else on chosen threads of our own.
#pragma once

#include "events/plan.h"
#include "model/selection.h"
#include "model/snapshot.h"
#include "rings.h"

struct probe_event {
	struct sample_event event;
	bool opened, precise;
	bool kernel_refused; // kernel mode was wanted, and is left out
	struct error refusal;
};

struct probe_setup {
	struct probe_event events[MAX_SAMPLE_EVENTS];
	unsigned event_count, frequency;
	bool call_graph, for_command;
	const struct selection *selection;
};

// The events on one thread and all that it starts from then on, or on the whole machine.
struct watch {
	uint64_t id; // its key among the watches
	int tid;     // -1 for the machine
	unsigned idle_intervals;
	ARRAY(int) fds;
};

// All zeros is closed.
struct probes {
	struct probe_setup setup;
	struct rings rings;
	bool per_cpu;
	struct map *watches, *sources, *followed;
	const struct member *last_source; // or NULL; records come in runs from one event
	uint64_t last_watch_id;
	size_t descriptors, descriptor_budget;
};

// Opens the rings and, where that is allowed, the events on every CPU.
MUST_USE bool probes_open(struct probes *probes, const struct probe_setup *setup, int epoll_fd,
			  struct error *err);
void probes_close(struct probes *probes);

// The event that wrote a record, by its index in the setup. -1 for a record to be skipped: a
// thread that has inherited several watches is heard through one alone.
int probes_accept(struct probes *probes, const struct ring_record *record);

// The rest is for when `per_cpu` is false.

// The watch that samples this thread, or NULL.
struct watch *probes_find_watch(const struct probes *probes, int tid);
// How many more threads there are descriptors for.
size_t probes_room(const struct probes *probes);
// Starts a watch, now or at the thread's next exec. False, with errno set, if it is refused.
bool probes_watch(struct probes *probes, int tid, bool from_exec);
// Closes the watches that have been idle for this many intervals.
void probes_retire(struct probes *probes, unsigned idle_intervals);
void probes_end_interval(struct probes *probes);
