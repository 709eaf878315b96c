// Every view at any size and under any input. The sanitizers do most of the checking.
#include "support/server.h"
#include "views/keys.h"

static const char *const routes[] = { "",  "\n", "\nm", "t", "2", "2m", "3", "4",
				      "5", "6",	 "?",	"g", "k", "n",	"x", "w(\n" };

TEST(every_view_survives_any_size_and_recovers)
{
	static const int widths[] = { 1, 2, 3, 5, 8, 13, 21, 34, 55, 79, 300 };
	static const int heights[] = { 1, 2, 3, 4, 5, 7, 8, 10, 13, 18, 60 };
	struct dashboard_setup setup = screen_default_setup();

	setup.command = "make";
	for (size_t route = 0; route < COUNT_OF(routes); route++) {
		AUTO(screen) struct screen *screen = server_screen(80, 24, &setup);

		dashboard_command_output(screen->dashboard, "hello\n", 6);
		screen_type(screen, routes[route]);

		AUTO_FREE char *before = xstrdup(screen_text(screen));

		for (size_t i = 0; i < COUNT_OF(widths); i++)
			for (size_t j = 0; j < COUNT_OF(heights); j++)
				screen_resize(screen, widths[i], heights[j]);
		screen_resize(screen, 80, 24);
		assert_picture(screen_text(screen), before);
	}
}

struct keys {
	int *items;
	size_t count, capacity;
};

static void gather_keys(struct keys *keys)
{
	static const int others[] = { '1',
				      '1',
				      '1',
				      '2',
				      '3',
				      '4',
				      '5',
				      '6',
				      '7',
				      0x65e5,
				      INPUT_PAGE_UP,
				      INPUT_PAGE_DOWN,
				      INPUT_END,
				      INPUT_BACKSPACE,
				      INPUT_WHEEL_UP,
				      INPUT_WHEEL_DOWN,
				      INPUT_ESCAPE,
				      INPUT_ESCAPE };
	struct key_table table;

	for (size_t i = 0; key_table_at(i, &table); i++)
		for (const struct binding *binding = table.keys; binding->keys[0]; binding++)
			*ARRAY_ADD(keys) = binding->keys[0];
	for (size_t i = 0; i < COUNT_OF(others); i++)
		*ARRAY_ADD(keys) = others[i];
}

static struct snapshot *random_snapshot(uint64_t *seed, const struct schema *usual, int second)
{
	AUTO(schema) struct schema *bare = schema_create();
	struct error err;

	assert_ok(schema_link(bare, &err), &err);
	switch (test_random(seed, 8)) {
	case 0:
		return many_cpus_snapshot(usual, 2 << test_random(seed, 6));
	case 1:
		return scene_snapshot(NULL);
	case 2:
		return server_snapshot(bare, second);
	default:
		return server_snapshot(usual, second);
	}
}

static void grant_wishes(struct screen *screen, uint64_t *seed)
{
	struct wishes wishes = dashboard_take_wishes(screen->dashboard);
	struct offers offers = { 0 };

	if (wishes.request_changed)
		dashboard_request_done(screen->dashboard,
				       test_random(seed, 4) ? NULL
							    : &(struct error){ .cause = "no" });
	if (wishes.seek >= 0)
		dashboard_set_timeline(screen->dashboard,
				       (struct timeline){ wishes.seek + 1, 50, .seekable = true },
				       true);
	if (!wishes.want_sets && !wishes.want_events)
		return;
	offers_add(&offers, "cycles", "Cycles", "cpu", NULL);
	offers_add(&offers, "slots", "Slots", "cpu", "none here");
	(wishes.want_sets ? dashboard_offer_sets : dashboard_offer_events)(screen->dashboard,
									   &offers);
}

// Frames are skipped at random, as they are when keys come fast.
static void run_randomly(uint64_t seed, const struct keys *keys)
{
	struct dashboard_setup setup = screen_default_setup();

	setup.replay = seed % 3 == 0;
	setup.command = seed % 3 == 1 ? "make" : NULL;

	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(screen) struct screen *screen = screen_create(80, 24, &setup);

	dashboard_set_timeline(screen->dashboard, (struct timeline){ 1, 50, .seekable = true },
			       false);
	for (int step = 0; step < 2000; step++) {
		uint64_t choice = test_random(&seed, 100);
		struct input input = { choice < 25 ? INPUT_CLICK
						   : keys->items[test_random(&seed, keys->count)],
				       (int)test_random(&seed, screen->canvas->width),
				       (int)test_random(&seed, screen->canvas->height) };

		if (choice < 10) {
			AUTO(snapshot)
			struct snapshot *snapshot = random_snapshot(&seed, schema, step);

			dashboard_add_snapshot(screen->dashboard, snapshot);
		} else if (choice < 12) {
			screen_resize(screen, 1 + (int)test_random(&seed, 140),
				      1 + (int)test_random(&seed, 40));
		} else {
			dashboard_input(screen->dashboard, &input);
		}
		grant_wishes(screen, &seed);
		if (test_random(&seed, 2))
			dashboard_draw(screen->dashboard, screen->canvas);
	}
	screen_resize(screen, 120, 24);
	server_run(screen, 0, 1);
	screen_type(screen, "\033\033\033\033\033\033\033\033");
	assert_contains(screen_text(screen), "q Quit");
}

TEST(random_keys_clicks_and_snapshots_harm_nothing)
{
	const char *more = getenv("PMUTOP_TEST_SEEDS");
	struct keys keys = { 0 };

	gather_keys(&keys);
	for (uint64_t seed = 1; seed <= (more ? strtoull(more, NULL, 10) : 6); seed++)
		run_randomly(seed, &keys);
	free(keys.items);
}
