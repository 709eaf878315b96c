// A snapshot grouped, filtered and sorted: the one input of every view and every format.
#pragma once

#include "model/selection.h"
#include "model/snapshot.h"

enum grouping {
	BY_PROCESS,
	BY_THREAD,
	BY_COMMAND,
	BY_USER,
	BY_CGROUP,
	BY_CPU,
	BY_CORE,
	BY_SOCKET,
	BY_NODE,
	BY_SYSTEM,
	GROUPING_COUNT
};
extern const char *const grouping_names[GROUPING_COUNT];

static inline bool grouping_is_by_place(enum grouping by)
{
	return by >= BY_CPU && by <= BY_NODE;
}

// Intervals whose samples speak for a row: the newest first, each counting `decay` times as much as
// the one before it.
struct recent {
	const struct snapshot *const *snapshots;
	size_t count;
	double decay;
};

// All zeros lists the processes that ran, busiest first. It borrows what it points to.
struct query {
	enum grouping by;
	const struct selection *selection; // or NULL
	uint64_t only_process;		   // an id, or 0
	// A metric or term (largest first), or "pid", "user", "command", "hint" or "function"
	// (ascending). NULL is CPU time, or the number for CPUs.
	const char *sort;
	bool reverse;
	// For "function". With none it takes the snapshot's own samples, and waits for their names.
	struct recent recent;
	const char *filter; // or NULL; part of a name in any letter case, or a whole pid
	const char *where;  // or NULL; a formula that a row must satisfy
	bool command_lines; // the filter looks at these too
	bool idle;	    // list tasks that did not run
	bool fold_exited;   // by process or thread: one row for all exited processes of a name
	bool tree;	    // by process: children under parents, each with its subtree's totals
	bool totals;	    // metrics with a total_title give the count, not the rate
	// A process to list even if the snapshot has no record of it, so that a selection stays.
	const struct process *keep;
	// Likewise a row of any grouping, or 0. A thread needs a record; a group, one of its
	// processes as `keep`.
	uint64_t keep_row;
};

struct row {
	uint64_t id; // the same in every table of one grouping
	// The command, thread name, user, cgroup path, "cpu 3" or "system".
	const char *name;
	const struct process *process; // the first one in it; NULL in a row of CPUs
	const struct cpu_record *cpu;  // the first one in it; NULL in a row of tasks
	int number;		       // the pid, tid, CPU, core, socket or node; else -1
	unsigned tasks, processes, cpus;
	unsigned exits; // how many of the tasks have ended
	bool exited;	// all of it has
	bool folded;	// it stands for exited processes of one name, so it has no pid
	// In a tree: its depth, and a bit for each level (1 is bit 0) whose branch goes on below.
	unsigned depth;
	uint64_t branches;
	struct tally *tally;
};

struct table {
	struct snapshot *snapshot; // shared
	enum grouping by;
	ARRAY(struct row *) rows; // those that passed, in order
	struct table_state *state;
};

// Fails only on a query that does not fit the snapshot, with a usage error.
struct table *table_build(const struct snapshot *snapshot, const struct query *query,
			  struct error *err);
void table_destroy(struct table *table); // accepts NULL
DEFINE_CLEANUP(table, table_destroy)

// The listed row with this id, or NULL.
const struct row *table_find(const struct table *table, uint64_t id);
// A row that adds up the listed rows of a table that is no tree. It is not listed itself, so it has
// values but no index or samples. It lasts as long as the table.
const struct row *table_sum(const struct table *table);
// A metric's title for the values that this table gives: its total_title where they are counts.
const char *table_metric_title(const struct table *table, size_t index);
// Its place in table->rows.
size_t row_index(const struct row *row);
// The listed row that a record of any snapshot belongs to when it runs on `cpu`, or NULL.
const struct row *table_row_of(const struct table *table, const struct record *record, int cpu);

// Values are worked out when asked for, so what is not shown costs nothing.
struct value row_metric(const struct table *table, const struct row *row, size_t index);
struct value row_term(const struct table *table, const struct row *row, size_t index);
struct value row_fact(const struct table *table, const struct row *row, size_t fact);
struct value row_counter(const struct table *table, const struct row *row,
			 size_t counter);			   // scaled
struct reading row_reading(const struct row *row, size_t counter); // raw
struct value row_operand(const struct table *table, const struct row *row, struct operand operand);
// What its rows are of: the snapshot's scope, unless the query has chosen among all tasks, as that
// of a replay may.
const char *table_scope(const struct table *table);
// The least coverage among the terms, as both its number and its coverage; missing if none was
// counted.
struct value row_coverage(const struct table *table, const struct row *row);
// Of the rate, even where the table gives totals.
enum grade row_grade(const struct table *table, const struct row *row, size_t metric);
// NULL if no rule holds on enough evidence.
const struct hint *row_hint(const struct table *table, const struct row *row);
