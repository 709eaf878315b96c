// The process table: columns, marks, order, selection and groupings.
#include "support/server.h"

enum { TITLES = 3 };

TEST(the_first_screen_has_who_why_and_where)
{
	AUTO(screen) struct screen *screen = server_screen(80, 18, NULL);

	server_run(screen, 1, 7);
	assert_picture(
		screen_text(screen),
		"pmutop  web-3  set overview  every 1.0s  all tasks, user+kernel (bpf)\n"
		"CPU%  74.5 ▆▆▇▆▆▆  IPC  0.41*▂▂▂▂▂▂  CMISS%  19.4   BMISS%   3.9   counted 100%\n"
		" 1 Processes   2 CPUs   3 Symbols   4 Counters   5 Events              self 0.1%\n"
		"  PID   CPU%▼   IPC  CMISS%  BMISS%  HINT   COMMAND          HOT FUNCTION      →\n"
		" 4711  198.0   0.41*   46.3*    0.9  memory postgres         hash_search\n"
		" 9020   70.0   1.05     3.1    11.8!        node             parseHeaders\n"
		" (x3)   30.0   1.61     7.0     3.3         cc1 ← make       ggc_alloc\n"
		"\n"
		"\n"
		"\n"
		"\n"
		"─ postgres 4711 ─ 800 samples of cpu-clock ─────────────────────────────────────\n"
		"  55.0% █████▌     hash_search                              postgres\n"
		"  30.0% ███        XLogFlush                                postgres\n"
		"  15.0% █▌         copy_user_generic                        [kernel]\n"
		"\n"
		"\n"
		"? Help  x Explain  / Filter  Enter Attach  g Group  > Sort  e Set         q Quit\n");
	assert_int_equal(screen_style_of(screen, "11.8!"), STYLE_ALARM);
}

TEST(a_wide_screen_adds_the_user_the_parent_and_shares)
{
	AUTO(screen) struct screen *screen = server_screen(300, 24, NULL);
	const char *line = screen_line_with(screen, "(x3)");

	assert_contains(line, "(x3) ci ");
	assert_contains(line, "cc1 (exited) ← make");
	assert_contains(line, "100% ggc_alloc  cc1");
}

TEST(a_missing_number_gives_its_reason_and_a_rough_one_is_marked)
{
	AUTO(screen) struct screen *screen = screen_create(80, 12, NULL);
	struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = 1, .command = "init", .cpu_seconds = 0.3,
		   .events_missing = REASON_DENIED);
	SCENE_TASK(snapshot, .pid = 41, .command = "gzip", .cpu_seconds = 0.2, .coverage = 0.1,
		   .counts = { 200, 500 });
	SCENE_TASK(snapshot, .pid = 42, .command = "evil\033[2J\n", .cpu_seconds = 0.1,
		   .events_missing = REASON_NOT_COUNTED);
	screen_show_last(screen, snapshot);
	assert_picture(screen_lines(screen, TITLES, 4),
		       "  PID USER           CPU%▼    IPC   CMISS%   BMISS%  HINT   COMMAND\n"
		       "    1 ann            30.0  denied   denied   denied         init\n"
		       "   41 ann            20.0   ~2.50     idle     idle         gzip\n"
		       "   42 ann            10.0   uncnt    uncnt    uncnt         evil?[2J?\n");
}

TEST(columns_that_do_not_fit_are_reached_sideways_or_by_sorting)
{
	AUTO(screen) struct screen *screen = server_screen(64, 24, NULL);

	assert_lacks(screen_lines(screen, TITLES, 1), "CMISS%");
	screen_press(screen, INPUT_RIGHT);
	assert_picture(screen_lines(screen, TITLES, 2),
		       "  PID   CPU%▼ CMISS%  HINT   COMMAND          HOT FUNCTION    ←→\n"
		       " 4711  198.0    46.3* memory postgres         hash_search\n");
	screen_press(screen, INPUT_LEFT);
	screen_type(screen, ">>>");
	assert_contains(screen_lines(screen, TITLES, 1), "BMISS%▼");
	assert_contains(screen_lines(screen, TITLES + 1, 1), "node");
}

TEST(metrics_of_one_bar_stack_and_have_a_legend)
{
	AUTO(screen) struct screen *screen = screen_create(120, 9, NULL);
	AUTO(schema) struct schema *schema = scene_schema_unlinked();
	struct error err;

	scene_metric(schema, "good", "GOOD", "100 - cache_miss_percent", 0)->bar = xstrdup("SLOTS");
	scene_metric(schema, "bad", "BAD", "cache_miss_percent", 0)->bar = xstrdup("SLOTS");
	assert_ok(schema_link(schema, &err), &err);
	screen_show_last(screen, server_snapshot(schema, 0));
	assert_picture(
		screen_lines(screen, 2, 6),
		"  PID USER        CPU%▼   IPC  CMISS%  BMISS%  SLOTS            GOOD    BAD  HINT   COMMAND          HOT FUNCTION\n"
		" 4711 postgres   198.0   0.41*   46.3*    0.9  ████████▓▓▓▓▓▓     54     46  memory postgres         hash_search\n"
		" 9020 www         50.0   1.05     3.1    11.8! ██████████████     97      3         node             parseHeaders\n"
		" (x3) ci          30.0   1.61     7.0     3.3  █████████████▓     93      7         cc1 ← make       ggc_alloc\n"
		"\n"
		" SLOTS: █ GOOD  ▓ BAD\n");
}

TEST(the_selection_rests_on_top_until_it_is_moved_and_then_follows)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "R");
	assert_contains(screen_selected_line(screen), "cc1");
	screen_press(screen, INPUT_DOWN);
	assert_contains(screen_selected_line(screen), "node");
	screen_type(screen, ">>>");
	server_run(screen, 1, 1);
	assert_contains(screen_lines(screen, TITLES + 1, 1), "node");
	assert_contains(screen_selected_line(screen), "node");
	assert_int_equal(dashboard_take_wishes(screen->dashboard).request.selected_pid, NODE);
}

TEST(the_selection_does_not_rest_on_a_row_of_unknown_tasks)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);
	AUTO(process) struct process *outside = process_create_standin(PROCESS_OUTSIDE);
	struct snapshot *snapshot = server_snapshot(NULL, 0);

	snapshot_add_record(snapshot, outside, outside->id, 0, NULL)
		->counts->builtin[BUILTIN_CPU_NS] = 3000000000;
	screen_show_last(screen, snapshot);
	assert_contains(screen_lines(screen, TITLES + 1, 1), "[other");
	assert_contains(screen_selected_line(screen), "postgres");
}

static void show_only(struct screen *screen, int pid, const char *command, bool exited)
{
	struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = pid, .command = command, .cpu_seconds = 0.5, .exited = exited);
	screen_show_last(screen, snapshot);
}

TEST(a_selected_process_stays_while_idle_and_goes_once_it_has_exited)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_press(screen, INPUT_DOWN);
	show_only(screen, 1, "init", false);
	assert_contains(screen_selected_line(screen), "node");
	assert_contains(screen_selected_line(screen), "idle");
	show_only(screen, NODE, "node", true);
	assert_contains(screen_selected_line(screen), "node (exited)");
	show_only(screen, 1, "init", false);
	assert_lacks(screen_text(screen), "node");
}

TEST(a_selected_group_stays_while_idle)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_type(screen, "gcommand\n");
	screen_press(screen, INPUT_DOWN);
	for (int i = 0; i < 5; i++)
		show_only(screen, 1, "init", false);
	assert_contains(screen_selected_line(screen), "node");
	assert_contains(screen_selected_line(screen), "0.0");
	screen_press(screen, INPUT_UP);
	show_only(screen, 1, "init", false);
	assert_lacks(screen_text(screen), "node");
}

TEST(enter_on_exited_processes_lists_their_functions_alone)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_press(screen, INPUT_END);
	screen_press(screen, INPUT_ENTER);
	assert_contains(screen_text(screen), "SHARE");
	assert_contains(screen_text(screen), "ggc_alloc");
	assert_lacks(screen_text(screen), "hash_search");
}

TEST(rows_sort_by_their_hot_function)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_click(screen, "HOT FUNCTION");
	assert_contains(screen_lines(screen, TITLES, 1), "HOT FUNCTION▲");
	assert_contains(screen_lines(screen, TITLES + 1, 1), "ggc_alloc");
	assert_contains(screen_lines(screen, TITLES + 2, 1), "hash_search");
	assert_contains(screen_lines(screen, TITLES + 3, 1), "parseHeaders");
	screen_type(screen, "RT");
	assert_contains(screen_lines(screen, TITLES + 1, 1), "parseHeaders");
}

TEST(the_filter_acts_as_it_is_typed_and_finds_idle_processes)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	assert_lacks(screen_text(screen), "sshd");
	screen_type(screen, "/SS");
	assert_contains(screen_selected_line(screen), "sshd");
	assert_lacks(screen_text(screen), "node");
	assert_true(dashboard_take_wishes(screen->dashboard).request.idle);
	screen_type(screen, "\033");
	assert_contains(screen_text(screen), "node");
	assert_false(dashboard_take_wishes(screen->dashboard).request.idle);
	screen_type(screen, "/qq\n");
	assert_contains(screen_text(screen), "filter qq");
	assert_contains(screen_text(screen), "Nothing matches");
	screen_type(screen, "\033");
	assert_contains(screen_text(screen), "node");
}

TEST(a_wrong_condition_is_explained_and_can_be_corrected)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "w1 < ipcc\n");
	assert_int_equal(screen_style_of(screen, "ipcc"), STYLE_ERROR);
	screen_type(screen, "\177\n");
	assert_contains(screen_text(screen), "where 1 < ipc");
	assert_lacks(screen_text(screen), "postgres");
	screen_type(screen, "uci\n");
	assert_lacks(screen_text(screen), "node");
	assert_contains(screen_text(screen), "cc1");
}

TEST(an_order_and_a_condition_survive_a_set_that_lacks_their_metric)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);
	AUTO(schema) struct schema *plain = schema_create();
	struct error err;

	scene_metric(plain, "cpu_percent", "CPU%", "100 * cpu_seconds / seconds", 1);
	assert_ok(schema_link(plain, &err), &err);
	screen_type(screen, ">wipc > 1\n");
	screen_show_last(screen, server_snapshot(plain, 1));
	assert_contains(screen_text(screen), "not in this set: where ipc > 1");
	assert_contains(screen_lines(screen, TITLES, 1), "CPU%▼");
	server_run(screen, 2, 1);
	assert_contains(screen_lines(screen, TITLES, 1), "IPC▼");
	assert_lacks(screen_text(screen), "postgres");
}

TEST(threads_the_tree_and_command_lines)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_type(screen, "H");
	assert_true(dashboard_take_wishes(screen->dashboard).request.threads);
	assert_picture(
		screen_lines(screen, TITLES, 3),
		"  TID USER         CPU%▼    IPC   CMISS%  BMISS%  HINT   THREAD                  HOT FUNCTION\n"
		" 4711 postgres    100.0    0.41*    46.3*    0.9  memory postgres                hash_search\n"
		" 4712 postgres     98.0    0.41*    46.3*    0.9  memory walwriter in postgres   XLogFlush\n");
	screen_type(screen, "tc");
	assert_picture(
		screen_lines(screen, TITLES, 5),
		"  PID USER       CPU%▼   IPC  CMISS%  BMISS%  HINT   COMMAND                       HOT FUNCTION\n"
		" 4711 postgres  198.0   0.41*   46.3*    0.9  memory postgres -D /srv/db           hash_search\n"
		" 9020 www        50.0   1.05     3.1    11.8!        node                          parseHeaders\n"
		"  700 ci         30.0   1.61     7.0     3.3         make\n"
		" (x3) ci         30.0   1.61     7.0     3.3         └ cc1 (exited)                ggc_alloc\n");
}

TEST(a_group_is_named_as_people_know_it_and_opens_into_its_processes)
{
	AUTO(screen) struct screen *screen = server_screen(100, 24, NULL);

	screen_type(screen, "gcc\n");
	assert_picture(
		screen_lines(screen, TITLES, 3),
		"PROCS     CPU%▼     IPC   CMISS%   BMISS%  HINT   CGROUP                      HOT FUNCTION\n"
		"    1    198.0     0.41*    46.3*     0.9  memory postgresql.service          hash_search\n"
		"    6     80.0     1.47      6.0      5.4*        /                           parseHeaders\n");
	screen_type(screen, "\n");
	assert_contains(screen_text(screen), "in postgresql.service");
	assert_contains(screen_selected_line(screen), "4711");
	assert_lacks(screen_text(screen), "node");
}

TEST(the_mouse_selects_sorts_scrolls_and_switches_tabs)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_click(screen, "parseHeaders");
	assert_contains(screen_text(screen), "─ node 9020 ─ 50 samples of cpu-clock");
	screen_press(screen, INPUT_WHEEL_DOWN);
	assert_contains(screen_text(screen), "─ cc1 (3 exited) from make 700 ─");
	screen_click(screen, "COMMAND");
	assert_contains(screen_lines(screen, TITLES + 1, 1), "cc1");
	screen_click(screen, "COMMAND");
	assert_contains(screen_lines(screen, TITLES + 1, 1), "postgres");
	screen_click(screen, "2 CPUs");
	assert_contains(screen_text(screen), "ran on cpu 0");
	screen_click(screen, "Quit");
	assert_true(dashboard_take_wishes(screen->dashboard).quit);
}
