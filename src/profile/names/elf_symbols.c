#include "elf_symbols.h"

#include "debug_file.h"
#include "foreign.h"

struct reading_table {
	const struct elf_file *code,
		*holder; // the file that was mapped, and the one with the table
	struct symtab *symbols;
	uint32_t text_at;
	uint64_t text_size;
	bool complete; // it lists local functions too
};

static GElf_Sym widen(const struct elf_file *file, const void *item)
{
	const Elf32_Sym *narrow = item;

	if (file->header.e_ident[EI_CLASS] == ELFCLASS64)
		return *(const GElf_Sym *)item;
	return (GElf_Sym){ narrow->st_name,  narrow->st_info,  narrow->st_other,
			   narrow->st_shndx, narrow->st_value, narrow->st_size };
}

// RANK_NAMELESS for what is no function. Assembly often leaves the type out.
static enum symbol_rank rank_of(const GElf_Sym *entry, const char *name)
{
	int type = GELF_ST_TYPE(entry->st_info), binding = GELF_ST_BIND(entry->st_info);

	if (!*name || entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE)
		return RANK_NAMELESS;
	if (type == STT_NOTYPE && *name != '$' && *name != '.' &&
	    GELF_ST_VISIBILITY(entry->st_other) == STV_DEFAULT)
		return RANK_LABEL;
	if (type != STT_FUNC && type != STT_GNU_IFUNC)
		return RANK_NAMELESS;
	return binding == STB_LOCAL ? RANK_LOCAL : binding == STB_WEAK ? RANK_WEAK : RANK_GLOBAL;
}

// How far a symbol with no size may reach. Where neighbours have been stripped, not at all.
// GCC's frame_dummy comes just before the first object file, which may have been stripped alone.
static uint64_t reach_of(const struct reading_table *table, const GElf_Sym *entry, const char *name)
{
	bool reaches = table->complete && strcmp(name, "frame_dummy") != 0;
	GElf_Shdr section;

	if (!gelf_getshdr(elf_getscn(table->holder->elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR) ||
	    entry->st_value - section.sh_addr >= section.sh_size)
		return 0;
	return reaches ? section.sh_addr + section.sh_size - entry->st_value : 1;
}

static bool add_entry(const void *item, void *context)
{
	const struct reading_table *table = context;
	GElf_Sym entry = widen(table->holder, item);

	if (entry.st_name >= table->text_size)
		return true;

	uint32_t name = table->text_at + entry.st_name;
	const char *text = table->symbols->text.items + name;
	struct symbol symbol = { .name = name,
				 .rank = rank_of(&entry, text),
				 .open = entry.st_size == 0 };
	if (symbol.rank == RANK_NAMELESS ||
	    !elf_file_offset(table->code, entry.st_value, &symbol.start))
		return true;
	symbol.size = MIN(symbol.open ? reach_of(table, &entry, text) : entry.st_size, UINT32_MAX);
	return symbol.size == 0 || symtab_add(table->symbols, symbol);
}

// The strings are read straight into the table, so they are in memory only once.
static bool add_table(const struct elf_file *code, const struct elf_file *holder, const char *name,
		      struct symtab *symbols)
{
	struct reading_table table = { code, holder, symbols,
				       .complete = !strcmp(name, ".symtab") };
	GElf_Shdr entries, strings;

	if (!holder || !elf_file_section(holder, name, &entries) ||
	    !elf_file_section_at(holder, entries.sh_link, &strings))
		return false;

	char *text = symtab_extend_text(symbols, strings.sh_size, &table.text_at);
	if (!text || !read_exactly(holder->fd, text, strings.sh_size, strings.sh_offset))
		return false;
	table.text_size = strings.sh_size;
	elf_file_visit(holder, &entries, gelf_fsize(holder->elf, ELF_T_SYM, 1, EV_CURRENT),
		       add_entry, &table);
	return true;
}

static bool add_names(const struct elf_file *file, int root, const char *path,
		      struct symtab *symbols)
{
	if (add_table(file, file, ".symtab", symbols))
		return true;

	AUTO(elf_file) struct elf_file *debug = path ? debug_file_find(file, root, path) : NULL;
	if (add_table(file, debug, ".symtab", symbols))
		return true;

	// MiniDebugInfo has only the functions that are not exported.
	AUTO(elf_file) struct elf_file *mini = debug_file_unpack(file);
	add_table(file, file, ".dynsym", symbols);
	return add_table(file, mini, ".symtab", symbols);
}

bool elf_symbols_load(const struct elf_file *file, int root, const char *path,
		      struct symtab *symbols)
{
	bool complete = add_names(file, root, path, symbols);

	elf_add_plt_entries(file, symbols);
	elf_add_unwind_bounds(file, symbols);
	symtab_finish(symbols);
	return complete;
}
