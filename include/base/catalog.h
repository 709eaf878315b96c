// The .ini files of one kind, by name: the user's own, then those built in that they do not hide.
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct catalog_file {
	char *name; // without ".ini"
	char *path;
	const char *text; // of a built-in file; NULL for a user's, which is at `path`
};

struct catalog {
	struct catalog_file *items;
	size_t count, capacity;
};

// `user_folder`, which may be NULL, is as for config_path(). `built_in_folder` ends in '/'.
struct catalog catalog_list(const char *user_folder, const char *built_in_folder);
void catalog_clear(struct catalog *catalog);
#define AUTO_CATALOG __attribute__((cleanup(catalog_clear)))

// In any letter case; NULL if there is none.
const struct catalog_file *catalog_find(const struct catalog *catalog, const char *name);

// True if the user means a path, not a name: it holds a '/' or ends in ".ini".
bool catalog_is_path(const char *name);
// The name that the file at `path` goes by, to be freed.
char *catalog_name_of(const char *path);
