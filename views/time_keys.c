// The keys that choose which time is shown: the pause, steps, totals and the baseline.
#include "base/text.h"
#include "state.h"

enum { LEAP = 60 };

static void set_paused(struct dashboard *dashboard, bool paused)
{
	dashboard->paused = paused;
	// A replay holds still by itself, and shows what a step or a seek brings.
	if (!paused)
		feed_thaw(&dashboard->feed);
	else if (!dashboard->replay)
		feed_freeze(&dashboard->feed);
	dashboard_changed(dashboard);
}

long shown_interval(const struct dashboard *dashboard)
{
	if (dashboard->wishes.seek >= 0)
		return dashboard->wishes.seek;
	return (long)dashboard->timeline.position - 1 - (long)dashboard->feed.age;
}

static void seek(struct dashboard *dashboard, long interval)
{
	const struct timeline *timeline = &dashboard->timeline;

	if (!timeline->seekable) {
		view_tell(dashboard, false, "A recording that comes through a pipe cannot seek");
		return;
	}
	interval = MAX(0, MIN(interval, (long)timeline->length - 1));
	if (interval != shown_interval(dashboard))
		dashboard->wishes.seek = interval;
}

static void toggle_pause(void *context)
{
	struct dashboard *dashboard = context;

	// A replay goes on from the interval on the screen.
	if (dashboard->replay && dashboard->feed.age > 0 && dashboard->timeline.seekable)
		dashboard->wishes.seek = shown_interval(dashboard);
	set_paused(dashboard, !dashboard->paused);
}

static void step(struct dashboard *dashboard, long steps)
{
	set_paused(dashboard, true);
	dashboard->totals = false;

	long left = dashboard->wishes.seek >= 0 ? steps : feed_step(&dashboard->feed, steps);

	if (left != 0 && dashboard->replay)
		seek(dashboard, shown_interval(dashboard) + left);
	else if (left == steps)
		view_tell(dashboard, false,
			  steps < 0 ? "History goes back no further"
				    : "Space returns to the present");
}

static void step_back(void *dashboard)
{
	step(dashboard, -1);
}

static void step_forward(void *dashboard)
{
	step(dashboard, 1);
}

static void leap_back(void *dashboard)
{
	step(dashboard, -LEAP);
}

static void leap_forward(void *dashboard)
{
	step(dashboard, LEAP);
}

void timeline_click(struct dashboard *dashboard, int x)
{
	struct area bar = dashboard->places.timeline;

	seek(dashboard,
	     (long)(x - bar.x) * ((long)dashboard->timeline.length - 1) / MAX(bar.width - 1, 1));
}

static bool apply_interval(void *context, const char *text, struct error *err)
{
	struct dashboard *dashboard = context;
	long long length = (long long)dashboard->timeline.length, interval;

	if (!text_to_integer(text, 1, length, &interval))
		return fail(err, 0, "the recording has intervals 1 to %lld", length);
	set_paused(dashboard, true);
	seek(dashboard, interval - 1);
	return true;
}

static void prompt_interval(void *dashboard)
{
	if (!view_is_replay(dashboard))
		view_tell(dashboard, false, "Only a replay can jump; [ and ] step through history");
	else
		view_prompt(dashboard, &(struct prompt){ "Jump to interval: ", NULL, false,
							 apply_interval, dashboard });
}

static void toggle_totals(void *context)
{
	struct dashboard *dashboard = context;

	dashboard->totals = !dashboard->totals;
	if (dashboard->totals)
		dashboard->feed.age = 0;
	dashboard_changed(dashboard);
}

static void toggle_baseline(void *context)
{
	struct dashboard *dashboard = context;
	struct feed *feed = &dashboard->feed;

	if (feed->baseline) {
		snapshot_release(TAKE(feed->baseline));
	} else {
		feed->baseline = snapshot_share(feed_at(feed, 0));
		dashboard->totals = false;
	}
	dashboard_changed(dashboard);
}

const struct binding time_keys[] = {
	{ { ' ' }, "Pause", "Pause, or go on; live counting never stops", toggle_pause },
	{ { '[' }, NULL, "Step one interval back", step_back },
	{ { ']' }, NULL, "Step one interval forward", step_forward },
	{ { '{' }, NULL, "Step 60 intervals back", leap_back },
	{ { '}' }, NULL, "Step 60 intervals forward", leap_forward },
	{ { 'J' },
	  NULL,
	  "In a replay, jump to an interval; or click the timeline",
	  prompt_interval },
	{ { 'T' }, NULL, "Show running totals, or rates", toggle_totals },
	{ { 'b' },
	  NULL,
	  "Keep a baseline and show the change from it; again to drop",
	  toggle_baseline },
	{ { 0 } },
};
