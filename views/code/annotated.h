// A function's listing joined with its samples.
#pragma once

#include "model/profile.h"

// An instruction, or the source line of those that follow it.
struct annotated_line {
	const struct listing_line *line;
	bool is_source;
	double percent[MAX_SAMPLE_EVENTS]; // of the function
};

struct annotated_lines {
	struct annotated_line *items;
	size_t count, capacity;
};

// It points into the listing, so it lasts no longer than that.
struct annotated {
	struct annotated_lines code;
	struct annotated_lines hottest; // the source lines with samples, each once, hottest first
};

// `profile` is by offset, for the listing's function.
struct annotated *annotated_create(const struct listing *listing, const struct profile *profile,
				   unsigned event);
void annotated_destroy(struct annotated *annotated); // accepts NULL
DEFINE_CLEANUP(annotated, annotated_destroy)

// The function's share of all the samples of that event.
double annotated_whole(const struct profile *profile, unsigned event);
