// The keys that change what is measured.
#include "base/text.h"
#include "state.h"

enum { USUAL_FUNCTION_LINES = 5 };

static void choose_set(void *dashboard)
{
	if (require_live(dashboard, "another set"))
		menu_of_sets(dashboard);
}

static void next_level(void *dashboard)
{
	static const char *const words[LEVEL_COUNT] = { "user and kernel code", "user code only",
							"kernel code only" };
	struct request request = view_request(dashboard);

	request.level = (request.level + 1) % LEVEL_COUNT;
	view_tell(dashboard, false, "Counting events in %s", words[request.level]);
	view_ask(dashboard, &request);
}

// The sorted column's event; failing that, the one that the selected row's hint points to.
static const char *event_of_interest(struct dashboard *dashboard)
{
	struct focus focus = view_focus(dashboard);
	const struct schema *schema = focus.table->snapshot->schema;
	const struct hint *hint = focus.row ? row_hint(focus.table, focus.row) : NULL;

	if (focus.metric >= 0 && schema->metrics.items[focus.metric].sample_event)
		return schema->metrics.items[focus.metric].sample_event;
	return hint ? hint->sample_event : NULL;
}

// The first event, which is the clock unless the user chose another, stays beside the new one.
static void sample_by_column(void *context)
{
	struct dashboard *dashboard = context;
	struct request request = view_request(dashboard);
	const struct sampling *sampling = &view_snapshot(dashboard, 0)->sampling;
	const char *first = sampling->event_count ? sampling->events[0].name : "cpu-clock";
	const char *event = event_of_interest(dashboard);
	bool is_new = event && strcasecmp(event, first) != 0;
	AUTO_FREE char *both = is_new ? xasprintf("%s,%s", first, event) : NULL;

	if (both && !(request.sample_events && strcasecmp(request.sample_events, both) == 0)) {
		request.sample_events = both;
		view_tell(dashboard, false, "Sampling by %s beside %s", event, first);
	} else {
		request.sample_events = first;
		view_tell(dashboard, false, "Sampling by %s%s", first,
			  both ? "" : ": sort by a column of events to sample by those too");
	}
	request.sample = true;
	if (dashboard->function_lines == 0 && !dashboard->replay)
		dashboard->function_lines = USUAL_FUNCTION_LINES;
	view_ask(dashboard, &request);
}

static bool apply_delay(void *context, const char *text, struct error *err)
{
	struct dashboard *dashboard = context;
	double delay;

	if (!text_to_number(text, MIN_DELAY, MAX_DELAY, &delay))
		return fail(err, 0, "the delay is a number of seconds from %g to %g", MIN_DELAY,
			    MAX_DELAY);
	dashboard->preferences.delay = delay;
	return true;
}

static void prompt_delay(void *dashboard)
{
	view_prompt(dashboard, &(struct prompt){ "Seconds between refreshes: ", NULL, false,
						 apply_delay, dashboard });
}

static void toggle_recording(void *context)
{
	struct dashboard *dashboard = context;

	dashboard->wishes.toggle_recording = require_live(dashboard, "recording");
}

const struct binding measure_keys[] = {
	{ { 'e' }, "Set", "Choose the set of events and metrics", choose_set },
	{ { 'l' }, NULL, "Count events in user code, in kernel code, or in both", next_level },
	{ { 's' },
	  NULL,
	  "Sample by the sorted column's event too; again to stop",
	  sample_by_column },
	{ { 'd' }, NULL, "Change the delay between refreshes", prompt_delay },
	{ { 'r' }, NULL, "Start or stop recording to a file", toggle_recording },
	{ { 0 } },
};
