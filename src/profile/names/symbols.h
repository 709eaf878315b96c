// A compact table from offsets to raw names. Add symbols in any order, finish, then look up.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_NAME_BYTES = 1 << 28, MAX_SYMBOLS = 1 << 22 };

// Among symbols that start together, a higher rank gives the name.
enum symbol_rank { RANK_NAMELESS, RANK_LABEL, RANK_LOCAL, RANK_WEAK, RANK_GLOBAL };

struct symbol {
	uint64_t start;
	uint32_t size;
	uint32_t name : 28; // where in the table's text
	uint32_t rank : 3;
	uint32_t open : 1; // the size is only a limit: it ends where the next symbol starts
};

// All zeros is empty.
struct symbols {
	ARRAY(struct symbol) all;
	ARRAY(char) text;
};

void symbols_clear(struct symbols *symbols);
size_t symbols_bytes(const struct symbols *symbols);

// Room for `size` more bytes of text with a NUL after them, at *at. NULL past the limit.
char *symbols_extend_text(struct symbols *symbols, size_t size, uint32_t *at);
// Each is false past the limit. The second copies the name, which need not end in a NUL.
bool symbols_add(struct symbols *symbols, struct symbol symbol);
bool symbols_add_named(struct symbols *symbols, struct symbol symbol, const char *name,
		       size_t length);

// Sorts, keeps the best of those that start together, and settles open sizes.
void symbols_finish(struct symbols *symbols);
void symbols_sort(struct symbols *symbols);

// How many symbols start at or before `offset`.
size_t symbols_count_to(const struct symbols *symbols, uint64_t offset);
// The innermost symbol that covers `offset`, or NULL.
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t offset);
// NULL for code that has bounds but no name.
const char *symbols_name(const struct symbols *symbols, const struct symbol *symbol);

static inline bool symbol_covers(const struct symbol *symbol, uint64_t offset)
{
	return offset - symbol->start < symbol->size;
}
