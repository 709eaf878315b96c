// The bounds of functions from .eh_frame, which stripping leaves in place. It is read as a stream:
// libdw would hold all of it, and that is 5 MB in libLLVM.
#include "elf_symbols.h"

// Compilers for x86-64 and arm64 give a function's start as 32 bits, relative to that field.
// Read this way, any other encoding gives a start or an end outside the code, and is left out.
struct entry {
	uint32_t length;
	uint32_t common_entry; // 0 if this entry is the common part of others
	int32_t start;
	uint32_t size;
};

enum { ENTRY_WORDS = sizeof(struct entry) / sizeof(uint32_t) };

struct stream {
	const struct elf_file *file;
	struct symtab *symbols;
	uint64_t address; // of the entry being read
	uint32_t words[ENTRY_WORDS];
	uint64_t read; // words of it so far
};

static bool add_bounds(const struct stream *stream, const struct entry *entry)
{
	uint64_t start = stream->address + offsetof(struct entry, start) + entry->start, last;
	struct symbol symbol = { .size = entry->size };

	if (!entry->common_entry || !entry->size ||
	    !elf_file_offset(stream->file, start, &symbol.start) ||
	    !elf_file_offset(stream->file, start + entry->size - 1, &last))
		return true;
	return symtab_add(stream->symbols, symbol);
}

static bool read_word(const void *word, void *context)
{
	struct stream *stream = context;
	struct entry entry;

	if (stream->read < ENTRY_WORDS)
		memcpy(&stream->words[stream->read], word, sizeof(uint32_t));
	if (stream->read++ * sizeof(uint32_t) < stream->words[0])
		return true;

	memcpy(&entry, stream->words, sizeof entry);
	if (entry.length % sizeof(uint32_t) != 0 ||
	    (stream->read >= ENTRY_WORDS && !add_bounds(stream, &entry)))
		return false;
	stream->address += stream->read * sizeof(uint32_t);
	stream->read = 0;
	return true;
}

void elf_add_unwind_bounds(const struct elf_file *file, struct symtab *symbols)
{
	GElf_Shdr section;

	if (elf_file_section(file, ".eh_frame", &section))
		elf_file_visit(file, &section, sizeof(uint32_t), read_word,
			       &(struct stream){ file, symbols, section.sh_addr });
}
