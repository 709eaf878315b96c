// The pause, history, totals, the baseline and replay.
#include "support/server.h"

static void assert_node_load(struct screen *screen, const char *load)
{
	assert_contains(screen_line_with(screen, " 9020 "), load);
}

TEST(a_pause_holds_however_long_it_lasts_and_steps_back)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	server_run(screen, 1, 2);
	screen_type(screen, " ");
	server_run(screen, 3, 402);
	assert_node_load(screen, "70.0");
	screen_type(screen, "[[");
	assert_node_load(screen, "50.0");
	assert_contains(screen_lines(screen, 0, 1), "PAUSED -2.0s");
	screen_type(screen, "[");
	assert_contains(screen_text(screen), "History goes back no further");
	screen_type(screen, "]");
	assert_node_load(screen, "60.0");
	screen_type(screen, " ");
	assert_node_load(screen, "90.0");
	assert_lacks(screen_text(screen), "PAUSED");
	screen_type(screen, "T");
	assert_contains(screen_text(screen), "TOTALS of 6m45s");
}

TEST(totals_turn_rates_into_counts)
{
	struct dashboard_setup setup = screen_default_setup();

	setup.preferences.sort = "faults_per_second";

	AUTO(screen) struct screen *screen = server_screen(100, 24, &setup);

	server_run(screen, 1, 2);
	assert_contains(screen_text(screen), "FLT/s▼");
	assert_contains(screen_selected_line(screen), " 240 ");
	screen_type(screen, "T");
	assert_contains(screen_text(screen), "FAULTS▼");
	assert_contains(screen_selected_line(screen), " 720 ");
	assert_node_load(screen, " 1.8s ");
	assert_node_load(screen, "60.0");
}

TEST(a_short_life_has_its_time_and_says_that_it_ended)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);
	struct snapshot *snapshot = server_snapshot(NULL, 0);

	SCENE_TASK(snapshot, .pid = 77, .command = "short-job", .cpu_seconds = 0.002,
		   .exited = true);
	screen_show_last(screen, snapshot);
	screen_type(screen, "T");
	assert_contains(screen_line_with(screen, "short-job (gone)"), " 2ms ");
}

TEST(a_baseline_shows_the_change_even_of_a_process_that_had_not_run)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);
	struct snapshot *snapshot = server_snapshot(NULL, 5);

	server_run(screen, 1, 2);
	screen_type(screen, "b");
	SCENE_TASK(snapshot, .pid = 77, .command = "late", .cpu_seconds = 0.4, .counts = { 1, 2 });
	screen_show_last(screen, snapshot);
	assert_picture(
		screen_lines(screen, 3, 4),
		"  PID    CPU%▼    IPC  CMISS%  BMISS%  HINT   COMMAND         HOT FUNCTION     →\n"
		" 4711    +0.0   +0.00    +0.0    +0.0  memory postgres        hash_search\n"
		" 9020   -20.0   +0.00    +0.0    +0.0         node            parseHeaders\n"
		"   77   +40.0     new    idle    idle         late\n");
	screen_type(screen, "b");
	assert_node_load(screen, " 50.0");
}

static void replay_at(struct screen *screen, int index, bool jumped)
{
	dashboard_set_timeline(screen->dashboard,
			       (struct timeline){ index + 1, 100, .seekable = true }, jumped);
	server_run(screen, index, 1);
}

static long seek_after(struct screen *screen, const char *keys)
{
	screen_type(screen, keys);
	return dashboard_take_wishes(screen->dashboard).seek;
}

static struct screen *replay_screen(void)
{
	struct dashboard_setup setup = screen_default_setup();

	setup.replay = true;

	struct screen *screen = screen_create(80, 24, &setup);

	replay_at(screen, 10, false);
	replay_at(screen, 11, false);
	return screen;
}

TEST(a_replay_steps_in_history_and_seeks_beyond_it)
{
	AUTO(screen) struct screen *screen = replay_screen();

	assert_contains(screen_line_with(screen, "REPLAY"), " 12/100");
	assert_int_equal(seek_after(screen, "]"), 12);
	assert_true(dashboard_take_wishes(screen->dashboard).paused);
	replay_at(screen, 12, false);
	assert_node_load(screen, "70.0");
	assert_int_equal(seek_after(screen, "[["), -1);
	assert_contains(screen_line_with(screen, "REPLAY"), " 11/100");
	assert_int_equal(seek_after(screen, "["), 9);
	replay_at(screen, 9, true);
	assert_int_equal(seek_after(screen, "}"), 69);
	assert_int_equal(seek_after(screen, "{"), 0);
	assert_int_equal(seek_after(screen, "J100\n"), 99);
	screen_type(screen, "T");
	assert_contains(screen_text(screen), "TOTALS of 1.0s");
}

TEST(a_replay_measures_and_signals_nothing)
{
	AUTO(screen) struct screen *screen = replay_screen();

	for (const char *key = "kelsr"; *key; key++) {
		screen_press(screen, *key);
		assert_contains(screen_text(screen), "This is a recording");
	}

	struct wishes wishes = dashboard_take_wishes(screen->dashboard);

	assert_false(wishes.request_changed || wishes.signal || wishes.toggle_recording);
}
