// Feeds snapshots and messages to the dashboard.
#include "screen.h"

#include "base/format.h"
#include "kernel/kernel.h"

// The first numbers come this soon, whatever the delay.
#define FIRST_INTERVAL 0.2

void screen_draw_within(struct screen *screen, unsigned ms)
{
	screen->draw_ns = MIN(screen->draw_ns, kernel_now_ns() + ms * 1000000ULL);
}

void screen_tell_error(struct screen *screen, const struct error *err)
{
	char line[ERROR_LINE_SIZE];

	dashboard_tell(screen->dashboard, true, error_line(err, line));
}

void screen_tell(struct screen *screen, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_NEW(format);

	dashboard_tell(screen->dashboard, false, text);
}

void screen_schedule_soon(struct screen *screen)
{
	bool held = screen->ended || (is_replay(screen) && screen->paused);

	session_schedule_from_now(screen->session,
				  is_replay(screen) ? 0 : MIN(screen->delay, FIRST_INTERVAL));
	if (held)
		screen->session->due_ns = UINT64_MAX;
}

void screen_record(struct screen *screen, const struct snapshot *snapshot)
{
	struct error err;

	if (session_record(screen->session, snapshot, false, &err))
		return;
	dashboard_set_recording(screen->dashboard, NULL);
	screen_tell_error(screen, &err);
}

static void show(struct screen *screen, const struct snapshot *snapshot)
{
	struct session *session = screen->session;
	const struct source_ops *ops = session->source->ops;
	// Unless told otherwise, a replay goes at the pace at which it was recorded.
	bool own_pace = is_replay(screen) && !screen->delay_chosen;

	if (ops->timeline)
		dashboard_set_timeline(screen->dashboard, ops->timeline(session->source),
				       screen->jumped);
	screen->jumped = false;
	dashboard_add_snapshot(screen->dashboard, snapshot);
	screen_record(screen, snapshot);
	session_schedule(session, own_pace ? MIN((double)snapshot->interval_ns / 1e9, MAX_DELAY)
					   : screen->delay);
	if (is_replay(screen) && screen->paused)
		session->due_ns = UINT64_MAX;
}

bool screen_take(struct screen *screen, struct error *err)
{
	struct session *session = screen->session;
	AUTO(snapshot) struct snapshot *snapshot = NULL;
	enum source_step step = session_take(session, &snapshot, err);

	if (step == SOURCE_WAIT)
		return true;
	screen_draw_within(screen, 0);
	if (step == SOURCE_SNAPSHOT) {
		show(screen, snapshot);
		screen->quit |= session_is_complete(session);
		return true;
	}
	screen->ended = true;
	session->due_ns = UINT64_MAX;
	// What a damaged recording gave before the damage can still be looked at.
	if (step == SOURCE_FAILED && (!is_replay(screen) || session->taken == 0))
		return false;
	if (step == SOURCE_FAILED)
		screen_tell_error(screen, err);
	else if (is_replay(screen))
		screen_tell(screen, "End of the recording%s",
			    session->source->ops->timeline(session->source).cut
				    ? "; its unfinished last interval is left out"
				    : "");
	return true;
}
