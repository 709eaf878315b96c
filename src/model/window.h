// Samples sorted under rows, shared by profiles and call trees.
#pragma once

#include "model/profile.h"

struct hit {
	const struct sample *sample;
	const struct process *process;
	double weight;	// after decay
	unsigned event; // as the window numbers them
	size_t row;	// index
};

struct window {
	const struct table *table;
	ARRAY(struct snapshot *) snapshots; // shared
	struct hit *hits;		    // in order of row
	size_t *row_starts;		    // one for each row, and the end
	double seconds;
	bool wait;
};

struct hits {
	const struct hit *items;
	size_t count;
};

// `row` is NULL for all.
struct hits window_hits(const struct window *window, const struct row *row);

// The function of one of a sample's frames; NULL while names are loading.
const struct function *window_function(const struct window *window, const struct sample *sample,
				       unsigned frame);

// An order by name that does not depend on addresses in memory. Any argument may be NULL.
int compare_code(const struct module *module_a, const struct function *a,
		 const struct module *module_b, const struct function *b);
