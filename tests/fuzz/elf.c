// A damaged ELF file, through the symbol loader and the listing.
#include "../../src/profile/names/elf_symbols.h"
#include "../../src/profile/names/foreign.h"
#include "../../src/profile/names/listing.h"
#include "base/map.h"
#include "profile/demangle.h"
#include "support/fuzz.h"

#include <dlfcn.h>
#include <fcntl.h>

// Loading capstone anew for each listing would take most of the time.
__attribute__((constructor)) static void keep_capstone(void)
{
	dlopen("libcapstone.so", RTLD_LAZY);
}

static void list(const struct elf_file *file, int root, const struct symbol *symbol)
{
	struct function function = { .start = symbol->start, .size = symbol->size };
	struct listing *listing =
		listing_build(file, root, &(struct origin){ .path = "/specimen" }, &function);

	REQUIRE(listing->lines.count > 0 || listing->note || function.size < 4);
	FOR_EACH (line, &listing->lines)
		REQUIRE(line->offset - function.start + line->size <= function.size);
	listing_destroy(listing);
}

void fuzz(char *text, size_t size)
{
	AUTO(elf_file) struct elf_file *file = elf_file_open(memory_file(text, size));
	AUTO_CLOSE int root = open(fuzz_home(), O_PATH | O_CLOEXEC);
	struct symtab symbols = { 0 };

	if (!file)
		return;
	if (!elf_symbols_load(file, root, "/specimen", &symbols))
		elf_name_jump_targets(file, &symbols);
	symtab_pack(&symbols);
	FOR_EACH (symbol, &symbols.all) {
		AUTO_FREE char *name = symtab_copy_name(&symbols, symbol);
		const struct symbol *found = symtab_find(&symbols, symbol->start);

		REQUIRE(!found || symbol_covers(found, symbol->start));
		free(name ? demangle_short(name) : NULL);
	}
	if (symbols.all.count > 0)
		list(file, root, &symbols.all.items[hash_bytes(text, size, 0) % symbols.all.count]);
	symtab_clear(&symbols);
}
