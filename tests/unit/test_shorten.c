#include "../../ui/shorten.h"
#include "support/test.h"

TEST(a_run_of_styles_becomes_one_and_nothing_else_changes)
{
	static const char *const cases[][2] = {
		{ "a\033[39m\033[mb", "a\033[mb" },
		{ "\033[39;49m\033[0;1m\033[38;5;203mx\033[m", "\033[0;1;38;5;203mx\033[m" },
		{ "\033[m\033[36m\033[01m", "\033[;36;01m" },
		{ "\033[31m\033[2;3H\033[m", "\033[31m\033[2;3H\033[m" },
		{ "\033[31m\033[?25m\033[3", "\033[31m\033[?25m\033[3" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *text = xstrdup(cases[i][0]);

		text[shorten_styles(text, strlen(text))] = '\0';
		assert_string_equal(text, cases[i][1]);
	}
}
