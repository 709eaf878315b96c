#include "show.h"

#include "output/output.h"
#include "support/screen.h"

static void write_formats(struct snapshot *const *snapshots, size_t count, struct query query)
{
	struct output *outputs[FORMAT_COUNT];
	struct error err;

	for (enum format format = 0; format < FORMAT_COUNT; format++)
		outputs[format] = output_open(
			&(struct output_setup){ format, "/dev/null", query.by,
						format == FORMAT_TEXT || format == FORMAT_JSON },
			&err);
	REQUIRE(outputs[FORMAT_JSON]);
	for (size_t i = 0; i < count; i++) {
		AUTO(table) struct table *table = table_build(snapshots[i], &query, &err);

		for (enum format format = 0; table && format < FORMAT_COUNT; format++)
			REQUIRE(!outputs[format] || output_write(outputs[format], table, &err));
	}
	for (enum format format = 0; format < FORMAT_COUNT; format++)
		if (!output_close(outputs[format], &err))
			fuzz_refused(&err);
}

static void draw(struct snapshot *const *snapshots, size_t count, uint64_t choice)
{
	static const char *const routes[] = {
		"\nm", "t", "2m", "3\n", "4", "5", "6", "x", "[", "H"
	};
	static const int widths[] = { 30, 80, 140 };
	struct dashboard_setup setup = screen_default_setup();

	setup.replay = true;

	AUTO(screen)
	struct screen *screen =
		screen_create(widths[fuzz_pick(&choice, COUNT_OF(widths))], 24, &setup);

	for (size_t i = 0; i < count; i++)
		dashboard_add_snapshot(screen->dashboard, snapshots[i]);
	screen_text(screen);
	screen_type(screen, routes[fuzz_pick(&choice, COUNT_OF(routes))]);
}

void fuzz_show(struct snapshot *const *snapshots, size_t count, uint64_t choice)
{
	struct query query = { fuzz_pick(&choice, GROUPING_COUNT), .idle = true };

	query.tree = query.by == BY_PROCESS && fuzz_pick(&choice, 2);
	write_formats(snapshots, count, query);
	draw(snapshots, count, choice);
}
