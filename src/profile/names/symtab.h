// A compact table from offsets to raw names. Add symbols in any order, finish, then look up.
#pragma once

#include "base/memory.h"
#include "packed_text.h"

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
struct symtab {
	ARRAY(struct symbol) all;
	ARRAY(char) text;
	struct packed_text *packed; // or NULL; it takes the place of the text
};

void symtab_clear(struct symtab *symbols);
size_t symtab_bytes(const struct symtab *symbols);

// Room for `size` more bytes of text with a NUL after them, at *at. NULL past the limit.
char *symtab_extend_text(struct symtab *symbols, size_t size, uint32_t *at);
// Each is false past the limit. The second copies the name, which need not end in a NUL.
bool symtab_add(struct symtab *symbols, struct symbol symbol);
bool symtab_add_named(struct symtab *symbols, struct symbol symbol, const char *name,
		      size_t length);

// Sorts, keeps the best of those that start together, and settles open sizes.
void symtab_finish(struct symtab *symbols);
void symtab_sort(struct symtab *symbols);

// Shrinks a finished table. From then on, its names can only be copied.
void symtab_pack(struct symtab *symbols);

// How many symbols start at or before `offset`.
size_t symtab_count_to(const struct symtab *symbols, uint64_t offset);
// The innermost symbol that covers `offset`, or NULL.
const struct symbol *symtab_find(const struct symtab *symbols, uint64_t offset);
// NULL for code that has bounds but no name.
const char *symtab_name(const struct symtab *symbols, const struct symbol *symbol);
char *symtab_copy_name(const struct symtab *symbols, const struct symbol *symbol); // to be freed

static inline bool symbol_covers(const struct symbol *symbol, uint64_t offset)
{
	return offset - symbol->start < symbol->size;
}
