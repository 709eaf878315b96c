#include "symtab.h"

#include <ctype.h>

enum { MAX_NESTING = 8 };

void symtab_clear(struct symtab *symbols)
{
	free(symbols->all.items);
	free(symbols->text.items);
	packed_text_destroy(symbols->packed);
	*symbols = (struct symtab){ 0 };
}

size_t symtab_bytes(const struct symtab *symbols)
{
	return symbols->all.count * sizeof(struct symbol) + symbols->text.count +
	       packed_text_bytes(symbols->packed);
}

char *symtab_extend_text(struct symtab *symbols, size_t size, uint32_t *at)
{
	size_t used = symbols->text.count;

	if (size >= MAX_NAME_BYTES - used)
		return NULL;
	symbols->text.count += size + 1;
	if (symbols->text.count > symbols->text.capacity) {
		symbols->text.capacity = MAX(symbols->text.count, 2 * used);
		symbols->text.items = xrealloc(symbols->text.items, symbols->text.capacity);
	}
	symbols->text.items[used + size] = '\0';
	*at = used;
	return symbols->text.items + used;
}

bool symtab_add(struct symtab *symbols, struct symbol symbol)
{
	if (symbols->all.count >= MAX_SYMBOLS)
		return false;
	*ARRAY_ADD(&symbols->all) = symbol;
	return true;
}

bool symtab_add_named(struct symtab *symbols, struct symbol symbol, const char *name, size_t length)
{
	uint32_t at;
	char *text = symtab_extend_text(symbols, length, &at);

	if (!text)
		return false;
	memcpy(text, name, length);
	symbol.name = at;
	return symtab_add(symbols, symbol);
}

const char *symtab_name(const struct symtab *symbols, const struct symbol *symbol)
{
	return symbol->rank == RANK_NAMELESS ? NULL : symbols->text.items + symbol->name;
}

char *symtab_copy_name(const struct symtab *symbols, const struct symbol *symbol)
{
	if (symbol->rank == RANK_NAMELESS)
		return NULL;
	return symbols->packed ? packed_text_string(symbols->packed, symbol->name)
			       : xstrdup(symtab_name(symbols, symbol));
}

void symtab_pack(struct symtab *symbols)
{
	symbols->packed = packed_text_create(symbols->text.items, symbols->text.count);
	if (!symbols->packed)
		return;
	free(TAKE(symbols->text.items));
	symbols->text.count = symbols->text.capacity = 0;
}

static int compare_starts(const void *first, const void *second)
{
	const struct symbol *a = first, *b = second;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (int)a->name - (int)b->name;
}

void symtab_sort(struct symtab *symbols)
{
	for (size_t i = 1; i < symbols->all.count; i++) {
		if (symbols->all.items[i - 1].start > symbols->all.items[i].start) {
			qsort(symbols->all.items, symbols->all.count, sizeof(struct symbol),
			      compare_starts);
			return;
		}
	}
}

// "cfree@GLIBC_2.2.5" is kept only for programs that were linked long ago.
static bool is_old_version(const char *name)
{
	const char *at = strchr(name, '@');

	return at && isupper((unsigned char)at[1]);
}

// Of the aliases malloc, __libc_malloc and __GI___libc_malloc, people know the first.
static bool has_better_name(const struct symtab *symbols, const struct symbol *a,
			    const struct symbol *b)
{
	if (a->rank != b->rank && MIN(a->rank, b->rank) <= RANK_LABEL)
		return a->rank > b->rank;
	if (a->rank == RANK_NAMELESS)
		return false;

	const char *name = symtab_name(symbols, a), *other = symtab_name(symbols, b);
	size_t underscores = strspn(name, "_"), others = strspn(other, "_");

	if (underscores == others && is_old_version(name) != is_old_version(other))
		return is_old_version(other);
	return underscores != others ? underscores < others : a->rank > b->rank;
}

static void merge_alias(const struct symtab *symbols, struct symbol *kept,
			const struct symbol *alias)
{
	bool better = has_better_name(symbols, alias, kept);

	if (alias->size > 0 && (kept->open || !kept->size || better) &&
	    (!alias->open || !kept->size)) {
		kept->size = alias->size;
		kept->open = alias->open;
	}
	if (better) {
		kept->name = alias->name;
		kept->rank = alias->rank;
	}
}

// A label or an unwind entry inside a named function is a part of that function.
static bool is_part_of(const struct symbol *outer, const struct symbol *symbol)
{
	return !outer->open && outer->rank > RANK_LABEL && symbol_covers(outer, symbol->start) &&
	       symbol->rank <= RANK_LABEL;
}

void symtab_finish(struct symtab *symbols)
{
	struct symbol *last = NULL;

	symtab_sort(symbols);
	FOR_EACH (symbol, &symbols->all) {
		if (last && last->start == symbol->start) {
			merge_alias(symbols, last, symbol);
		} else if (!last || !is_part_of(last, symbol)) {
			if (last && last->open)
				last->size = MIN(last->size, symbol->start - last->start);
			last = last ? last + 1 : symbol;
			*last = *symbol;
		}
	}
	if (!last)
		return;
	symbols->all.count = symbols->all.capacity = last - symbols->all.items + 1;
	symbols->all.items = xrealloc(symbols->all.items, symbols->all.count * sizeof *last);
}

size_t symtab_count_to(const struct symtab *symbols, uint64_t offset)
{
	size_t low = 0, high = symbols->all.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols->all.items[middle].start <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct symbol *symtab_find(const struct symtab *symbols, uint64_t offset)
{
	size_t count = symtab_count_to(symbols, offset);

	for (size_t back = 1; back <= MIN(count, MAX_NESTING); back++)
		if (symbol_covers(&symbols->all.items[count - back], offset))
			return &symbols->all.items[count - back];
	return NULL;
}
