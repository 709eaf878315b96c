#include "ui/theme.h"

#include "base/catalog.h"
#include "base/ini.h"
#include "base/memory.h"
#include "base/text.h"

#define USER_FOLDER "themes"
#define BUILT_IN "themes/"

enum { BASIC_COLOURS = 8, CUBE_START = 16, GREYS_START = 232, COLOUR_NONE = -2 };
enum {
	COLOUR_PALETTES = 1 << PALETTE_8 | 1 << PALETTE_256,
	ALL_PALETTES = (1 << PALETTE_COUNT) - 1
};

static const char *const style_names[] = {
	"text",	   "dim",	 "strong",	   "title",	     "border",
	"tab",	   "tab-active", "header",	   "sorted",	     "selection",
	"good",	   "warning",	 "alarm",	   "hint",	     "notice",
	"error",   "key",	 "kernel",	   "chart",	     "bar",
	"bar-2",   "bar-3",	 "bar-4",	   "heat-1",	     "heat-2",
	"heat-3",  "heat-4",	 "heat-5",	   "heat-6",	     "flame-1",
	"flame-2", "flame-3",	 "flame-kernel-1", "flame-kernel-2", "flame-kernel-3",
};
_Static_assert(COUNT_OF(style_names) == STYLE_COUNT, "a name for each style, in their order");

static const char *const colour_names[] = { "default", "black",	  "red",  "green", "yellow",
					    "blue",    "magenta", "cyan", "white" };
// In the order of the LOOK_ bits.
static const char *const attribute_names[] = { "bold", "dim", "underline", "reverse", "italic" };

struct loader {
	struct theme *theme;
	unsigned palettes; // the bits of those that a plain [styles] section sets
	unsigned section_palettes;
	bool has_styles, has_section;
};

static int find_colour(const char *word)
{
	int named = text_to_choice(word, colour_names, COUNT_OF(colour_names));
	long long number;

	if (named >= 0)
		return named + COLOUR_DEFAULT;
	return text_to_integer(word, 0, 255, &number) ? (int)number : COLOUR_NONE;
}

static bool refuse_look(const char *value, struct error *err)
{
	fail_usage(err, "cannot read the style '%.80s'", value);
	return error_suggest(err,
			     "write it as in 'bold white on blue': any of bold, dim, underline, "
			     "reverse and italic, and colours from black, red, green, yellow, "
			     "blue, magenta, cyan, white, default and 0 to 255");
}

static bool parse_look(const char *value, struct look *look, struct error *err)
{
	AUTO_FREE char *words = xstrdup(value);
	short *slot = &look->foreground;
	char *rest = words;

	*look = (struct look){ COLOUR_DEFAULT, COLOUR_DEFAULT };
	for (char *word; (word = strtok_r(rest, " \t,", &rest));) {
		int attribute = text_to_choice(word, attribute_names, COUNT_OF(attribute_names));

		if (attribute >= 0) {
			look->attributes |= 1u << attribute;
		} else if (strcasecmp(word, "on") == 0) {
			slot = &look->background;
		} else if (slot && find_colour(word) != COLOUR_NONE) {
			*TAKE(slot) = (short)find_colour(word);
		} else {
			return refuse_look(value, err);
		}
	}
	return (*value && slot != &look->background) || refuse_look(value, err);
}

// The basic colour nearest to one of xterm's 256.
static short reduce_colour(short colour)
{
	if (colour < CUBE_START)
		return (short)(colour < 0 ? colour : colour % BASIC_COLOURS);
	if (colour >= GREYS_START)
		return colour < GREYS_START + 12 ? 0 : BASIC_COLOURS - 1;

	int cube = colour - CUBE_START, red = cube / 36, green = cube / 6 % 6, blue = cube % 6;
	int half = MAX(red, MAX(green, blue)) / 2;
	return (short)((red > half) | (green > half) << 1 | (blue > half) << 2);
}

static bool set_style(struct loader *loader, const struct ini_entry *entry, struct error *err)
{
	int style = text_to_choice(entry->key, style_names, STYLE_COUNT);
	struct look look;

	if (style < 0) {
		fail_usage(err, "there is no style '%.80s'", entry->key);
		return error_suggest(err, "docs/themes.md lists them");
	}
	if (!parse_look(entry->value, &look, err))
		return false;
	for (int palette = PALETTE_256; palette >= PALETTE_NONE; palette--) {
		if (loader->section_palettes & 1u << palette)
			loader->theme->looks[palette][style] = look;
		look.foreground = reduce_colour(look.foreground);
		look.background = reduce_colour(look.background);
	}
	loader->has_styles = true;
	return true;
}

static bool begin_section(struct loader *loader, const struct ini_entry *entry, struct error *err)
{
	static const char *const arguments[] = { "", "8", "256" };
	const unsigned palettes[] = { loader->palettes, 1u << PALETTE_8, 1u << PALETTE_256 };
	int choice = text_to_choice(entry->argument, arguments, COUNT_OF(arguments));

	loader->has_section = true;
	if (strcmp(entry->section, "styles") == 0 && choice >= 0)
		loader->section_palettes = palettes[choice];
	else if (strcmp(entry->section, "theme") == 0 && choice == 0)
		loader->section_palettes = 0;
	else
		return fail_usage(err, "expected [theme], [styles], [styles 8] or [styles 256]");
	return true;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool refuse_name(const char *name, const struct catalog *themes, struct error *err)
{
	AUTO_FREE const char **names = xcalloc(themes->count, sizeof *names);

	for (size_t i = 0; i < themes->count; i++)
		names[i] = themes->items[i].name;
	qsort(names, themes->count, sizeof *names, compare_names);
	fail_usage(err, "there is no theme '%.80s'", name);
	return error_suggest_choices(err, "choose %s, or give a path", names, themes->count);
}

static ini_entry_handler take_entry;

static bool load_built_in(struct theme *theme, const char *name, unsigned palettes,
			  struct error *err)
{
	AUTO_CATALOG struct catalog themes = catalog_list(NULL, BUILT_IN);
	const struct catalog_file *file = catalog_find(&themes, name);
	struct loader loader = { theme, palettes };

	if (!file)
		return fail_usage(err, "the base '%.80s' is not a built-in theme", name);
	return ini_read_text(file->path, file->text, strlen(file->text), take_entry, &loader, err);
}

static bool take_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	struct loader *loader = context;

	if (!entry->key)
		return begin_section(loader, entry, err);
	if (loader->section_palettes)
		return set_style(loader, entry, err);
	if (!loader->has_section)
		return fail_usage(err, "expected [theme] or [styles] before '%.80s'", entry->key);
	if (strcmp(entry->key, "base") != 0)
		return fail_usage(err, "[theme] takes 'base', not '%.80s'", entry->key);
	if (loader->has_styles)
		return fail_usage(err, "'base' must come before the styles");
	return load_built_in(loader->theme, entry->value, COLOUR_PALETTES, err);
}

static bool load_file(struct theme *theme, const char *path, struct error *err)
{
	struct loader loader = { theme, COLOUR_PALETTES };

	if (!ini_read_file(path, take_entry, &loader, err))
		return false;
	return loader.has_section || fail_usage(err, "%s: there is no [styles] section", path);
}

static bool load_named(struct theme *theme, const char *name, struct error *err)
{
	if (catalog_is_path(name))
		return load_file(theme, name, err);

	AUTO_CATALOG struct catalog themes = catalog_list(USER_FOLDER, BUILT_IN);
	const struct catalog_file *file = catalog_find(&themes, name);

	if (!file)
		return refuse_name(name, &themes, err);
	return file->text ? load_built_in(theme, name, COLOUR_PALETTES, err)
			  : load_file(theme, file->path, err);
}

static void inherit_text_colours(struct look looks[STYLE_COUNT])
{
	for (struct look *look = looks; look < looks + STYLE_COUNT; look++) {
		if (look->foreground == COLOUR_DEFAULT)
			look->foreground = looks[STYLE_TEXT].foreground;
		if (look->background == COLOUR_DEFAULT)
			look->background = looks[STYLE_TEXT].background;
	}
}

bool theme_load(struct theme *theme, const char *name, struct error *err)
{
	const char *no_colour = getenv("NO_COLOR");
	struct theme loaded = { 0 };

	if (!name)
		name = no_colour && *no_colour ? "monochrome" : "default";
	if (!load_built_in(&loaded, "monochrome", ALL_PALETTES, err) ||
	    !load_built_in(&loaded, "default", COLOUR_PALETTES, err) ||
	    !load_named(&loaded, name, err))
		return false;
	for (int palette = 0; palette < PALETTE_COUNT; palette++)
		inherit_text_colours(loaded.looks[palette]);
	*theme = loaded;
	return true;
}
