// The header, the menus, the help, and what the dashboard asks of the main loop.
#include "support/server.h"
#include "views/keys.h"

#include <signal.h>

static struct wishes wishes_after(struct screen *screen, const char *keys)
{
	dashboard_take_wishes(screen->dashboard);
	dashboard_request_done(screen->dashboard, NULL);
	screen_type(screen, keys);
	return dashboard_take_wishes(screen->dashboard);
}

TEST(before_the_first_snapshot_it_says_so_and_can_quit)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);

	assert_contains(screen_lines(screen, 0, 1), "pmutop");
	assert_contains(screen_text(screen), "Counting…");
	assert_true(wishes_after(screen, "q").quit);
	assert_false(wishes_after(screen, "\ne/q").quit);
	assert_true(wishes_after(screen, "q").quit);
}

TEST(keys_that_come_before_the_first_snapshot_wait_for_it)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);
	struct input input;

	assert_false(wishes_after(screen, "/sql\n").quit);
	assert_false(dashboard_take_early_input(screen->dashboard, &input));
	server_run(screen, 0, 1);
	while (dashboard_take_early_input(screen->dashboard, &input))
		screen_press(screen, input.key);
	assert_contains(screen_text(screen), "filter sql");
}

TEST(a_choice_in_a_menu_can_be_typed_whole)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_int_equal(wishes_after(screen, "gcgroup\n").preferences.by, BY_CGROUP);
	assert_int_equal(wishes_after(screen, "gcommand\n").preferences.by, BY_COMMAND);
	assert_int_equal(wishes_after(screen, "gprocess\n").preferences.by, BY_PROCESS);
	assert_int_equal(wishes_after(screen, "gcc\n").preferences.by, BY_CGROUP);
	assert_int_equal(wishes_after(screen, "gut\n").preferences.by, BY_THREAD);
}

TEST(the_header_tells_of_gaps_costs_and_notices)
{
	AUTO(screen) struct screen *screen = screen_create(140, 24, NULL);
	struct snapshot *snapshot = server_snapshot(NULL, 0);

	snapshot->uncounted_tasks = 12;
	snapshot->read_cost_ns = 15000000;
	snapshot_add_notice(snapshot, NOTICE_COUNTING, "The first notice");
	snapshot_add_notice(snapshot, NOTICE_SAMPLING, "The second notice");
	dashboard_set_recording(screen->dashboard, "a.zst");
	screen_show_last(screen, snapshot);
	assert_contains(screen_lines(screen, 0, 1), "Scene CPU, 4 CPUs");
	assert_contains(screen_lines(screen, 0, 1), "REC  a.zst");
	assert_contains(screen_lines(screen, 1, 1), "counted 100%  12 uncounted");
	assert_contains(screen_line_with(screen, "The first notice"), "n +1");
	assert_contains(screen_line_with(screen, "Processes"), "reads ~1.5%  self 0.1%");
	screen_type(screen, "n");
	assert_contains(screen_text(screen), "The second notice");
}

TEST(simulated_numbers_are_labelled_in_every_view_at_any_height)
{
	AUTO(schema) struct schema *schema = scene_schema_unlinked();
	struct error err;

	schema->simulation = xstrdup("callgrind, L1D 32 KiB");
	assert_ok(schema_link(schema, &err), &err);
	for (int height = 1; height < 14; height++) {
		AUTO(screen) struct screen *screen = screen_create(40, height, NULL);

		screen_show_last(screen, server_snapshot(schema, 0));
		for (const char *key = "\n2345?"; *key; key++) {
			assert_contains(screen_text(screen), "SIMULATED: callgrind, L1D 32 KiB");
			screen_press(screen, *key);
		}
	}
}

static void open_sets(struct screen *screen)
{
	struct offers sets = { 0 };

	assert_true(wishes_after(screen, "e").want_sets);
	offers_add(&sets, "cache", "Misses at each level", "built in", NULL);
	offers_add(&sets, "overview", "IPC and misses", "built in", NULL);
	offers_add(&sets, "topdown", "Where the slots go", "built in", "no slots event");
	dashboard_offer_sets(screen->dashboard, &sets);
}

TEST(the_set_menu_asks_for_a_set_and_explains_a_refusal)
{
	AUTO(screen) struct screen *screen = server_screen(60, 9, NULL);

	open_sets(screen);
	assert_picture(screen_lines(screen, 2, 7),
		       "  PID   C┌─ Event set ───────────────────────────┐CTION    →\n"
		       " 4711  19│   cache     Misses at each level      │arch\n"
		       " 9020   5│ * overview  IPC and misses            │aders\n"
		       " (x3)   3│   topdown   (not here) no slots event │oc\n"
		       "         └───────────────────────────────────────┘\n"
		       "\n"
		       "Enter Choose  Esc Close\n");
	assert_false(wishes_after(screen, "t\n").request_changed);
	assert_contains(screen_text(screen), "topdown cannot be counted here: no slots event");
	open_sets(screen);

	struct wishes wishes = wishes_after(screen, "c\n");

	assert_true(wishes.request_changed);
	assert_string_equal(wishes.request.set, "cache");
}

TEST(a_refused_request_is_undone_and_not_made_again)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_int_equal(wishes_after(screen, "l").request.level, LEVEL_USER);
	assert_int_equal(wishes_after(screen, "li").request.level, LEVEL_KERNEL);
	dashboard_request_done(screen->dashboard, &(struct error){ .cause = "not allowed" });
	assert_int_equal(screen_style_of(screen, "not allowed"), STYLE_ERROR);

	struct wishes wishes = dashboard_take_wishes(screen->dashboard);

	assert_false(wishes.request_changed);
	assert_int_equal(wishes.request.level, LEVEL_USER);
}

TEST(s_samples_by_the_sorted_column_beside_the_clock)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_string_equal(wishes_after(screen, ">>s").request.sample_events,
			    "cpu-clock,cache-misses");

	struct snapshot *snapshot = server_snapshot(NULL, 1);
	AUTO(module) struct module *module = named_module_create("db", "/db", false);

	SCENE_TASK(snapshot, .pid = 5, .command = "db", .cpu_seconds = 1,
		   .counts = { 1, 1, 10, 9 });
	snapshot->sampling.event_count = 2;
	strcpy(snapshot->sampling.events[1].name, "cache-misses");
	scene_samples(snapshot, module, "compute", 90);
	scene_samples(snapshot, module, "fetch", 7)->event = 1;
	screen_show_last(screen, snapshot);
	assert_contains(screen_selected_line(screen), "fetch");
	assert_contains(screen_text(screen), "7 samples of cache-misses");
	assert_string_equal(wishes_after(screen, "s").request.sample_events, "cpu-clock");
}

TEST(a_signal_needs_a_confirmation_and_goes_to_the_process_that_was_named)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_int_equal(wishes_after(screen, "kn").signal, 0);
	assert_int_equal(wishes_after(screen, "k").signal, 0);
	screen_press(screen, INPUT_DOWN);
	screen_show_last(screen, many_cpus_snapshot(NULL, 8));
	assert_contains(screen_text(screen), "Send SIGKILL to postgres 4711?");

	struct wishes wishes = wishes_after(screen, "y");

	assert_int_equal(wishes.signal, SIGKILL);
	assert_int_equal(wishes.signal_pid, POSTGRES);
	assert_int_equal(wishes.signal_start_ticks, 100 + POSTGRES);
	server_run(screen, 2, 1);
	screen_press(screen, INPUT_END);
	assert_int_equal(wishes_after(screen, "ky").signal, 0); // the row of exited processes
}

TEST(settings_reach_the_main_loop)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_near(wishes_after(screen, "d0\n").preferences.delay, 1, 0);
	assert_contains(screen_text(screen), "the delay is a number of seconds");

	struct wishes wishes = wishes_after(screen, ".25\n>RtWr\f");

	assert_near(wishes.preferences.delay, 0.25, 0);
	assert_string_equal(wishes.preferences.sort, "ipc");
	assert_true(wishes.preferences.reverse && wishes.preferences.tree);
	assert_true(wishes.save && wishes.toggle_recording && wishes.repaint);
	assert_false(dashboard_take_wishes(screen->dashboard).save);
	assert_near(wishes_after(screen, "d0.01\n").preferences.delay, 0.01, 0);
}

TEST(the_help_has_every_key_uncut_at_80_columns)
{
	AUTO(screen) struct screen *screen = server_screen(80, 200, NULL);
	struct key_table table;
	size_t keys = 0;

	screen_type(screen, "?");

	const char *text = screen_text(screen);

	for (size_t i = 0; key_table_at(i, &table); i++)
		for (const struct binding *binding = table.keys; binding->keys[0];
		     binding++, keys++)
			assert_contains(text, binding->help);
	assert_true(keys > 40);
	assert_false(wishes_after(screen, "q").quit);
	assert_lacks(screen_text(screen), "Everywhere");
}

static void command_writes(struct screen *screen, const char *bytes)
{
	for (; *bytes; bytes++)
		dashboard_command_output(screen->dashboard, bytes, 1);
}

TEST(a_commands_output_is_plain_text_in_a_pane_and_its_totals_stay)
{
	struct dashboard_setup setup = screen_default_setup();

	setup.command = "make";

	AUTO(screen) struct screen *screen = server_screen(80, 24, &setup);

	for (int i = 0; i < 2000; i++)
		command_writes(screen, "earlier\r\n");
	command_writes(screen, "\033[1;31merror\033[0m:\tx\r\n\033]0;title\a10%\r99%\n\033(Bdone");
	assert_picture(
		screen_lines(screen, 19, 4),
		"─ output of make ───────────────────────────────────────────────────────────────\n"
		"error:  x\n"
		"99%\n"
		"done\n");
	server_run(screen, 1, 2);
	dashboard_command_ended(screen->dashboard, "exited with 2");
	assert_contains(screen_text(screen), "make: exited with 2");
	assert_contains(screen_text(screen), "TOTALS of 3.0s");
	screen_type(screen, "6");
	assert_contains(screen_lines(screen, 22, 1), "done");
	screen_press(screen, INPUT_HOME);
	assert_lacks(screen_text(screen), "done");
}
