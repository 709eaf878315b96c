#include "base/catalog.h"
#include "support/test.h"
#include "ui/theme.h"

#include <sys/mman.h>

static bool load_text(struct theme *theme, const char *text, struct error *err)
{
	AUTO_CLOSE int fd = memfd_create("theme", 0);
	AUTO_FREE char *path = xasprintf("/proc/self/fd/%d", fd);

	dprintf(fd, "%s", text);
	return theme_load(theme, path, err);
}

static struct theme load(const char *name)
{
	struct theme theme;
	struct error err;

	setenv("XDG_CONFIG_HOME", "/nonexistent", true);
	assert_ok(theme_load(&theme, name, &err), &err);
	return theme;
}

static void expect_look(struct look look, int foreground, int background, unsigned attributes)
{
	assert_int_equal(look.foreground, foreground);
	assert_int_equal(look.background, background);
	assert_int_equal(look.attributes, attributes);
}

static bool differ(struct look a, struct look b)
{
	return memcmp(&a, &b, sizeof a) != 0;
}

static void expect_legible(const struct look looks[STYLE_COUNT], int colours)
{
	for (const struct look *look = looks; look < looks + STYLE_COUNT; look++) {
		assert_true(look->foreground < colours && look->background < colours);
		assert_true(look->foreground == COLOUR_DEFAULT ||
			    look->foreground != look->background);
	}
	assert_true(differ(looks[STYLE_SELECTION], looks[STYLE_TEXT]));
	assert_true(differ(looks[STYLE_TAB_ACTIVE], looks[STYLE_TAB]));
	assert_true(differ(looks[STYLE_SORTED], looks[STYLE_HEADER]));
	assert_true(differ(looks[STYLE_ALARM], looks[STYLE_WARNING]));
	assert_true(differ(looks[STYLE_WARNING], looks[STYLE_TEXT]));
	for (int style = STYLE_FLAME; style < STYLE_COUNT; style++)
		assert_true(differ(looks[style], looks[STYLE_SELECTION]));
}

TEST(every_built_in_theme_is_legible_with_any_number_of_colours)
{
	setenv("XDG_CONFIG_HOME", "/nonexistent", true);

	AUTO_CATALOG struct catalog themes = catalog_list(NULL, "themes/");
	assert_int_equal(themes.count, 5);
	FOR_EACH (file, &themes) {
		struct theme theme = load(file->name);

		expect_legible(theme.looks[PALETTE_NONE], 0);
		expect_legible(theme.looks[PALETTE_8], 8);
		expect_legible(theme.looks[PALETTE_256], 256);
	}
}

TEST(no_color_chooses_monochrome_unless_a_theme_is_named)
{
	setenv("NO_COLOR", "1", true);
	expect_legible(load(NULL).looks[PALETTE_256], 0);
	assert_true(load("Default").looks[PALETTE_8][STYLE_ALARM].foreground > 0);
	setenv("NO_COLOR", "", true);
	assert_true(load(NULL).looks[PALETTE_8][STYLE_ALARM].foreground > 0);
	expect_look(load(NULL).looks[PALETTE_256][STYLE_TEXT], COLOUR_DEFAULT, COLOUR_DEFAULT, 0);
}

TEST(a_theme_changes_its_base_and_is_reduced_to_8_colours)
{
	struct theme theme;
	struct error err;

	assert_ok(
		load_text(
			&theme,
			"[theme]\nbase = light # note\n[styles]\nalarm = Bold\u00a0196 on 21 # note\nhint = 46\n"
			"[styles 8]\nhint = underline on red\n",
			&err),
		&err);
	expect_look(theme.looks[PALETTE_256][STYLE_ALARM], 196, 21, LOOK_BOLD);
	expect_look(theme.looks[PALETTE_8][STYLE_ALARM], 1, 4, LOOK_BOLD);
	expect_look(theme.looks[PALETTE_256][STYLE_HINT], 46, 231, 0);
	expect_look(theme.looks[PALETTE_8][STYLE_HINT], 0, 1, LOOK_UNDERLINE);
	assert_false(differ(theme.looks[PALETTE_256][STYLE_KEY],
			    load("light").looks[PALETTE_256][STYLE_KEY]));
}

TEST(a_wrong_theme_is_refused_with_its_line)
{
	static const char *const cases[][2] = {
		{ "[styles]\n\nalram = red\n", ":3: there is no style 'alram'" },
		{ "[styles]\nalarm = crimson\n", ":2: cannot read the style 'crimson'" },
		{ "[styles]\nalarm = bold #ff0000\n", ":2: cannot read" },
		{ "[styles]\nalarm = 256\n", ":2: cannot read" },
		{ "[styles]\nalarm = red blue\n", ":2: cannot read" },
		{ "[styles]\nalarm = red on\n", ":2: cannot read" },
		{ "[styles]\nalarm =\n", ":2: cannot read" },
		{ "[styles 16]\n", ":1: expected [theme]" },
		{ "alarm = red\n", ":1: expected [theme] or [styles] before" },
		{ "[theme]\nbase = ../x\n", ":2: the base '../x' is not a built-in theme" },
		{ "[styles]\nkey = red\n[theme]\nbase = light\n", ":4: 'base' must come before" },
		{ "", "there is no [styles] section" },
	};
	struct theme theme;
	struct error err;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_false(load_text(&theme, cases[i][0], &err));
		assert_contains(err.cause, cases[i][1]);
		assert_true(err.usage);
	}
	assert_false(theme_load(&theme, "solar", &err));
	assert_contains(err.remedy, "light or monochrome");
}
