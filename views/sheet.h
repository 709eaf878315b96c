// A table on the screen: its rows, sample windows, order, selection and columns.
#pragma once

#include "columns.h"
#include "feed.h"
#include "views/view.h"

struct order {
	char *sort; // as in struct query
	bool reverse;
};

// Zeros are ready for use. One with no `order` has values but no columns, and cannot be drawn.
struct sheet {
	struct dashboard *dashboard;
	struct order *order;
	enum total_of total; // where its SPAN_TOTAL comes from
	bool own_threads;    // its rows are the threads of one process
	uint64_t version;    // the dashboard's, when the table was built
	struct table *table;
	bool totals;
	bool sorted; // as `order` asks, and not in the usual way
	struct window *windows[SPAN_COUNT];
	// With a baseline: its rows, and a row that did nothing for those that it lacks.
	struct table *base, *idle_base;
	struct list list;
	// Until the user moves it, the selection rests on the top row; then it follows this one.
	bool following;
	uint64_t selected_id;
	struct process *selected_process; // or NULL; for a group, one that was in it
	unsigned misses;		  // intervals in a row that should have had it
	struct columns columns;
};

void sheet_clear(struct sheet *sheet);
// Builds the table again if the dashboard has changed. `query` need not have the order.
// A NULL `snapshot` is the interval on the screen, or the running total if totals are shown.
void sheet_update(struct sheet *sheet, struct dashboard *dashboard, const struct snapshot *snapshot,
		  struct query query);
// Tells the sheet of each new interval, so that it stops keeping a process that has exited.
void sheet_follow(struct sheet *sheet, const struct snapshot *snapshot);
const struct window *sheet_window(struct sheet *sheet, enum span span);
// Which sampled event a row's functions are ranked by: the sorted column's if it is sampled.
unsigned sheet_sample_event(const struct sheet *sheet);

const struct row *sheet_selected(const struct sheet *sheet); // NULL if there are no rows
void sheet_select(struct sheet *sheet, size_t index);
void sheet_rest_on_top(struct sheet *sheet);

// The titles and the rows in view. With `cursor`, the selected row is marked.
void sheet_draw(struct sheet *sheet, struct area area, bool cursor);
// Moving, and clicks on rows and titles.
bool sheet_input(struct sheet *sheet, struct input input);
// Sorting and scrolling sideways. Each `run` gets the sheet.
extern const struct binding sheet_keys[];
