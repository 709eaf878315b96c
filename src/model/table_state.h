// What the steps of building a table share: grouping, then the tree, then sorting.
#pragma once

#include "base/map.h"
#include "model/table.h"
#include "tally.h"

// A row with its private parts. The id comes first, as the key of the map.
struct entry {
	struct row row;
	uint64_t interval_ns; // for a row of CPUs, the sum of theirs
	bool pinned;	      // listed even when idle
	bool listed;
	size_t index; // its place among the listed rows
	struct {
		double number;
		const char *text;
		uint64_t load;
		bool missing;
	} key; // to sort by
	struct entry *parent, *first_child, *next_sibling;
	int waiting; // children whose totals are still to be added to it
};

struct table_state {
	struct objalloc *arena;
	struct map *entries;   // by id
	struct map *processes; // of struct member, by the id of the process
	struct map *places;    // of struct member, by the number of the CPU
	struct process *keep;
	unsigned cpus; // online and selected
	// The parts of the query that place a record; the strings are the table's own.
	struct selection selection;
	char *filter;
	uint64_t only_process, keep_row;
	bool command_lines, fold_exited, tree, totals;
};

static inline struct entry *entry_of(const struct row *row)
{
	return (struct entry *)row;
}

// Fills table->rows with every row that the records or CPUs give, unsorted.
void table_group(struct table *table);
// The row of this process in a table by process, made empty if there is none yet.
struct entry *table_process_entry(struct table *table, const struct process *process);

// Adds ancestors, and gives every row its subtree's totals.
void tree_link(struct table *table);
// Puts the sorted rows, whose ancestors must be among them, under their parents.
void tree_arrange(struct table *table);

// Gives each listed row its index, in the present order.
void table_number_rows(struct table *table);
MUST_USE bool table_sort(struct table *table, const struct query *query, struct error *err);

struct value row_evaluate(const struct table *table, const struct row *row,
			  const struct expression *expression);
