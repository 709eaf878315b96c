// Every function that an ELF file and its debug files tell of, by offset in the file.
#pragma once

#include "elf_file.h"
#include "symtab.h"

// Fills and finishes the table. Debug files are looked for by `path` under the directory `root`,
// and under our own root; with a NULL path, none are. False if the file is stripped and has none.
bool elf_symbols_load(const struct elf_file *file, int root, const char *path,
		      struct symtab *symbols);

// Where an exported function is a mere jump to nameless code, as in the vdso, gives that its name.
void elf_name_jump_targets(const struct elf_file *file, struct symtab *symbols);

// The parts of loading.
void elf_add_unwind_bounds(const struct elf_file *file, struct symtab *symbols);
void elf_add_plt_entries(const struct elf_file *file, struct symtab *symbols);
