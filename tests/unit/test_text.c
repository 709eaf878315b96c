#include "base/ranges.h"
#include "base/text.h"
#include "support/test.h"

TEST(the_cleaner_leaves_only_text)
{
	static const char *const cases[][2] = {
		{ "plain \xe6\x97\xa5", "plain \xe6\x97\xa5" },
		{ "\x1b[2J\n\x7f", "?[2J??" },
		{ "a\xc2\x9b.", "a?." }, // C1 CSI
		{ "\xe2\x80\xae"
		  "x\xe2\x81\xa6",
		  "?x?" },						    // NOLINT: bidi marks
		{ "\xc3\x1b", "\xef\xbf\xbd?" },			    // ESC after a lead byte
		{ "\xc0\xaf", "\xef\xbf\xbd\xef\xbf\xbd" },		    // overlong
		{ "\xed\xa0\x80", "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd" }, // surrogate
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *clean = text_clean(cases[i][0]);

		assert_string_equal(clean, cases[i][1]);
	}
}

TEST(text_is_cut_between_characters_and_by_width)
{
	const char *wide = "a\xe6\x97\xa5\xe6\x9c\xac";
	char small[6];

	assert_int_equal(text_width(wide), 5);
	assert_int_equal(text_fit(wide, 4), 4);
	assert_int_equal(text_fit(wide, 0), 0);
	assert_string_equal(text_clean_into(small, sizeof small, wide), "a\xe6\x97\xa5");
}

TEST(numbers_are_read_whole_and_in_range)
{
	double number;
	long long integer;

	assert_true(text_to_number(" 0.5 ", 0, 1, &number) && number == 0.5);
	assert_false(text_to_number("nan", 0, 1, &number));
	assert_false(text_to_number("0,5", 0, 1, &number));
	assert_false(text_to_integer("", 0, 9, &integer));
	assert_false(text_to_integer("10", 0, 9, &integer));
}

TEST(ranges_take_commas_spaces_and_dashes)
{
	struct ranges ranges = { 0 };
	struct error err;

	assert_true(ranges_parse(&ranges, "1, 4-6\n9", &err));
	assert_true(ranges_contain(&ranges, 5) && ranges_contain(&ranges, 9));
	assert_false(ranges_contain(&ranges, 7));
	assert_false(ranges_parse(&ranges, "6-4", &err));
	assert_false(ranges_parse(&ranges, "-1", &err));
	ranges_clear(&ranges);
}

TEST(a_formatted_string_may_have_any_size_of_number_before_a_name)
{
	AUTO_FREE char *text = xasprintf("%zu %ju %s", (size_t)1, (uintmax_t)2, "three");

	assert_string_equal(text, "1 2 three");
}
