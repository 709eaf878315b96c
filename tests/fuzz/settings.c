// settings.ini.
#include "app/settings.h"
#include "support/fuzz.h"

void fuzz(char *text, size_t size)
{
	__attribute__((cleanup(options_clear))) struct options options = { 0 };
	struct error err;

	free(fuzz_file("settings.ini", text, size));
	REQUIRE(options_parse(&options, 1, (char *[]){ "pmutop", NULL }, &err));
	if (!settings_load(&options, &err) || !options_settle(&options, &err)) {
		fuzz_refused(&err);
		return;
	}
	REQUIRE(options.preferences.delay >= MIN_DELAY && options.preferences.delay <= MAX_DELAY);
	REQUIRE(options.preferences.by < GROUPING_COUNT && options.request.level < LEVEL_COUNT);
}
