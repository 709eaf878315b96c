// The lines above the tabs: what is measured, the machine's totals, and what the user must know.
#include "base/text.h"
#include "cells.h"
#include "state.h"
#include "strip.h"

#include <math.h>

// What stays longest on a narrow screen is at the end.
enum { KEEP_MODEL, KEEP_HOST, KEEP_NAME, KEEP_DELAY, KEEP_SCOPE, KEEP_SET, KEEP_STATE };

// The fewest lines on which the screen spends one on each of these.
enum { HEIGHT_FOR_TITLE = 5, HEIGHT_FOR_NOTICE = 8, HEIGHT_FOR_TOTALS = 10 };

static void add_machine(struct strip *strip, const struct snapshot *snapshot)
{
	const struct schema *schema = snapshot->schema;
	size_t cpus = 0;

	FOR_EACH (cpu, &snapshot->cpus)
		cpus += !cpu->offline;
	strip_add(strip, KEEP_HOST, STYLE_STRONG, "%s", schema->host);
	if (cpus == 0)
		strip_add(strip, KEEP_MODEL, STYLE_DIM, "%s", schema->cpu_model);
	else
		strip_add(strip, KEEP_MODEL, STYLE_DIM, "%s%s%zu CPU%s", schema->cpu_model,
			  *schema->cpu_model ? ", " : "", cpus, cpus == 1 ? "" : "s");
}

static void add_measurement(struct strip *strip, struct dashboard *dashboard,
			    const struct snapshot *snapshot)
{
	double delay = dashboard->replay ? round(snapshot->interval_ns / 1e8) / 10
					 : dashboard->preferences.delay;

	if (*snapshot->schema->set)
		strip_add(strip, KEEP_SET, STYLE_STRONG, "set %s", snapshot->schema->set);
	if (delay > 0)
		strip_add(strip, KEEP_DELAY, STYLE_TEXT,
			  delay == floor(delay) ? "every %.1fs" : "every %gs", delay);

	const char *scope = dashboard->replay ? headlines_scope(dashboard) : snapshot->scope;
	strip_add(strip, KEEP_SCOPE, STYLE_TEXT, "%s%s%s (%s)", scope, *scope ? ", " : "",
		  level_titles[snapshot->schema->level], snapshot->engine);
}

static void add_states(struct strip *strip, const struct dashboard *dashboard)
{
	const struct feed *feed = &dashboard->feed;
	char time[VALUE_TEXT_SIZE];

	if (dashboard->paused && feed->age > 0 && !dashboard->replay)
		strip_add(strip, KEEP_STATE, STYLE_WARNING, "PAUSED -%s",
			  duration_format(feed_seconds_back(feed), time));
	else if (dashboard->paused)
		strip_add(strip, KEEP_STATE, STYLE_WARNING, "PAUSED");
	if (dashboard->totals)
		strip_add(strip, KEEP_STATE, STYLE_WARNING, "TOTALS of %s",
			  duration_format(feed_total(feed, TOTAL_OF_ALL)->interval_ns / 1e9, time));
	else if (feed->baseline)
		strip_add(strip, KEEP_STATE, STYLE_WARNING, "CHANGE from baseline");
	if (dashboard->recording) {
		strip_add(strip, KEEP_STATE, STYLE_ALARM, "REC");
		strip_add(strip, KEEP_HOST, STYLE_DIM, "%s", dashboard->recording);
	}
}

static void draw_title(struct dashboard *dashboard, struct area line)
{
	const struct snapshot *snapshot = view_snapshot(dashboard, 0);
	struct strip strip = { 0 };

	strip_add(&strip, KEEP_NAME, STYLE_TITLE, "pmutop");
	if (snapshot) {
		add_machine(&strip, snapshot);
		add_measurement(&strip, dashboard, snapshot);
		add_states(&strip, dashboard);
	}
	strip_draw(&strip, line);
}

static void draw_timeline(struct dashboard *dashboard, struct area line)
{
	const struct timeline *timeline = &dashboard->timeline;
	long shown = MAX(shown_interval(dashboard), 0), last = MAX((long)timeline->length - 1, 1);
	char time[VALUE_TEXT_SIZE], place[64];

	area_put(&line, STYLE_WARNING, "REPLAY ");
	area_printf(&line, STYLE_TEXT, "%s ",
		    clock_format(view_snapshot(dashboard, 0)->time, time));
	snprintf(place, sizeof place, " %*ld/%zu", snprintf(NULL, 0, "%zu", timeline->length),
		 shown + 1, timeline->length);

	struct area numbers = area_take_right(&line, text_width(place));
	int played = (int)(MIN(shown, last) * MAX(line.width - 1, 0) / last);

	area_put(&numbers, STYLE_TEXT, place);
	dashboard->places.timeline = line;
	area_fill(area_take_left(&line, played), STYLE_CHART, "─");
	area_put(&line, STYLE_STRONG, "█");
	area_fill(line, STYLE_BORDER, "·");
}

static void draw_notice(struct dashboard *dashboard, struct area line)
{
	const struct snapshot *snapshot = view_snapshot(dashboard, 0);
	const char *text = snapshot->notices.items[0].text;
	char more[32] = " more";

	dashboard->places.notice = line;
	if (snapshot->notices.count > 1 || text_width(text) > line.width) {
		if (snapshot->notices.count > 1)
			snprintf(more, sizeof more, " +%zu", snapshot->notices.count - 1);

		struct area end = area_take_right(&line, text_width(more) + 2);

		area_put(&end, STYLE_KEY, " n");
		area_put(&end, STYLE_DIM, more);
	}
	area_line(&line, STYLE_NOTICE, "%s", text);
}

static void draw_simulation(const char *model, struct area *area)
{
	AUTO_FREE char *text = xasprintf("SIMULATED: %s", model);

	if (area->height >= HEIGHT_FOR_TOTALS)
		paragraph_draw(area, STYLE_WARNING, text);
	else
		area_line(area, STYLE_WARNING, "%s", text);
}

void header_draw(struct dashboard *dashboard, struct area *area)
{
	const struct snapshot *snapshot = view_snapshot(dashboard, 0);
	int height = area->height;

	if (height >= HEIGHT_FOR_TITLE || !snapshot)
		draw_title(dashboard, area_take_top(area, 1));
	if (!snapshot) {
		area_take_top(area, height >= HEIGHT_FOR_TOTALS);
		return;
	}
	if (height >= HEIGHT_FOR_TOTALS)
		headlines_draw(dashboard, area_take_top(area, 1));
	if (snapshot->schema->simulation)
		draw_simulation(snapshot->schema->simulation, area);
	if (dashboard->replay && height >= HEIGHT_FOR_TITLE)
		draw_timeline(dashboard, area_take_top(area, 1));
	if (dashboard->command_end && height >= HEIGHT_FOR_TITLE)
		area_line(area, STYLE_HINT, "%s: %s. Press q to quit.", dashboard->command,
			  dashboard->command_end);
	if (snapshot->notices.count > 0 && height >= HEIGHT_FOR_NOTICE)
		draw_notice(dashboard, area_take_top(area, 1));
}
