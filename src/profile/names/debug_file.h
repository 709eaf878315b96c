// Separate debug files. Each is checked against the file that it claims to describe, and none
// is ever fetched from a network. Each function gives NULL if there is none.
#pragma once

#include "elf_file.h"

// By build id, then by .gnu_debuglink beside `path`; under the directory `root`, then our own.
struct elf_file *debug_file_find(const struct elf_file *file, int root, const char *path);
// The file with this build id, at `path` or in the usual place.
struct elf_file *debug_file_by_id(const void *id, size_t size, int root, const char *path);
// MiniDebugInfo: a compressed symbol table inside the file itself.
struct elf_file *debug_file_unpack(const struct elf_file *file);
