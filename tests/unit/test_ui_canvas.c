#include "support/picture.h"
#include "support/test.h"
#include "ui/graph.h"

#include <limits.h>
#include <locale.h>

static struct canvas *unicode_canvas(int width, int height)
{
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	return canvas_create(width, height, false);
}

static void expect_text(struct canvas *canvas, const char *expected)
{
	AUTO_FREE char *text = canvas_to_text(canvas);

	assert_string_equal(text, expected);
	canvas_clear(canvas);
}

static void put_at(struct canvas *canvas, int x, const char *text)
{
	struct area line = area_part(canvas_area(canvas), x, 0, INT_MAX, 1);

	area_put(&line, STYLE_TEXT, text);
}

TEST(hostile_text_stays_text)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(20, 2);

	put_at(canvas, 0,
	       "a\033[2J\n\xc2\x9b\xff\xe2\x80\xae"
	       "z");
	expect_text(canvas, "a?[2J??\xef\xbf\xbd?z\n");
}

TEST(text_is_cut_by_display_width)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(5, 1);

	put_at(canvas, 0, "日本語");
	expect_text(canvas, "日本\n");
	put_at(canvas, 0, "e\u0301e\u0301\u0302\u0303xyzw");
	expect_text(canvas, "e\u0301e\u0301\u0302xyz\n");
	put_at(canvas, 0, "\u0301a");
	expect_text(canvas, "a\n");
}

TEST(writing_on_half_of_a_wide_character_blanks_the_other)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(6, 1);

	put_at(canvas, 0, "日本語");
	put_at(canvas, 1, "ab");
	expect_text(canvas, " ab 語\n");
	put_at(canvas, 0, "日本語");
	put_at(canvas, 1, "字");
	expect_text(canvas, " 字 語\n");
}

TEST(a_number_cut_by_the_edge_is_not_read_as_a_smaller_one)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(10, 1);
	struct area line = canvas_area(canvas);

	area_put_left(&line, 4, STYLE_TEXT, "postgres");
	area_put_right(&line, 8, STYLE_TEXT, "12345");
	expect_text(canvas, "pos…   12…\n");
}

TEST(ascii_mode_keeps_the_columns)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(20, 1);

	canvas->ascii = true;
	put_at(canvas, 0, "─│▼█é日e\u0301…|");
	expect_text(canvas, "-|v#???e+|\n");
}

TEST(bars_show_eighths_and_never_overflow)
{
	static const struct {
		double share;
		const char *picture;
	} cases[] = { { 0.5, "██\n" }, { 0.3, "█▎\n" }, { 7, "████\n" }, { -1, "" }, { NAN, "" } };
	AUTO(canvas) struct canvas *canvas = unicode_canvas(6, 1);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		graph_bar(area_part(canvas_area(canvas), 0, 0, 4, 1), STYLE_BAR, cases[i].share);
		expect_text(canvas, cases[i].picture);
	}
}

TEST(segments_and_heat_differ_without_colour)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(10, 1);
	const double heats[] = { 0, 0.5, 1, NAN };

	graph_stacked_bar(canvas_area(canvas), (double[]){ 0.24, 0.14, 0.34, 0.28 }, 4);
	expect_text(canvas, "██▓▓▒▒▒░░░\n");
	for (int i = 0; i < 4; i++)
		graph_heat(area_part(canvas_area(canvas), i, 0, 1, 1), heats[i]);
	expect_text(canvas, "▁▅█?\n");
}

TEST(a_chart_tells_zero_from_missing_and_scales_to_what_it_shows)
{
	AUTO(canvas) struct canvas *canvas = unicode_canvas(4, 2);
	const double values[] = { 1000, 0, NAN, 3, 10 };

	assert_near(graph_chart(canvas_area(canvas), STYLE_CHART, values, 5, 1), 10, 0);
	expect_text(canvas, "   █\n▁ ▆█\n");
}

static int random_size(uint64_t *seed)
{
	return (int)test_random(seed, 16) - 4;
}

TEST(random_drawing_stays_inside_its_area)
{
	static const char *const texts[] = { "", "plain text", "日本語です",
					     "a\u0301\u0302\u0303" };
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		AUTO(canvas)
		struct canvas *canvas = unicode_canvas(random_size(&seed), random_size(&seed));
		struct area area =
			area_part(canvas_area(canvas), random_size(&seed), random_size(&seed),
				  random_size(&seed), random_size(&seed));
		struct area rest = area;
		const char *text = texts[test_random(&seed, COUNT_OF(texts))];

		area_put_right(&rest, random_size(&seed), STYLE_KEY, text);
		area_line(&rest, STYLE_KEY, "%s", text);
		graph_heat(area_take_right(&rest, random_size(&seed)), 0.5);
		graph_chart(area_take_bottom(&rest, random_size(&seed)), STYLE_KEY,
			    (double[]){ 1, 2 }, 2, 0);
		area_put(&rest, STYLE_KEY, text);
		for (int y = 0; y < canvas->height; y++)
			for (int x = 0; x < canvas->width; x++)
				assert_true(area_contains(area, x, y) ||
					    canvas_cell(canvas, x, y)->style == STYLE_TEXT);
	}
}
