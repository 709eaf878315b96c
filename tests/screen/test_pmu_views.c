// The Explain, Counters and Events views.
#include "support/scene.h"
#include "support/screen.h"
#include "views/explain.h"

static struct snapshot *counted(const struct schema *schema, double coverage)
{
	struct snapshot *snapshot = scene_snapshot(schema);

	SCENE_TASK(snapshot, .pid = 10, .command = "postgres", .cpu_seconds = 1,
		   .coverage = coverage, .counts = { 1000, 400, 100, 45, 80, 2 });
	return snapshot;
}

static struct screen *show(struct snapshot *snapshot, const char *keys)
{
	return screen_open(80, 24, snapshot, keys);
}

static struct schema *linked(struct schema *schema)
{
	struct error err;

	assert_ok(schema_link(schema, &err), &err);
	return schema;
}

TEST(the_header_shows_how_much_was_counted)
{
	AUTO(screen) struct screen *screen = show(counted(NULL, 0.5), "");

	assert_contains(screen_lines(screen, 1, 1), "counted  50%");
}

TEST(counters_are_of_the_chosen_tasks_and_of_the_time_that_the_header_names)
{
	struct dashboard_setup setup = screen_default_setup();

	setup.selection = &(struct selection){ .user = "ann" };
	setup.replay = true;

	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(screen) struct screen *screen = screen_create(120, 24, &setup);

	for (int i = 0; i < 2; i++) {
		AUTO(snapshot) struct snapshot *snapshot = counted(schema, i ? 1 : 0.5);

		SCENE_TASK(snapshot, .pid = 11, .command = "other", .user = "bob", .cpu_seconds = 1,
			   .coverage = 0.25, .counts = { 7000 });
		screen_show(screen, snapshot);
	}
	screen_type(screen, "4");
	assert_contains(screen_lines(screen, 0, 1), "user ann");
	assert_contains(screen_line_with(screen, " cycles"), "1000         1000    100%");
	assert_contains(screen_text(screen), "counts are exact");
	screen_type(screen, "T");
	assert_contains(screen_line_with(screen, " cycles"), "2000         2667     75%");
	assert_contains(screen_text(screen), "each count is an estimate");
}

TEST(an_explanation_has_the_numbers_of_the_row_and_its_hint)
{
	AUTO(snapshot) struct snapshot *snapshot = counted(NULL, 0.5);
	AUTO(table) struct table *table = SCENE_TABLE(snapshot, .by = BY_PROCESS);
	AUTO_FREE char *text = explain_metric(snapshot->schema, 1, table, table->rows.items[0]);

	assert_picture(
		text,
		"IPC (ipc):\n"
		"  What IPC means.\n"
		"  IPC is 0.40 here, which is worth a look. It is an estimate from the 50% of the time that was counted.\n"
		"\n"
		"Formula:\n"
		"  ipc = instructions / cycles\n"
		"      = 800 / 2000 = 0.40\n"
		"\n"
		"Why this row has the hint \"memory\":\n"
		"  Rule: ipc < 0.7 && cache_miss_percent > 30\n"
		"  Here: 0.40 < 0.7 && 45.0 > 30\n"
		"  Why memory matters.\n"
		"\n"
		"Usual range:\n"
		"  It is marked as a warning below 0.7, and as an alarm below 0.3.\n"
		"\n"
		"What is counted:\n"
		"  cycles\n"
		"    event cycles: type 0, config 0x0; group 1; 1000 counted, coverage 50%\n"
		"  instructions\n"
		"    event instructions: type 0, config 0x1; group 1; 400 counted, coverage 50%\n");
}

TEST(an_explanation_needs_no_row_and_follows_other_metrics)
{
	struct schema *unlinked = scene_schema_unlinked();

	scene_metric(unlinked, "cpi", "CPI", "1 / ipc", 2)->advice = xstrdup("Try the cache set.");

	AUTO(schema) struct schema *schema = linked(unlinked);
	AUTO_FREE char *text = explain_metric(schema, schema->metrics.count - 1, NULL, NULL);
	assert_picture(text, "CPI (cpi):\n"
			     "  What CPI means.\n"
			     "\n"
			     "Formula:\n"
			     "  cpi = 1 / ipc\n"
			     "  ipc = instructions / cycles\n"
			     "\n"
			     "What to try next:\n"
			     "  Try the cache set.\n"
			     "\n"
			     "What is counted:\n"
			     "  cycles\n"
			     "    event cycles: type 0, config 0x0\n"
			     "  instructions\n"
			     "    event instructions: type 0, config 0x1\n");
}

static struct schema *without_cycles(void)
{
	struct schema *schema = scene_schema_unlinked();

	schema->terms.items[SCENE_CYCLES].missing = REASON_UNSUPPORTED;
	schema->terms.items[SCENE_CYCLES].why = xstrdup("this VM has no PMU");
	return linked(schema);
}

TEST(explain_opens_on_the_sorted_column_and_tells_why_a_number_is_missing)
{
	AUTO(schema) struct schema *schema = without_cycles();
	AUTO(screen) struct screen *screen = show(counted(schema, 1), "x");

	assert_contains(screen_text(screen), "CPU% is 100.0 here");
	screen_press(screen, INPUT_RIGHT);
	assert_contains(screen_text(screen), "IPC is missing here: unsupported");
	screen_press(screen, INPUT_END);
	assert_contains(screen_text(screen), "this VM has no PMU");
	screen_type(screen, "x");
	assert_contains(screen_selected_line(screen), "postgres");
}

TEST(counters_show_coverage_fall_when_groups_take_turns)
{
	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(screen) struct screen *screen = show(counted(schema, 1), "4");
	AUTO(snapshot) struct snapshot *crowded = counted(schema, 0.5);

	assert_contains(screen_text(screen), "counts are exact");
	screen_show(screen, crowded);
	assert_picture(
		strstr(screen_lines(screen, 0, 15), " 6 hardware"),
		" 6 hardware events in 3 groups, 4 general counters   all tasks\n"
		" Multiplexed: the groups take turns on the PMU, so each count is an estimate:\n"
		" scaled = raw / share of time on the PMU.\n"
		" GROUP EVENT                     RAW       SCALED  ON PMU        LAST INTERVALS\n"
		"     1 cycles                   1000         2000     50%                    █▅\n"
		"       instructions              400          800\n"
		"     2 cache-references          100          200     50%                    █▅\n"
		"       cache-misses               45           90\n"
		"     3 branches                   80          160     50%                    █▅\n"
		"       branch-misses               2            4\n"
		"\n"
		"\n");
}

static struct screen *show_events(void)
{
	struct screen *screen = show(counted(NULL, 1), "5");
	struct offers offers = { 0 };

	assert_true(dashboard_take_wishes(screen->dashboard).want_events);
	offers_add(&offers, "bus-cycles", "Cycles of the bus", "hardware", "no PMU");
	offers_add(&offers, "page-faults", "Page faults", "software", NULL);
	offers_add(&offers, "major-faults", "Faults that read a disk", "software", NULL);
	dashboard_offer_events(screen->dashboard, &offers);
	return screen;
}

static struct request grant(struct screen *screen, const char *keys)
{
	screen_type(screen, keys);
	assert_true(dashboard_take_wishes(screen->dashboard).request_changed);
	dashboard_request_done(screen->dashboard, NULL);
	return dashboard_take_wishes(screen->dashboard).request;
}

TEST(events_are_searched_and_added_beside_the_set)
{
	AUTO(screen) struct screen *screen = show_events();
	struct request request = grant(screen, "/disk FAULT\n\n");

	assert_string_equal(request.set, "overview");
	assert_string_equal(request.events, "major-faults");
	assert_lacks(screen_text(screen), "page-faults");
	assert_string_equal(grant(screen, "\033+cpu/event=1,umask=2/\n").events,
			    "major-faults,cpu/event=1,umask=2/");
	assert_picture(strstr(screen_lines(screen, 0, 11), " 4 events"),
		       " 4 events   added (+): major-faults,cpu/event=1,umask=2/\n"
		       "   EVENT                    SOURCE     DESCRIPTION\n"
		       " + cpu/event=1,umask=2/                Added by this spelling\n"
		       "   page-faults              software   Page faults\n"
		       " + major-faults             software   Faults that read a disk\n"
		       " x bus-cycles               hardware   Cycles of the bus\n"
		       "\n"
		       "\n");
	assert_string_equal(grant(screen, "\n").events, "major-faults");
	assert_null(grant(screen, "/major\n\n").events);
}

TEST(an_event_that_cannot_be_counted_says_why)
{
	AUTO(screen) struct screen *screen = show_events();

	screen_press(screen, INPUT_END);
	assert_contains(screen_text(screen), "Cannot be counted here: no PMU");
	screen_press(screen, INPUT_ENTER);
	assert_false(dashboard_take_wishes(screen->dashboard).request_changed);
}

TEST(these_views_survive_any_size)
{
	for (const char *key = "541x"; *key; key++) {
		AUTO(screen) struct screen *screen = show_events();

		screen_press(screen, *key);

		AUTO_FREE char *before = xstrdup(screen_text(screen));
		for (int size = 0; size < 30 * 14; size++)
			screen_resize(screen, 1 + size % 30 * 2, 1 + size / 30);
		screen_resize(screen, 80, 24);
		assert_picture(screen_text(screen), before);
	}
}
