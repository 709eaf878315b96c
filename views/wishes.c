// The exchange with the main loop: what the user asks for, and the answers.
#include "state.h"

bool view_is_replay(const struct dashboard *dashboard)
{
	return dashboard->replay;
}

bool view_is_simulation(const struct dashboard *dashboard)
{
	const struct snapshot *shown = feed_at(&dashboard->feed, 0);

	return shown && shown->schema->simulation;
}

bool require_live(struct dashboard *dashboard, const char *action)
{
	if (dashboard->replay)
		view_tell(dashboard, true, "This is a recording: %s needs a live machine", action);
	return !dashboard->replay;
}

struct request view_request(const struct dashboard *dashboard)
{
	return dashboard->asked;
}

void view_ask(struct dashboard *dashboard, const struct request *request)
{
	if (!require_live(dashboard, "changing what is measured"))
		return;
	request_keep(&dashboard->asked, request);
	dashboard->wishes.request_changed = true;
}

// Copies the parts that follow from what is on the screen. True if any differed.
static bool copy_interest(struct request *to, const struct request *from)
{
	bool differs = to->idle != from->idle || to->threads != from->threads ||
		       to->attached_pid != from->attached_pid ||
		       to->selected_pid != from->selected_pid ||
		       to->thread_selected != from->thread_selected;

	to->idle = from->idle;
	to->threads = from->threads;
	to->attached_pid = from->attached_pid;
	to->selected_pid = from->selected_pid;
	to->thread_selected = from->thread_selected;
	return differs;
}

static struct request interest_of(struct dashboard *dashboard)
{
	const struct process *selected =
		view_snapshot(dashboard, 0) ? focus_process(dashboard) : NULL;

	return (struct request){
		.idle = dashboard->preferences.idle || dashboard->filter,
		.threads = dashboard->preferences.by == BY_THREAD,
		.attached_pid = dashboard->attached_pid,
		.selected_pid = selected && !selected->exited ? selected->pid : 0,
		.thread_selected = selected && dashboard->preferences.by == BY_THREAD &&
				   focus_sheet(dashboard)->following,
	};
}

struct wishes dashboard_take_wishes(struct dashboard *dashboard)
{
	struct request interest = interest_of(dashboard);
	struct wishes wishes = dashboard->wishes;

	if (!dashboard->replay && copy_interest(&dashboard->asked, &interest))
		wishes.request_changed = true;
	wishes.request = dashboard->asked;
	wishes.preferences = dashboard->preferences;
	wishes.preferences.sort = dashboard->order.sort;
	wishes.preferences.reverse = dashboard->order.reverse;
	wishes.paused = dashboard->paused;
	dashboard->wishes = (struct wishes){ .seek = -1 };
	return wishes;
}

void dashboard_request_done(struct dashboard *dashboard, const struct error *refusal)
{
	char line[ERROR_LINE_SIZE];

	if (!refusal) {
		request_keep(&dashboard->granted, &dashboard->asked);
		return;
	}
	// What is on the screen stays, or the refused request would be made again at once.
	copy_interest(&dashboard->granted, &dashboard->asked);
	request_keep(&dashboard->asked, &dashboard->granted);
	dashboard_tell(dashboard, true, error_line(refusal, line));
}

static void take_offers(struct offers *to, struct offers *from)
{
	offers_clear(to);
	*to = *from;
	*from = (struct offers){ 0 };
}

void dashboard_offer_sets(struct dashboard *dashboard, struct offers *sets)
{
	take_offers(&dashboard->sets, sets);
	// The menu has one line for each set, so a refusal takes the place of the description.
	FOR_EACH (set, &dashboard->sets) {
		if (set->refusal) {
			free(set->description);
			set->description = xasprintf("(not here) %s", set->refusal);
		}
	}
}

void dashboard_offer_events(struct dashboard *dashboard, struct offers *events)
{
	take_offers(&dashboard->events, events);
	dashboard->events_came = true;
}

const struct offers *view_events(struct dashboard *dashboard)
{
	dashboard->wishes.want_events |= !dashboard->events_asked;
	dashboard->events_asked = true;
	return dashboard->events_came ? &dashboard->events : NULL;
}
