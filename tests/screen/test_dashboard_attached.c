#include "support/server.h"

static void show_others(struct screen *screen, int count)
{
	while (count-- > 0)
		screen_show_last(screen, many_cpus_snapshot(server_schema(), 4));
}

TEST(enter_shows_metrics_history_totals_threads_and_functions)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "\n");
	server_run(screen, 1, 4);
	assert_picture(
		screen_lines(screen, 3, 20),
		" postgres 4711  postgres  2 threads  hint: memory  postgresql.service\n"
		" since attach, 5.0s:  9.9s CPU  10.0M cycles  4.10M instructions\n"
		" CPU%    198.0  avg 198.0                IPC      0.41* avg  0.41*\n"
		" 198.0│                           █████   0.50│                           ▄▄▄▄▄\n"
		"      │                           █████       │                           █████\n"
		"     0│                           █████      0│                           █████\n"
		" CMISS%   46.3* avg  46.3*               BMISS%    0.9  avg   0.9\n"
		"  50.0│                           ▆▆▆▆▆    1.0│                           ▆▆▆▆▆\n"
		"      │                           █████       │                           █████\n"
		"     0│                           █████      0│                           █████\n"
		"  TID   CPU%▼   IPC  CMISS%  BMISS%  HINT   THREAD           HOT FUNCTION\n"
		" 4711  100.0   0.41*   46.3*    0.9  memory postgres         hash_search\n"
		" 4712   98.0   0.41*   46.3*    0.9  memory walwriter        XLogFlush\n"
		"─ postgres 4711 ─ 800 samples of cpu-clock ─────────────────────────────────────\n"
		"  55.0% █████▌     hash_search                              postgres\n"
		"  30.0% ███        XLogFlush                                postgres\n"
		"  15.0% █▌         copy_user_generic                        [kernel]\n"
		"\n"
		"\n"
		"\n");
	assert_int_equal(dashboard_take_wishes(screen->dashboard).request.attached_pid, POSTGRES);
	screen_press(screen, INPUT_DOWN);
	screen_press(screen, INPUT_DOWN);
	assert_contains(screen_text(screen), "─ walwriter 4712 ─");
	screen_type(screen, "\033");
	assert_contains(screen_text(screen), "node");
	assert_int_equal(dashboard_take_wishes(screen->dashboard).request.attached_pid, 0);
}

TEST(charts_reach_back_to_before_the_attach)
{
	AUTO(screen) struct screen *screen = server_screen(80, 14, NULL);

	server_run(screen, 1, 9);
	screen_type(screen, "a9020\n");
	assert_picture(
		screen_lines(screen, 3, 4),
		" node 9020  www  1 thread  node\n"
		" since attach, 1.0s:  0.9s CPU  1000 cycles  1050 instructions\n"
		" CPU%     90.0  avg  90.0                IPC      1.05  avg  1.05\n"
		" 100.0│                      ▁▂▄▅▇▁▂▄▅▇   2.00│                      ▁▁▁▁▁▁▁▁▁▁\n");
}

TEST(the_last_figures_stay_when_the_process_exits)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);
	struct snapshot *snapshot = scene_snapshot(server_schema());

	screen_type(screen, "a9020\n");
	SCENE_TASK(snapshot, .pid = NODE, .command = "node", .exited = true, .cpu_seconds = 0.25,
		   .counts = { 100, 300 });
	screen_show_last(screen, snapshot);
	show_others(screen, 400);
	assert_contains(screen_text(screen), "node 9020  has exited");
	assert_contains(screen_text(screen), "since attach, 2.0s");
	assert_contains(screen_line_with(screen, "IPC      "), "3.00");
	assert_int_equal(dashboard_take_wishes(screen->dashboard).request.attached_pid, 0);
}

TEST(a_process_that_vanishes_is_not_confused_with_the_next_of_its_pid)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "a9020\n");
	for (int i = 0; i < 2; i++) {
		struct snapshot *snapshot = scene_snapshot(server_schema());

		SCENE_TASK(snapshot, .pid = 1, .command = "other", .cpu_seconds = 1)->process->pid =
			NODE;
		snapshot->sampling = (struct sampling){ 1, { { "cpu-clock" } }, .frequency = 100 };
		screen_show_last(screen, snapshot);
	}
	assert_contains(screen_text(screen), "node 9020  has exited");
	assert_contains(screen_text(screen), "parseHeaders");
	assert_lacks(screen_text(screen), "other");
}

TEST(a_typed_pid_is_looked_for_among_idle_processes)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "ax\n");
	assert_contains(screen_text(screen), "'x' is not a pid");
	screen_type(screen, "\1771001\n");
	assert_contains(screen_text(screen), "Looking for pid 1001");
	assert_int_equal(dashboard_take_wishes(screen->dashboard).request.attached_pid, 1001);
	server_run(screen, 1, 2);
	assert_contains(screen_text(screen), "There is no process 1001");
	show_others(screen, 1);
	assert_contains(screen_text(screen), "worker 1001");
}

TEST(one_pid_on_the_command_line_starts_attached)
{
	struct selection selection = { .pids = { &(struct range){ NODE, NODE }, 1 } };
	struct dashboard_setup setup = screen_default_setup();

	setup.selection = &selection;

	AUTO(screen) struct screen *screen = server_screen(80, 24, &setup);

	assert_contains(screen_text(screen), "node 9020  www  1 thread");
	assert_contains(screen_text(screen), "since attach, 1.0s:  0.5s CPU");
}
