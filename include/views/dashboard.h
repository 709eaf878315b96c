// The whole screen as a pure machine: snapshots and input go in, a canvas and wishes come out.
// It calls neither the kernel nor curses; the main loop carries out its wishes.
#pragma once

#include "model/request.h"
#include "model/table.h"
#include "source/source.h"

struct canvas;
struct input;
struct dashboard;

#define MIN_DELAY 0.01
#define MAX_DELAY 86400.0

// The choices that `W` saves and the command line overrides. It borrows its strings.
struct preferences {
	double delay;
	enum grouping by;
	const char *sort; // or NULL
	bool reverse, tree, command_lines, idle;
};

struct dashboard_setup {
	struct preferences preferences;
	struct request request;
	const struct selection *selection; // outlives the dashboard; one pid alone starts attached
	const char *filter, *where;	   // or NULL
	const char *command;		   // or NULL; the command that is being measured
	unsigned symbols;		   // lines for the pane of functions; 0 for no pane
	bool replay;			   // nothing can be measured or signalled
};

// What the user has asked for that only the main loop can do. Its strings are borrowed from the
// dashboard until the next call on it.
struct wishes {
	struct request request;
	struct preferences preferences;
	bool request_changed; // answer with dashboard_request_done()
	bool paused;	      // a replay holds its position; live counting goes on
	// The rest are set once for each time that they are asked for.
	bool quit, save, toggle_recording, repaint;
	bool want_sets, want_events; // answer with dashboard_offer_sets() or _events()
	long seek;		     // the interval that a replay should show, or -1
	int signal;		     // or 0; confirmed, and meant for:
	int signal_pid;
	uint64_t signal_start_ticks;
};

struct dashboard *dashboard_create(const struct dashboard_setup *setup);
void dashboard_destroy(struct dashboard *dashboard); // accepts NULL
DEFINE_CLEANUP(dashboard, dashboard_destroy)

void dashboard_add_snapshot(struct dashboard *dashboard, const struct snapshot *snapshot);
void dashboard_input(struct dashboard *dashboard, const struct input *input);
// Keys that come before the first snapshot are held. Once there is one, this hands them back in
// order, to be given again with the wishes of each granted in between.
bool dashboard_take_early_input(struct dashboard *dashboard, struct input *input);
void dashboard_draw(struct dashboard *dashboard, struct canvas *canvas);
struct wishes dashboard_take_wishes(struct dashboard *dashboard);

// `refusal` is NULL if the request took effect; else it is shown and the old request returns.
void dashboard_request_done(struct dashboard *dashboard, const struct error *refusal);
// Each takes the list over and leaves it empty.
void dashboard_offer_sets(struct dashboard *dashboard, struct offers *sets);
void dashboard_offer_events(struct dashboard *dashboard, struct offers *events);
// A line for the user, shown until the next key.
void dashboard_tell(struct dashboard *dashboard, bool is_error, const char *text);
// `path` is NULL when nothing is being recorded.
void dashboard_set_recording(struct dashboard *dashboard, const char *path);
// With `jumped`, the next snapshot does not follow the last, so history and totals start again.
void dashboard_set_timeline(struct dashboard *dashboard, struct timeline timeline, bool jumped);
// Bytes that the command wrote, for its pane; and its end ("exited with 0"), which shows totals.
void dashboard_command_output(struct dashboard *dashboard, const char *bytes, size_t size);
void dashboard_command_ended(struct dashboard *dashboard, const char *how);
