// Every table of keys, for the help and for checking the manual against it.
#pragma once

#include "ui/input.h"

struct key_table {
	const char *name;
	const struct binding *keys;
};

// Counts from 0; false beyond the last.
bool key_table_at(size_t index, struct key_table *table);
