#include "support/server.h"

TEST(a_few_cpus_are_a_table_with_what_ran_on_the_selected_one)
{
	AUTO(screen) struct screen *screen = server_screen(80, 24, NULL);

	screen_type(screen, "2");
	screen_press(screen, INPUT_DOWN);
	assert_picture(screen_lines(screen, 3, 8), "@@");
	screen_type(screen, "gc\n");
	assert_picture(screen_lines(screen, 3, 3), "@@");
}

TEST(the_heat_map_fits_256_cpus_and_shows_any_metric)
{
	AUTO(screen) struct screen *screen = screen_create(80, 24, NULL);

	screen_show_last(screen, many_cpus_snapshot(NULL, 256));
	screen_type(screen, "2");
	screen_press(screen, INPUT_DOWN);
	screen_press(screen, INPUT_RIGHT);
	assert_picture(screen_lines(screen, 3, 12), "@@");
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
	assert_picture(screen_lines(screen, 8, 3), "@@");
}
