#include "support/server.h"

TEST(a_few_cpus_are_a_table_with_what_ran_on_the_selected_one)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "2");
	screen_press(screen, INPUT_DOWN);
	assert_picture(
		screen_lines(screen, 3, 8),
		" CPU▲    CPU%      IPC   CMISS%   BMISS%  HINT   HOT FUNCTION\n"
		"   0    100.0     0.41*    46.3*     0.9  memory  70% hash_search\n"
		"   1     98.0     0.41*    46.3*     0.9  memory  60% XLogFlush\n"
		"   2     50.0     1.05      3.1     11.8!        100% parseHeaders\n"
		"   3     30.0     1.61      7.0      3.3         100% ggc_alloc\n"
		"─ ran on cpu 1, by samples ────── cpu 1 ─ 100 samples of cpu-clock ─────────────\n"
		" 100.0% postgres         4711     60.0% XLogFlush                  postgres\n"
		"                                  40.0% hash_search                postgres\n");
	screen_type(screen, "gc\n");
	assert_picture(screen_lines(screen, 3, 3),
		       " CORE▲ CPUS     CPU%      IPC   CMISS%   BMISS%  HINT   HOT FUNCTION\n"
		       "    0     2    198.0     0.41*    46.3*     0.9  memory hash_search\n"
		       "    1     2     80.0     1.47      6.0      5.4*        parseHeaders\n");
}

TEST(exited_processes_of_one_name_ran_as_one)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "2");
	screen_press(screen, INPUT_END);
	assert_contains(screen_line_with(screen, "% cc1"), "100.0% cc1              exited");
}

TEST(the_map_of_a_few_cpus_has_their_numbers)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "2m");
	assert_picture(
		screen_lines(screen, 5, 1),
		"   0  100.0 ██████████<  98.0 ██████████   50.0 ▅▅▅▅▅▅▅▅▅▅   30.0 ▃▃▃▃▃▃▃▃▃▃\n");
}

TEST(the_heat_map_fits_256_cpus_and_shows_any_metric)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);

	screen_show_last(screen, many_cpus_snapshot(NULL, 256));
	screen_type(screen, "2");
	screen_press(screen, INPUT_DOWN);
	screen_press(screen, INPUT_RIGHT);
	assert_picture(
		screen_lines(screen, 3, 12),
		" CPU% by cpu   0 ▁▁▂▂▄▄▅▅▇▇██ 100.0   · idle  ? missing  x offline\n"
		"   0 ▁ ▂ ▃ ▄ ▅ x ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		"  32 ▁ ▂<▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		"  64 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		"  96 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		" 128 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		" 160 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		" 192 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		" 224 ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ ▁ ▂ ▃ ▄ ▅ ▆ ▇ █\n"
		" cpu 33  CPU%  14.3  IPC  1.03  CMISS%   1.0  BMISS%   1.0\n"
		"─ last ran on cpu 33 ───────────────────────────────────────────────────────────\n"
		"  14.3% █▍         worker 1033\n");
	screen_type(screen, ">");
	assert_contains(screen_text(screen), "IPC by cpu");
	screen_click(screen, "x ▇");
	assert_contains(screen_text(screen), "cpu 5 offline");
	screen_type(screen, "m");
	assert_contains(screen_text(screen), "IPC▼");
	screen_type(screen, "gs\n");
	assert_contains(screen_lines(screen, 3, 1), "SOCKET");
}

TEST(core_kinds_and_offline_cpus_are_named)
{
	struct dashboard_setup setup = screen_default_setup();
	AUTO(schema) struct schema *schema = scene_schema_unlinked();
	struct error err;

	setup.preferences.by = BY_CPU;
	schema->kinds.items[0].name = xstrdup("P-core");
	ARRAY_ADD(&schema->kinds)->name = xstrdup("E-core");
	assert_ok(schema_link(schema, &err), &err);

	AUTO(screen) struct screen *screen = screen_create(80, 24, &setup);
	struct snapshot *snapshot = many_cpus_snapshot(schema, 8);

	snapshot->cpus.items[6].kind = 1;
	screen_show_last(screen, snapshot);
	assert_picture(screen_lines(screen, 8, 3),
		       "   4 P-core           57.1     1.00      1.0      1.0\n"
		       "   5 P-core        offline\n"
		       "   6 E-core           85.7     1.01      1.0      1.0\n");
}
