// The one reader of set, CPU, theme and settings files: inih, with line numbers and limits.
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { INI_MAX_FILE_BYTES = 1 << 20, INI_MAX_LINE_BYTES = 4096, INI_MAX_VALUE_BYTES = 16384 };

// "[metric ipc]" has the section "metric" and the argument "ipc". The section and the key come in
// lower case. Each section header is announced once, with a NULL key. Indented lines that follow
// a key and hold no `key =` of their own are joined to its value with spaces.
struct ini_entry {
	const char *section, *argument, *key, *value;
	const char *origin;
	int line;
};

// On false, the handler has filled *err; "origin:line: " is put before the cause, as a usage error.
typedef bool ini_entry_handler(void *context, const struct ini_entry *entry, struct error *err);

MUST_USE bool ini_read_text(const char *origin, const char *text, size_t size,
			    ini_entry_handler *handler, void *context, struct error *err);
MUST_USE bool ini_read_file(const char *path, ini_entry_handler *handler, void *context,
			    struct error *err);
