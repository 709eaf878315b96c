// Names PLT entries "memcpy@plt". Linkers order and shape them differently, so each is decoded:
// it jumps through a slot, and the relocation of that slot names the function.
#include "elf_symbols.h"

#include "base/map.h"
#include "foreign.h"

enum { MAX_PLT_BYTES = 4 << 20, MAX_PLT_NAME = 1024, ENTRY_BYTES = 16, SHORT_ENTRY_BYTES = 8 };

struct stub {
	uint64_t slot; // its key
	struct symbol symbol;
};

// Each gives the address of the slot, or 0.

// An indirect jump comes first, or after an endbr64, a bnd prefix or mold's move of an index.
static uint64_t decode_x86(const uint8_t *code, size_t size, uint64_t address)
{
	size_t at = memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
	int32_t distance;

	at += code[at] == 0xf2 ? 1 : code[at] == 0x41 && code[at + 1] == 0xbb ? 6 : 0;
	if (at + 6 > size || code[at] != 0xff || code[at + 1] != 0x25)
		return 0;
	memcpy(&distance, code + at + 2, sizeof distance);
	return address + at + 6 + distance;
}

// adrp x16, PAGE; ldr x17, [x16, #OFFSET]
static uint64_t decode_arm64(const uint8_t *code, uint64_t address)
{
	uint32_t words[2];

	memcpy(words, code, sizeof words);
	if ((words[0] & 0x9f00001f) != 0x90000010 || (words[1] & 0xffc003ff) != 0xf9400211)
		return 0;

	uint32_t bits = (words[0] >> 5 & 0x7ffff) << 2 | (words[0] >> 29 & 3);
	int64_t pages = (int32_t)(bits << 11) >> 11;
	return (address & ~0xfffULL) + pages * 4096 + (words[1] >> 10 & 0xfff) * 8ULL;
}

static void find_stubs(const struct elf_file *file, const char *name, struct map *stubs)
{
	bool x86 = file->header.e_machine == EM_X86_64;
	GElf_Shdr section;
	AUTO_FREE uint8_t *code = elf_file_section(file, name, &section)
					  ? elf_file_read(file, &section, MAX_PLT_BYTES)
					  : NULL;

	if (!code || section.sh_size < SHORT_ENTRY_BYTES)
		return;

	size_t size = x86 && !strcmp(name, ".plt.got") && code[0] == 0xff ? SHORT_ENTRY_BYTES
									  : ENTRY_BYTES;
	for (size_t at = 0; at + size <= section.sh_size; at += x86 ? size : sizeof(uint32_t)) {
		struct stub stub = {
			x86 ? decode_x86(code + at, size, section.sh_addr + at)
			    : decode_arm64(code + at, section.sh_addr + at),
			{ section.sh_offset + at, size, .rank = RANK_GLOBAL },
		};

		if (stub.slot)
			map_add(stubs, xmemdup(&stub, sizeof stub, sizeof stub));
	}
}

struct naming {
	const struct elf_file *file;
	struct symtab *symbols;
	struct map *stubs;
	GElf_Shdr entries, strings;
};

static bool name_stub(const void *item, void *context)
{
	const Elf64_Rela *relocation = item;
	const struct naming *naming = context;
	uint64_t index = ELF64_R_SYM(relocation->r_info);
	const struct stub *stub = index ? map_find(naming->stubs, &relocation->r_offset) : NULL;
	char name[MAX_PLT_NAME + sizeof "@plt"] = "";
	Elf64_Sym entry;

	if (!stub || index >= naming->entries.sh_size / sizeof entry)
		return true;
	if (read_exactly(naming->file->fd, &entry, sizeof entry,
			 naming->entries.sh_offset + index * sizeof entry) &&
	    entry.st_name < naming->strings.sh_size &&
	    pread(naming->file->fd, name, MAX_PLT_NAME,
		  (off_t)(naming->strings.sh_offset + entry.st_name)) > 0)
		symtab_add_named(naming->symbols, stub->symbol, name,
				 stpcpy(name + strlen(name), "@plt") - name);
	map_remove(naming->stubs, &relocation->r_offset);
	return map_count(naming->stubs) > 0;
}

void elf_add_plt_entries(const struct elf_file *file, struct symtab *symbols)
{
	static const char *const code[] = { ".plt", ".plt.sec", ".plt.got" };
	static const char *const relocations[] = { ".rela.plt", ".rela.dyn" };
	AUTO(map) struct map *stubs = map_create(MAP_WORD, free);
	struct naming naming = { file, symbols, stubs };
	GElf_Shdr section;

	if (file->header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_AARCH64) ||
	    !elf_file_section(file, ".dynsym", &naming.entries) ||
	    !elf_file_section_at(file, naming.entries.sh_link, &naming.strings))
		return;
	for (size_t i = 0; i < COUNT_OF(code); i++)
		find_stubs(file, code[i], stubs);
	for (size_t i = 0; i < COUNT_OF(relocations) && map_count(stubs) > 0; i++)
		if (elf_file_section(file, relocations[i], &section))
			elf_file_visit(file, &section, sizeof(Elf64_Rela), name_stub, &naming);
}

// The offset that a function of one jump leads to, after an endbr64 or a bti; else 0.
static uint64_t jump_target(const struct elf_file *file, const struct symbol *symbol)
{
	uint64_t end = symbol->start + symbol->size;
	struct __attribute__((packed)) {
		uint8_t opcode;
		int32_t word;
	} last;

	if (symbol->size > sizeof last + 4 ||
	    !read_exactly(file->fd, &last, sizeof last, end - sizeof last))
		return 0;
	if (file->header.e_machine == EM_AARCH64 && (uint32_t)last.word >> 26 == 5)
		return end - 4 + ((int32_t)((uint32_t)last.word << 6) >> 4);
	return file->header.e_machine == EM_X86_64 && last.opcode == 0xe9 ? end + last.word : 0;
}

void elf_name_jump_targets(const struct elf_file *file, struct symtab *symbols)
{
	FOR_EACH (symbol, &symbols->all) {
		struct symbol *target =
			(struct symbol *)symtab_find(symbols, jump_target(file, symbol));

		if (target && target->rank == RANK_NAMELESS) {
			target->name = symbol->name;
			target->rank = symbol->rank;
		}
	}
}
