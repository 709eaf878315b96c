// A user's theme file.
#include "ui/theme.h"
#include "support/fuzz.h"

static bool is_colour(int colour)
{
	return colour >= COLOUR_DEFAULT && colour <= 255;
}

void fuzz(char *text, size_t size)
{
	AUTO_FREE char *path = fuzz_file("mine.ini", text, size);
	struct theme theme;
	struct error err;

	if (!theme_load(&theme, path, &err)) {
		fuzz_refused(&err);
		return;
	}
	for (int palette = 0; palette < PALETTE_COUNT; palette++)
		for (int style = 0; style < STYLE_COUNT; style++)
			REQUIRE(is_colour(theme.looks[palette][style].foreground) &&
				is_colour(theme.looks[palette][style].background));
}
