// A JIT's perf map, read in two parts as if it had grown.
#include "../../src/profile/names/jit_map.h"
#include "profile/demangle.h"
#include "support/fuzz.h"

void fuzz(char *text, size_t size)
{
	struct symtab symbols = { 0 }, later = { 0 };
	size_t used = jit_map_parse(text, size / 2, &symbols), age = symbols.text.count;

	jit_map_parse(text + used, size - used, &later);
	symtab_sort(&symbols);
	symtab_sort(&later);
	jit_map_merge(&symbols, &later);
	FOR_EACH (symbol, &symbols.all) {
		const struct symbol *found = jit_map_find(&symbols, symbol->start, age);

		REQUIRE(symbol == symbols.all.items || symbol[-1].start <= symbol->start);
		REQUIRE(found && symbol_covers(found, symbol->start));
		free(shorten_generated(symtab_name(&symbols, symbol)));
	}
	symtab_clear(&symbols);
}
