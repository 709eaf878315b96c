// Carries out what the user asked of the dashboard.
#include "screen.h"

#include "app/settings.h"

#include <time.h>

// Takes the interval that a change of set has ended, or an attempt at one may have.
static void take_last_of_set(struct screen *screen)
{
	struct error err;

	if (!screen->ended && !screen->session->options->simulate && !screen_take(screen, &err))
		screen_tell_error(screen, &err);
}

static void change_request(struct screen *screen, const struct request *request)
{
	struct source *source = screen->session->source;
	const struct schema *before = source->ops->schema ? source->ops->schema(source) : NULL;
	struct error err;
	bool done = !source->ops->configure || source->ops->configure(source, request, &err);

	if (source->ops->configure && (!done || before != source->ops->schema(source)))
		take_last_of_set(screen);
	dashboard_request_done(screen->dashboard, done ? NULL : &err);
	if (!done) {
		screen_draw_within(screen, 0);
		return;
	}

	// Moving the selection must not cut every interval short.
	uint64_t listing =
		(uint64_t)request->attached_pid << 2 | request->idle << 1 | request->threads;
	if (source->ops->configure &&
	    (listing != screen->listing || before != source->ops->schema(source)))
		screen_schedule_soon(screen);
	screen->listing = listing;
}

static void seek(struct screen *screen, size_t index)
{
	struct source *source = screen->session->source;
	struct error err;

	if (!source->ops->seek)
		return;

	bool follows = index == source->ops->timeline(source).position;
	if (!follows && !source->ops->seek(source, index, &err)) {
		screen_tell_error(screen, &err);
		return;
	}
	screen->ended = false;
	screen->jumped |= !follows;
	if (!screen_take(screen, &err))
		screen_tell_error(screen, &err);
}

static void toggle_recording(struct screen *screen)
{
	struct session *session = screen->session;
	bool stopping = session->recorder;
	struct error err;
	char path[64];

	strftime(path, sizeof path, "pmutop-%Y%m%d-%H%M%S.jsonl.zst",
		 localtime(&(time_t){ time(NULL) }));
	if (stopping ? !session_stop_recording(session, &err)
		     : !session_start_recording(session, path, &err))
		screen_tell_error(screen, &err);
	else if (stopping)
		screen_tell(screen, "Recording stopped");
	else
		screen_tell(screen, "Recording to %s", path);
	dashboard_set_recording(screen->dashboard, session->recorder ? path : NULL);
}

static void save(struct screen *screen, const struct wishes *wishes)
{
	struct error err;
	AUTO_FREE char *path = settings_save(&wishes->preferences, &wishes->request,
					     screen->session->options->theme, &err);

	if (path)
		screen_tell(screen, "Saved to %s", path);
	else
		screen_tell_error(screen, &err);
}

static void send_signal(struct screen *screen, const struct wishes *wishes)
{
	struct error err;

	if (signal_process(wishes->signal_pid, wishes->signal_start_ticks, wishes->signal, &err))
		screen_tell(screen, "Sent signal %d to process %d", wishes->signal,
			    wishes->signal_pid);
	else
		screen_tell_error(screen, &err);
}

static void offer(struct screen *screen, void (*list)(struct source *, struct offers *),
		  void (*hand_over)(struct dashboard *, struct offers *))
{
	struct offers offers = { 0 };

	if (list)
		list(screen->session->source, &offers);
	hand_over(screen->dashboard, &offers);
}

static void set_pace(struct screen *screen, const struct wishes *wishes)
{
	bool changed = wishes->preferences.delay != screen->delay;
	bool toggled = wishes->paused != screen->paused;

	screen->delay = wishes->preferences.delay;
	screen->delay_chosen |= changed;
	screen->paused = wishes->paused;
	if (changed || (toggled && is_replay(screen)))
		screen_schedule_soon(screen);
}

// Those that use the wishes' strings come first, since any call on the dashboard may free them.
void screen_grant_wishes(struct screen *screen)
{
	struct wishes wishes = dashboard_take_wishes(screen->dashboard);
	const struct source_ops *ops = screen->session->source->ops;

	if (wishes.request_changed)
		change_request(screen, &wishes.request);
	else if (wishes.save)
		save(screen, &wishes);
	set_pace(screen, &wishes);
	if (wishes.seek >= 0)
		seek(screen, (size_t)wishes.seek);
	if (wishes.want_sets)
		offer(screen, ops->offer_sets, dashboard_offer_sets);
	if (wishes.want_events)
		offer(screen, ops->offer_events, dashboard_offer_events);
	if (wishes.toggle_recording)
		toggle_recording(screen);
	if (wishes.signal)
		send_signal(screen, &wishes);
	if (wishes.repaint)
		terminal_repaint(screen->terminal);
	if (wishes.want_sets || wishes.want_events)
		screen_draw_within(screen, 0);
	screen->quit |= wishes.quit;
}
