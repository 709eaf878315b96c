// What the user wants measured, in the parts that may change while running, and what is on offer.
#pragma once

#include "model/schema.h"

// It borrows its strings.
struct request {
	const char *set;    // a name or a file; NULL for the default, or for `events` alone
	const char *events; // or NULL; a list as given to -e, shown after the set's own columns
	enum level level;
	bool idle;	      // list every process, even if it did not run
	bool threads;	      // rows are threads: with `idle`, list every thread
	int attached_pid;     // or 0; list all its threads, and count and sample it first
	int selected_pid;     // or 0; list it even if idle, and sample it even if it is not busy
	bool thread_selected; // list all threads of `selected_pid`
	bool sample;
	const char *sample_events; // a list; NULL for the clock
	unsigned frequency;	   // 0 for the default
	bool call_graph;
};

// Makes *kept, which starts as zeros, a copy with strings of its own. They may be the old ones.
void request_keep(struct request *kept, const struct request *request);
// Frees the strings of such a copy.
void request_clear(struct request *kept);

// A set or an event that the user may choose.
struct offer {
	char *name, *description;
	char *origin;  // "built in" or a path; for an event, its PMU
	char *refusal; // or NULL; why this machine cannot count it
};

struct offers {
	struct offer *items;
	size_t count, capacity;
};

// Copies and cleans the strings.
void offers_add(struct offers *offers, const char *name, const char *description,
		const char *origin, const char *refusal);
void offers_clear(struct offers *offers);
#define AUTO_OFFERS __attribute__((cleanup(offers_clear)))
