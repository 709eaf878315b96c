// An ELF file that may be damaged, or cut short while it is read. It is never mapped, so that
// this cannot crash us and big files take no resident memory.
#pragma once

#include "base/memory.h"

#include <gelf.h>
#include <stdbool.h>

struct elf_file {
	int fd;
	Elf *elf;
	uint64_t size;
	GElf_Ehdr header;
	ARRAY(GElf_Phdr) code; // the executable segments
};

// Takes over `fd`, which may be -1. NULL unless it is ELF in our byte order.
struct elf_file *elf_file_open(int fd);
void elf_file_close(struct elf_file *file); // accepts NULL
DEFINE_CLEANUP(elf_file, elf_file_close)

// Between the addresses that the file's tables use and offsets in it. False outside its code.
bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset);
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

// The header of the section with this index or name, if its bytes lie within the file.
bool elf_file_section_at(const struct elf_file *file, size_t index, GElf_Shdr *out);
bool elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *out);

// A section's bytes, to be freed. NULL if they cannot be read or are more than `limit`.
void *elf_file_read(const struct elf_file *file, const GElf_Shdr *section, size_t limit);

// Calls `visit` on each item of a section, holding a few at a time, until it returns false.
void elf_file_visit(const struct elf_file *file, const GElf_Shdr *section, size_t item_size,
		    bool (*visit)(const void *item, void *context), void *context);
