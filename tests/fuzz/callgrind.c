// A dump of callgrind's.
#include "source/simulate_dump.h"
#include "support/fuzz.h"

void fuzz(char *text, __attribute__((unused)) size_t size)
{
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;

	if (!dump_parse(text, &dump, &err)) {
		fuzz_refused(&err);
		return;
	}
	FOR_EACH (function, &dump.functions)
		REQUIRE(strlen(function->name) <= DUMP_MAX_NAME_BYTES &&
			strlen(function->object) <= DUMP_MAX_NAME_BYTES);
}
