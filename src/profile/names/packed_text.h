// A symbol table's names, compressed in blocks. They are most of its size, and few are ever read.
#pragma once

#include <stddef.h>

struct packed_text;

// NULL if the text is too short to be worth it.
struct packed_text *packed_text_create(const char *text, size_t size);
void packed_text_destroy(struct packed_text *packed);	    // accepts NULL
size_t packed_text_bytes(const struct packed_text *packed); // 0 for NULL

// The string at `offset`, to be freed. One that is longer than 16 KiB may be cut.
char *packed_text_string(const struct packed_text *packed, size_t offset);
