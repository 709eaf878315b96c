// A function's instructions with their source lines. Building one may block.
#pragma once

#include "elf_file.h"
#include "model/module.h"
#include "origin.h"

// An empty listing that says why; `note` may be NULL.
struct listing *listing_create(const char *note);
void listing_destroy(struct listing *listing); // accepts NULL

// `root` is the directory in which the file's paths have their meaning.
struct listing *listing_build(const struct elf_file *file, int root, const struct origin *origin,
			      const struct function *function);

// The parts of that. `address` is where the file's own tables put the function.
MUST_USE bool listing_disassemble(struct listing *listing, const struct elf_file *file,
				  const struct function *function, uint64_t address,
				  struct error *err);
MUST_USE bool listing_add_lines(struct listing *listing, const struct elf_file *file, int root,
				const char *path, uint64_t address, struct error *err);
MUST_USE bool listing_add_source(struct listing *listing, const struct elf_file *file, int root,
				 const struct origin *origin, struct error *err);
