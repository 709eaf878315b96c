// The dashboard as its own files see it. Other views need only views/view.h.
#pragma once

#include "sheet.h"
#include "transcript.h"
#include "trend.h"
#include "views/dashboard.h"

enum {
	TAB_PROCESSES = 1,
	TAB_CPUS,
	TAB_SYMBOLS,
	TAB_COUNTERS,
	TAB_EVENTS,
	TAB_OUTPUT,
	TAB_LIMIT = 10
};

struct dashboard {
	struct feed feed;
	uint64_t version; // changes with anything that a table is built from

	// What the user has chosen.
	struct preferences preferences; // its order is not used: that is `order`
	struct order order;
	enum grouping roll_up;	    // of the CPU view
	struct selection selection; // borrows its lists, and the next two strings
	char *user, *cgroup, *filter, *where;
	const struct selection *first_selection;
	unsigned function_lines;
	bool paused, totals;
	int attached_pid;
	int first_pid; // or 0; to attach to once there is a snapshot

	// The exchange with the main loop.
	struct request asked, granted; // they own their strings
	struct wishes wishes;
	struct offers sets, events;
	bool events_asked, events_came;
	bool replay;
	struct timeline timeline;
	char *recording;
	char *command, *command_end;
	struct transcript transcript;

	// Each tab has its own view, and over that the ones opened from it.
	ARRAY(struct view *) stacks[TAB_LIMIT];
	int tab;
	int focus_tab; // the last one shown that has a table
	struct {
		struct focus focus;
		uint64_t built;
	} last;

	struct {
		struct prompt prompt; // its label is NULL when nothing is being typed
		struct editor editor;
		char *first_text;
	} typing;
	struct {
		int keys[256];
		size_t count, taken;
	} early;
	char *message;
	bool message_is_error;

	struct sheet machine; // the one row that the header shows
	struct trend machine_trend;
	// Where things were last drawn, for the mouse.
	struct {
		struct area tabs[TAB_LIMIT], notice, timeline, keys, quit;
	} places;
};

static inline void dashboard_changed(struct dashboard *dashboard)
{
	dashboard->version++;
}

// stack.c
bool tab_exists(const struct dashboard *dashboard, const struct view_entry *entry);
struct view *view_on_top(struct dashboard *dashboard);
// Closes the views that were opened over a tab's own.
void tab_reset(struct dashboard *dashboard, int tab);
void tabs_close(struct dashboard *dashboard);
struct sheet *focus_sheet(struct dashboard *dashboard);
// The one process that the focus is on, or NULL.
const struct process *focus_process(struct dashboard *dashboard);

// wishes.c
// False in a replay, after telling the user that `action` needs a live machine.
bool require_live(struct dashboard *dashboard, const char *action);

// prompt.c
void prompt_input(struct dashboard *dashboard, struct input input);

// header.c, headlines.c, frame.c
void headlines_draw(struct dashboard *dashboard, struct area line);
const char *headlines_scope(struct dashboard *dashboard); // what they are of
void headlines_forget(struct dashboard *dashboard);	  // when the scope changes
void header_draw(struct dashboard *dashboard, struct area *area);
// True if it has dealt with the click. One on a tab or on the key bar becomes that key.
bool frame_click(struct dashboard *dashboard, struct input *click);

// keys.c, time_keys.c, measure_keys.c: each `run` gets the dashboard.
extern const struct binding global_keys[], time_keys[], measure_keys[];
void timeline_click(struct dashboard *dashboard, int x);
// The index in a replay of the interval that is on the screen, or on its way there.
long shown_interval(const struct dashboard *dashboard);

// scope.c: what narrows the table.
void prompt_filter(struct dashboard *dashboard);
void prompt_where(struct dashboard *dashboard);
void prompt_user(struct dashboard *dashboard);
void scope_set(struct dashboard *dashboard, const char *user, const char *cgroup);
// Returns to what the command line selected.
void scope_widen(struct dashboard *dashboard);
bool where_fits(const char *where, const struct schema *schema, struct error *err);

// attached.c
void attach_process(struct dashboard *dashboard, const struct process *process);
void attach_pid(struct dashboard *dashboard, int pid);

// menus.c, signals.c
void menu_of_sets(struct dashboard *dashboard);
void menu_of_groupings(struct dashboard *dashboard);
void menu_of_signals(struct dashboard *dashboard);
void group_by(struct dashboard *dashboard, enum grouping by);

// code/symbols.c: shows the Symbols tab for the row in focus. For key tables.
void symbols_show_row(void *view);

// output.c
void output_pane_draw(const struct dashboard *dashboard, struct area area);

extern const struct view_ops processes_view, cpus_view, output_view, attached_view, menu_view,
	signal_view, help_view, notices_view, symbols_view, counters_view, events_view,
	explain_view;
