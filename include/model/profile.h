// Samples added up by function for the rows of a table.
#pragma once

#include "model/table.h"

// The samples of some snapshots, sorted under the rows of one table, which must outlive it.
struct window;

// `snapshots` has the newest first, and each counts `decay` times as much as the one before it.
// Sampled events are those of the newest. With `wait`, names are loaded before an answer is given.
struct window *window_create(const struct table *table, const struct snapshot *const *snapshots,
			     size_t count, double decay, bool wait);
void window_destroy(struct window *window); // accepts NULL
DEFINE_CLEANUP(window, window_destroy)

enum profile_key { PROFILE_FUNCTION, PROFILE_MODULE, PROFILE_PROCESS, PROFILE_OFFSET };

// All zeros gives every listed row's functions, hottest first by the first event.
struct profile_query {
	const struct row *row; // NULL for all listed rows
	enum profile_key key;
	enum level level; // leaves out the other entries; shares stay those of the whole
	unsigned event;	  // the one to sort by
	size_t most;	  // entries to keep; 0 for all
	bool inclusive;	  // by function: also list callers that have no samples of their own
	// With `function`: only samples in it (SELF), or its direct callers or callees.
	enum { RELATION_SELF, RELATION_CALLERS, RELATION_CALLEES } relation;
	const struct function *function;
};

struct profile_entry {
	const struct module *module;	   // NULL by process
	const struct function *function;   // NULL by module or process, and while names are loading
	const struct process *process;	   // by process
	uint64_t offset;		   // by offset
	double percent[MAX_SAMPLE_EVENTS]; // of the row's whole, for each event
	double inclusive[MAX_SAMPLE_EVENTS]; // with what it called, if the query is inclusive
	uint64_t samples[MAX_SAMPLE_EVENTS];
};

struct profile {
	ARRAY(struct profile_entry) entries;
	uint64_t samples[MAX_SAMPLE_EVENTS]; // of the row's whole; 0 means no share is known
	uint64_t cut_stacks;		     // samples of the sorting event whose stack looks cut
	double seconds;
};

struct profile *profile_build(const struct window *window, const struct profile_query *query);
void profile_destroy(struct profile *profile); // accepts NULL
DEFINE_CLEANUP(profile, profile_destroy)

// Stacks merged from the outermost caller inwards, for flame graphs and folded output.
struct call_node {
	const struct module *module;	 // NULL at the root
	const struct function *function; // NULL at the root, and while names are loading
	struct call_node *parent, *first_child, *next_sibling; // children are in order of name
	double weight, self_weight;
	uint64_t samples, self_samples;
};

// Returns the root. `row` may be NULL for all listed rows.
struct call_node *call_tree_build(const struct window *window, const struct row *row,
				  unsigned event);
void call_tree_destroy(struct call_node *root); // accepts NULL
DEFINE_CLEANUP(call_node, call_tree_destroy)
