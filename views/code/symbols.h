// The state of the Symbols view: symbols.c changes it, and symbols_draw.c draws it.
#pragma once

#include "code.h"

enum { GROUPINGS = PROFILE_PROCESS + 1 };
enum symbol_order { ORDER_SHARE, ORDER_INCLUSIVE, ORDER_NAME, ORDER_COUNT };

// What an entry is in every profile. It is only compared, so it may outlive what it names.
struct identity {
	uintptr_t module, function;
	uint64_t process;
};

struct symbols {
	struct code_view code;
	enum profile_key key;
	enum level level;
	enum symbol_order order;
	bool reverse, full_names;
	char *filter;
	struct profile *profile;  // filtered and sorted
	struct identity followed; // zero while the cursor is at the top
	struct list list;
	struct area titles[ORDER_COUNT];
};

const char *symbols_name(const struct symbols *symbols, const struct profile_entry *entry);
// Whether there is a column for the share with what a function called.
bool symbols_are_inclusive(const struct symbols *symbols);
// `selected` is NULL if the list is empty.
void symbols_draw(struct symbols *symbols, struct area area, const struct profile_entry *selected);
