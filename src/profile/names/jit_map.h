// Perf map files, in which a JIT names its code: lines of "START SIZE NAME", the first two in hex.
#pragma once

#include "symtab.h"

// Appends the whole lines of `text`, skipping malformed ones, and returns the bytes that they take.
// Names stay in the order of their lines, so a symbol's `name` also tells its age.
size_t jit_map_parse(const char *text, size_t size, struct symtab *symbols);

// Moves the sorted symbols of later lines into a sorted table.
void jit_map_merge(struct symtab *symbols, struct symtab *later);

// JITs use addresses again. This gives the symbol that covered `address` when the table's text had
// `age` bytes, or failing that the first that has covered it since; or NULL.
const struct symbol *jit_map_find(const struct symtab *symbols, uint64_t address, size_t age);
