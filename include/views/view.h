// What a view is, and what it may ask of the dashboard. A view is one file and one row of
// views/registry.c. It is opened, drawn and given input only once there is a snapshot.
#pragma once

#include "model/profile.h"
#include "model/request.h"
#include "ui/widgets.h"

struct dashboard;
struct sheet;

// The first member of each view's own struct, which starts zeroed.
struct view {
	const struct view_ops *ops;
	struct dashboard *dashboard;
};

// Input goes to `keys`, then to `input`, then to the global keys. Only `name`, `size` and `draw`
// are required.
struct view_ops {
	const char *name;	    // on its tab, and over its keys in the help
	size_t size;		    // of its own struct
	const struct binding *keys; // each `run` gets the struct view
	bool overlay;		    // drawn over the view below; no global key but Esc and q works
	// `area` is blank, unless this is an overlay, and lies between the tabs and the key bar.
	void (*draw)(struct view *view, struct area area);
	bool (*input)(struct view *view, struct input input); // true if it was taken
	void (*close)(struct view *view);		      // frees what its struct holds
	// Called with each new interval, even if the view is hidden or the screen is paused.
	void (*follow)(struct view *view, const struct snapshot *snapshot);
	struct sheet *(*sheet)(struct view *view); // the rows among which it sets the focus
};

// Every view, in the order of the help. A zeroed row ends it.
struct view_entry {
	const struct view_ops *ops;
	int tab; // from 1; 0 for a view that another one opens
};
extern const struct view_entry view_registry[];

// Opens a view over the current one, and returns it to be filled in. Esc closes it.
void *view_push(struct dashboard *dashboard, const struct view_ops *ops);
// Closes the view on top, which must not be touched afterwards.
void view_pop(struct dashboard *dashboard);
// Shows that tab, from 1.
void view_switch(struct dashboard *dashboard, int tab);

// What the user last pointed at in a table of processes, threads or CPUs.
struct focus {
	const struct table *table; // never NULL
	const struct row *row;	   // NULL if the table is empty
	int metric;		   // of the sorted column; -1 if that is no metric
	// Changes whenever the table, the row or a window does; never 0. Pointers into them, and
	// profiles made from them, stay valid until it changes.
	uint64_t version;
};
struct focus view_focus(struct dashboard *dashboard);
// "postgres 4711", "cc1 (212 exited)", "nginx.service", "cpu 3". Returns `out`.
const char *row_label(const struct table *table, const struct row *row, char *out, size_t size);

enum span {
	SPAN_RECENT, // the last intervals, each counting less than the next
	SPAN_TOTAL,  // since attach, or since the start
	SPAN_COUNT
};
// The samples of that span, under the rows of the focus's table.
const struct window *view_window(struct dashboard *dashboard, enum span span);

// Age 0 is the interval on the screen, which is not the newest during a pause. NULL beyond the
// oldest. Older ones may have another schema.
const struct snapshot *view_snapshot(const struct dashboard *dashboard, size_t age);
// The tasks and CPUs that the user has chosen.
const struct selection *view_selection(const struct dashboard *dashboard);
// What the figures on the screen are of: that interval, or the running total.
const struct snapshot *view_figures(const struct dashboard *dashboard);

// The request in force, or last asked for; its strings last until the next view_ask().
struct request view_request(const struct dashboard *dashboard);
// Copies it. If it is refused, the user is told and the old one returns. So it is in a replay.
void view_ask(struct dashboard *dashboard, const struct request *request);

// NULL until they have come; the first call asks for them. They last as long as the dashboard.
const struct offers *view_events(struct dashboard *dashboard);
bool view_is_replay(const struct dashboard *dashboard);
bool view_is_simulation(const struct dashboard *dashboard);

// A line for the user, shown until the next key.
PRINTF_LIKE(3) void view_tell(struct dashboard *dashboard, bool is_error, const char *format, ...);

// A line to type, in place of the key bar.
struct prompt {
	const char *label; // "Filter: "; a constant
	const char *text;  // or NULL; what it starts with
	// Calls `apply` at each change too, and with the first text again on Esc.
	bool as_you_type;
	// Called on Enter. If it fails, the error is shown and the prompt stays.
	bool (*apply)(void *context, const char *text, struct error *err);
	void *context;
};
void view_prompt(struct dashboard *dashboard, const struct prompt *prompt);
