// The Symbols, Callers, Flame graph and Annotation views.
#include "support/scene.h"
#include "support/screen.h"

static struct snapshot *profiled(uint64_t parse_samples, bool stacks)
{
	AUTO(module) struct module *program = named_module_create("server", "/bin/server", false);
	AUTO(module) struct module *kernel = named_module_create("[kernel]", "", true);
	struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = 10, .command = "server", .cpu_seconds = 0.9);
	scene_samples(snapshot, program, "main;serve;parse", parse_samples);
	scene_samples(snapshot, program, "main;serve;Db::find", 25);
	scene_samples(snapshot, program, "main;warm;Db::find", 15);
	SCENE_TASK(snapshot, .pid = 20, .command = "copier", .cpu_seconds = 0.1);
	scene_samples(snapshot, kernel, "copy_page", 10);
	snapshot->sampling.call_graph = stacks;
	return snapshot;
}

static struct screen *show(struct snapshot *snapshot, const char *keys)
{
	return screen_open(72, 20, snapshot, keys);
}

static const char *from(struct screen *screen, const char *part, int lines)
{
	const char *text = screen_text(screen), *end = strstr(text, part);
	int line = 0;

	assert_contains(text, part);
	for (; text < end; text++)
		line += *text == '\n';
	return screen_lines(screen, line, lines);
}

TEST(symbols_list_functions_modules_and_processes)
{
	AUTO(screen) struct screen *screen = show(profiled(50, false), "3");

	assert_picture(from(screen, "samples of", 5),
		       " listed processes  recent 1 s  100 samples of cpu-clock at 100 Hz\n"
		       " SHARE▼ SAMPLES           FUNCTION                       MODULE\n"
		       "  50.0%      50 ████▌     parse                          server\n"
		       "  40.0%      40 ███▋      Db::find                       server\n"
		       "  10.0%      10 ▉         copy_page                      [kernel]\n");
	screen_type(screen, "g");
	assert_picture(from(screen, "SHARE", 3), " SHARE▼ SAMPLES           MODULE\n"
						 "  90.0%      90 ████████▏ server  /bin/server\n"
						 "  10.0%      10 ▉         [kernel]\n");
	screen_type(screen, "g");
	assert_contains(screen_line_with(screen, "copier 20"), "10.0%");
}

TEST(narrowing_the_list_leaves_shares_of_the_whole)
{
	AUTO(screen) struct screen *screen = show(profiled(50, false), "3KK");

	assert_contains(screen_line_with(screen, "copy_page"), "10.0%");
	assert_lacks(screen_text(screen), "parse");
	screen_type(screen, "K/FIND\n");
	assert_contains(screen_selected_line(screen), "40.0%");
	assert_lacks(screen_text(screen), "parse");
	screen_type(screen, "\033o");
	assert_contains(screen_line_with(screen, "samples of"), "server 10");
	assert_contains(screen_line_with(screen, "parse"), "55.6%");
}

TEST(symbols_sort_and_the_cursor_follows_its_function)
{
	AUTO(screen) struct screen *screen = show(profiled(50, false), "3>");

	assert_contains(screen_selected_line(screen), "copy_page");
	screen_press(screen, INPUT_DOWN);
	assert_contains(screen_selected_line(screen), "Db::find");
	screen_type(screen, "Ko");
	screen_press(screen, INPUT_DOWN);
	screen_type(screen, "o");
	assert_contains(screen_selected_line(screen), "parse");
	screen_click(screen, "SHARE");
	screen_type(screen, "R");
	assert_contains(screen_selected_line(screen), "Db::find");
}

TEST(sampled_events_show_side_by_side_and_losses_are_told)
{
	struct snapshot *snapshot = profiled(50, false);

	snapshot->sampling.event_count = 3;
	strcpy(snapshot->sampling.events[1].name, "page-faults");
	strcpy(snapshot->sampling.events[2].name, "cycles");
	snapshot->sampling.lost = 7;
	snapshot->samples.items[3].event = 1;

	AUTO(screen) struct screen *screen = show(snapshot, "3>");
	screen_resize(screen, 90, 20);
	assert_picture(
		from(screen, "samples of", 5),
		" listed processes  recent 1 s  7 lost  10 samples of page-faults at 100 Hz\n"
		"  cpu-clock page-faults▼  cycles SAMPLES             FUNCTION               MODULE\n"
		"       0.0%       100.0%       -      10 ███████████ copy_page              [kernel]\n"
		"      44.4%         0.0%       -       0             Db::find               server\n"
		"      55.6%         0.0%       -       0             parse                  server\n");
}

TEST(the_sample_menu_adds_an_event_beside_the_clock)
{
	AUTO(screen) struct screen *screen = show(profiled(50, false), "3s\n");

	assert_contains(screen_text(screen), "the only sampled event");
	screen_press(screen, INPUT_DOWN);
	screen_press(screen, INPUT_ENTER);
	assert_string_equal(dashboard_take_wishes(screen->dashboard).request.sample_events,
			    "cpu-clock,cycles");
}

TEST(a_module_says_why_its_names_are_missing)
{
	struct snapshot *snapshot = profiled(50, false);

	snapshot->samples.items[3].frames->module->note = xstrdup("kernel addresses are hidden");

	AUTO(screen) struct screen *screen = show(snapshot, "3");
	assert_contains(screen_text(screen), "[kernel]: kernel addresses are hidden");
}

TEST(callers_and_callees_surround_the_function)
{
	AUTO(screen) struct screen *screen = show(profiled(50, true), "3/find\nc");

	assert_picture(from(screen, "SHARE", 5),
		       "          SHARE▼           FUNCTION                      MODULE\n"
		       " caller    25.0% ██▎       serve                         server\n"
		       " caller    15.0% █▍        warm                          server\n"
		       " total     40.0% ███▋      Db::find                      server\n"
		       "   itself  40.0% ███▋      Db::find                      server\n");
	screen_press(screen, INPUT_HOME);
	screen_press(screen, INPUT_RIGHT);
	assert_picture(from(screen, "SHARE", 6),
		       "          SHARE▼           FUNCTION                      MODULE\n"
		       " caller    75.0% ██████▊   main                          server\n"
		       " total     75.0% ██████▊   serve                         server\n"
		       "   itself   0.0%           serve                         server\n"
		       "   callee  50.0% ████▌     parse                         server\n"
		       "   callee  25.0% ██▎       Db::find                      server\n");
}

TEST(the_flame_graph_is_walked_and_zoomed)
{
	AUTO(screen) struct screen *screen = show(profiled(50, true), "3f");

	assert_picture(from(screen, "▏all", 4),
		       "▏all\n"
		       "▏copy_…▏main\n"
		       "       ▏serve                                                ▏warm\n"
		       "       ▏Db::find         ▶parse                              ▏Db::find\n");
	screen_press(screen, INPUT_RIGHT);
	assert_contains(screen_text(screen), "15.0% with its calls, 15.0% itself, 15 samples");
	screen_press(screen, INPUT_UP);
	screen_type(screen, "z");
	assert_picture(from(screen, "▏all", 4), "▏all\n"
						"▏main\n"
						"▶warm\n"
						"▏Db::find\n");
	screen_type(screen, "\033");
	screen_click(screen, "serve ");
	screen_press(screen, INPUT_DOWN);
	assert_contains(screen_text(screen), "▶parse");
}

TEST(stacks_that_are_off_or_cut_are_said_to_be)
{
	struct snapshot *cut = profiled(50, true);
	AUTO(screen) struct screen *off = show(profiled(50, false), "3f");

	assert_contains(screen_text(off), "Call graphs are off");
	screen_type(off, "G");
	assert_true(dashboard_take_wishes(off->dashboard).request.call_graph);

	cut->samples.items[1].cut = true;
	AUTO(screen) struct screen *screen = show(cut, "3f");
	assert_contains(screen_text(screen), "25% of the stacks look cut");
}

TEST(tasks_of_other_namespaces_are_not_blamed_on_frame_pointers)
{
	struct snapshot *snapshot = profiled(50, true);

	process_release(snapshot->records.items[1].process);
	snapshot->records.items[1].process = process_create_standin(PROCESS_OUTSIDE);
	snapshot->samples.items[3].cut = true;

	AUTO(screen) struct screen *screen = show(snapshot, "3f");
	assert_contains(screen_text(screen), "100 samples");
	assert_lacks(screen_text(screen), "look cut");
}

static const struct function *find_sum(struct module *module, uint64_t offset, bool wait)
{
	static struct function sum = { NULL, 0x100, 12, "sum", "sum(long *)" };

	(void)offset, (void)wait;
	sum.module = module;
	return &sum;
}

static const struct listing *list_sum(struct module *module, const struct function *function)
{
	static struct listing_line lines[] = {
		{ 0x100, 2, "xor eax, eax", "/src/sum.c", 3, "long total = 0;" },
		{ 0x102, 4, "add rax, [rdi]", "/src/sum.c", 5, "total += *p;" },
		{ 0x106, 4, "add rdi, 8", "/src/sum.c", 4, "for (; p < end; p++)" },
		{ 0x10a, 2, "adc rax, 0", "/src/sum.c", 5, "total += *p;" },
	};
	static const struct listing listing = { { lines, COUNT_OF(lines) }, .address = 0x401100 };

	(void)module, (void)function;
	return &listing;
}

static void free_module(struct module *module)
{
	free(module);
}

static struct snapshot *with_listing(void)
{
	static const struct module_ops ops = { find_sum, list_sum, free_module };
	static const uint64_t hits[][2] = { { 0x102, 10 }, { 0x106, 12 }, { 0x10a, 18 } };
	struct snapshot *snapshot = profiled(110, true);
	AUTO(module) struct module *module = NEW(struct module);
	struct sample sample = snapshot->samples.items[0];

	module_init(module, &ops, "libsum.so", "/lib/libsum.so", false);
	for (size_t i = 0; i < COUNT_OF(hits); i++)
		snapshot_add_sample(
			snapshot,
			&(struct sample){ .depth = 1,
					  .count = hits[i][1],
					  .weight = hits[i][1] * sample.weight / sample.count,
					  .frames = &(struct frame){ module, hits[i][0] } });
	return snapshot;
}

TEST(a_key_shows_full_names)
{
	AUTO(screen) struct screen *screen = show(with_listing(), "3/sum\n");

	assert_lacks(screen_text(screen), "sum(long *)");
	screen_type(screen, "N");
	assert_contains(screen_selected_line(screen), "sum(long *)");
	assert_contains(screen_text(screen), "in /lib/libsum.so");
}

TEST(annotation_shows_hot_source_lines_and_instructions)
{
	AUTO(screen) struct screen *screen = show(with_listing(), "3/sum\n\n");

	screen_resize(screen, 72, 24);
	screen_press(screen, INPUT_HOME);
	assert_picture(from(screen, "shares below", 13),
		       "  20.0%  sum  libsum.so; shares below are of this function\n"
		       " SHARE▼  HOTTEST SOURCE LINES\n"
		       "  70.0%  sum.c:5  total += *p;\n"
		       "  30.0%  sum.c:4  for (; p < end; p++)\n"
		       "  SHARE   ADDRESS  INSTRUCTION\n"
		       "         sum.c:3  long total = 0;\n"
		       "           401100  xor eax, eax\n"
		       "         sum.c:5  total += *p;\n"
		       "  25.0%    401102  add rax, [rdi]\n"
		       "         sum.c:4  for (; p < end; p++)\n"
		       "  30.0%    401106  add rdi, 8\n"
		       "         sum.c:5  total += *p;\n"
		       "  45.0%    40110a  adc rax, 0\n");
	screen_type(screen, "N");
	assert_contains(screen_selected_line(screen), "add rdi, 8");
	screen_type(screen, "\033\033\n");
	assert_contains(screen_text(screen), "Its code is not at hand");
}

TEST(every_view_of_code_survives_any_size_and_any_keys)
{
	static const char *const ways[] = { "3N", "3g", "3s", "3c", "3f", "3/sum\n\n" };
	static const int keys[] = { INPUT_UP,	  INPUT_DOWN, INPUT_LEFT,  INPUT_RIGHT, INPUT_ENTER,
				    INPUT_ESCAPE, INPUT_END,  INPUT_CLICK, 'c',		'f',
				    'g',	  'o',	      'z',	   'K',		'N',
				    'R',	  'T',	      '<',	   '>' };
	uint64_t seed = 5;

	for (size_t way = 0; way < COUNT_OF(ways); way++) {
		AUTO(screen) struct screen *screen = show(with_listing(), ways[way]);

		for (int size = 0; size < 14 * 12; size++)
			screen_resize(screen, 1 + size % 14 * 3, 1 + size / 14);
		for (int step = 0; step < 400; step++) {
			AUTO(snapshot)
			struct snapshot *next = step % 20 ? NULL : profiled(step, step % 60);

			if (next)
				screen_show(screen, next);
			dashboard_input(screen->dashboard,
					&(struct input){ keys[test_random(&seed, COUNT_OF(keys))],
							 (int)test_random(&seed, 40),
							 5 + (int)test_random(&seed, 6) });
			if (step % 3)
				screen_text(screen);
		}
		screen_resize(screen, 72, 20);
		assert_contains(screen_text(screen), "Symbols");
	}
}
