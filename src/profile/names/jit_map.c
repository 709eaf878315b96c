#include "jit_map.h"

#include <ctype.h>

enum { MAX_LINE_BYTES = 1024, MAX_CODE_BYTES = 16 << 20, MAX_LOOK_BACK = 2048 };

static void parse_line(const char *text, size_t length, struct symtab *symbols)
{
	char line[MAX_LINE_BYTES] = "", *size_at, *name;

	memcpy(line, text, MIN(length, sizeof line - 1));

	uint64_t start = strtoull(line, &size_at, 16), size = strtoull(size_at, &name, 16);
	if (!isxdigit((unsigned char)*line) || !isblank((unsigned char)*size_at) ||
	    !isblank((unsigned char)*name) || size == 0 || size > MAX_CODE_BYTES)
		return;
	name += strspn(name, " \t");
	length = strcspn(name, "\r");
	if (length > 0)
		symtab_add_named(symbols, (struct symbol){ start, size, .rank = RANK_GLOBAL }, name,
				 length);
}

size_t jit_map_parse(const char *text, size_t size, struct symtab *symbols)
{
	size_t used = 0;

	for (const char *end; (end = memchr(text + used, '\n', size - used)); used = end - text + 1)
		if (end > text + used)
			parse_line(text + used, end - (text + used), symbols);
	return used;
}

void jit_map_merge(struct symtab *symbols, struct symtab *later)
{
	size_t old = symbols->all.count, new = later->all.count;
	uint32_t text_at;
	char *text = new ? symtab_extend_text(symbols, later->text.count, &text_at) : NULL;

	if (text) {
		memcpy(text, later->text.items, later->text.count);
		FOR_EACH (symbol, &later->all) {
			symbol->name += text_at;
			*ARRAY_ADD(&symbols->all) = *symbol;
		}
		// From the end, so that code at rising addresses costs only what is new.
		for (struct symbol *all = symbols->all.items; new > 0;) {
			size_t place = old + new - 1;

			if (old > 0 && all[old - 1].start > later->all.items[new - 1].start)
				all[place] = all[--old];
			else
				all[place] = later->all.items[--new];
		}
	}
	symtab_clear(later);
}

const struct symbol *jit_map_find(const struct symtab *symbols, uint64_t address, size_t age)
{
	size_t count = symtab_count_to(symbols, address);
	const struct symbol *before = NULL, *after = NULL;

	for (size_t back = 1; back <= MIN(count, MAX_LOOK_BACK); back++) {
		const struct symbol *symbol = &symbols->all.items[count - back];

		if (!symbol_covers(symbol, address))
			continue;
		if (symbol->name < age && (!before || symbol->name > before->name))
			before = symbol;
		if (symbol->name >= age && (!after || symbol->name < after->name))
			after = symbol;
	}
	return before ? before : after;
}
