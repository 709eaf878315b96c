// The file and line of each instruction, from DWARF.
#include "listing.h"

#include "debug_file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

// libdw holds the debug sections in memory while it works.
#define MAX_DEBUG_FILE_BYTES (2ULL << 30)

static void end_dwarf(Dwarf **dwarf)
{
	dwarf_end(*dwarf);
}
#define AUTO_DWARF __attribute__((cleanup(end_dwarf)))

// libdw before 0.189 reads on past a table of strings that lacks its last NUL.
static bool strings_are_ended(Elf *elf)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names) != 0)
		return false;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(elf, names, header.sh_name)
					   : NULL;

		if (!name || !(strstr(name, "debug_line_str") ||
			       (strstr(name, "debug_str") && !strstr(name, "_offsets"))))
			continue;

		const Elf_Data *data = elf_getdata(section, NULL);
		if (data && data->d_buf && data->d_size > 0 &&
		    ((const char *)data->d_buf)[data->d_size - 1])
			return false;
	}
	return true;
}

// The sections are looked at once libdw has decompressed them.
static Dwarf *begin_dwarf(const struct elf_file *file)
{
	AUTO_DWARF Dwarf *dwarf = file && file->size <= MAX_DEBUG_FILE_BYTES
					  ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL)
					  : NULL;

	return dwarf && strings_are_ended(file->elf) ? TAKE(dwarf) : NULL;
}

// Units are searched one by one, as clang writes no index of their addresses.
static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *out)
{
	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(dwarf, unit, &unit, NULL, NULL, out, NULL) == 0;)
		if (dwarf_haspc(out, address) > 0)
			return true;
	return false;
}

static bool add_unit_lines(struct listing *listing, Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	bool any = false;

	FOR_EACH (line, &listing->lines) {
		Dwarf_Line *row = dwarf_getsrc_die(unit, address + line->offset -
								 listing->lines.items->offset);
		const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
		int number;

		if (!file || dwarf_lineno(row, &number) != 0 || number <= 0)
			continue;
		line->file = *file == '/' || !directory || *directory != '/'
				     ? xstrdup(file)
				     : concat(directory, "/", file, NULL);
		line->line = number;
		any = true;
	}
	return any;
}

// dwz moves shared data to a further file. It is opened here, with care, or else libdw would open
// whatever path the first file names.
static bool add_dwarf_lines(struct listing *listing, const struct elf_file *file, int root,
			    uint64_t address)
{
	AUTO_DWARF Dwarf *dwarf = begin_dwarf(file);
	const char *shared_path = NULL;
	const void *id = NULL;
	ssize_t id_size = dwarf ? dwelf_dwarf_gnu_debugaltlink(dwarf, &shared_path, &id) : 0;
	AUTO(elf_file)
	struct elf_file *shared_file =
		id_size > 0 ? debug_file_by_id(id, id_size, root, shared_path) : NULL;
	AUTO_DWARF Dwarf *shared = begin_dwarf(shared_file);
	Dwarf_Die unit;

	if (!dwarf || (id_size > 0 && !shared))
		return false;
	if (shared)
		dwarf_setalt(dwarf, shared);
	return find_unit(dwarf, address, &unit) && add_unit_lines(listing, &unit, address);
}

bool listing_add_lines(struct listing *listing, const struct elf_file *file, int root,
		       const char *path, uint64_t address, struct error *err)
{
	if (add_dwarf_lines(listing, file, root, address))
		return true;

	AUTO(elf_file) struct elf_file *debug = debug_file_find(file, root, path);
	if (add_dwarf_lines(listing, debug, root, address))
		return true;
	fail(err, 0, "%s has no line numbers for this function", lbasename(path));
	return error_suggest(err, "build it with -g, or install its debug symbols");
}
