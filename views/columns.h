// The columns of a table: which there are, and which of them fit.
#pragma once

#include "model/table.h"
#include "ui/graph.h"

struct sheet;

enum column_kind {
	COLUMN_NUMBER, // pid, tid, CPU, core, socket or node
	COLUMN_USER,
	COLUMN_MEMBERS, // the processes or CPUs in a row
	COLUMN_CORE_KIND,
	COLUMN_TIME, // on a CPU; with running totals
	COLUMN_METRIC,
	COLUMN_BAR,
	COLUMN_HINT,
	COLUMN_NAME,
	COLUMN_FUNCTION,
	COLUMN_KIND_COUNT
};

struct column {
	enum column_kind kind;
	const char *title;
	const char *sort; // its name in a query; NULL if rows cannot be sorted by it
	bool right;	  // aligned to the right, like a number
	int priority;
	int least, most; // widths, with the space on either side
	size_t metrics[GRAPH_SEGMENTS], metric_count;
	int indent;   // blank cells at its left, counted in its widths
	int x, width; // as last laid out; the width is 0 if it did not fit
};

// All zeros is an empty one. Titles are borrowed from the sheet's table.
struct columns {
	const struct schema *schema;
	ARRAY(struct column) all;
	int sorted; // an index, or -1
	int digits; // of the widest number so far; it never shrinks, so that columns stay put
	int scroll; // how many columns have given way to those that did not fit
	bool more;  // some still do not
	struct area titles;
};

void columns_clear(struct columns *columns);
// Call it for each new table.
void columns_update(struct columns *columns, const struct sheet *sheet);
void columns_layout(struct columns *columns, struct area titles);
// The column whose title is at that cell of the screen, or NULL.
const struct column *columns_at(const struct columns *columns, int x, int y);
const struct metric *columns_sorted_metric(const struct columns *columns); // or NULL
int columns_legends(const struct columns *columns); // the lines that its bars need for them
