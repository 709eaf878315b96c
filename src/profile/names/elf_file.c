#include "elf_file.h"

#include "foreign.h"

enum {
	MAX_SEGMENTS = 256,
	MAX_NOTE_BYTES = 16 << 20,
	MAX_TABLE_BYTES = 1 << 30,
	ITEMS_A_READ = 2048
};

// libelf allocates for each section as it opens a file, and a sparse file can claim millions.
static bool has_sane_header(int fd)
{
	union {
		Elf32_Ehdr narrow;
		Elf64_Ehdr wide;
	} header;
	int our_order = BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;

	if (!read_exactly(fd, &header, sizeof header, 0) ||
	    memcmp(header.wide.e_ident, ELFMAG, SELFMAG) != 0 ||
	    header.wide.e_ident[EI_DATA] != our_order)
		return false;
	if (header.wide.e_ident[EI_CLASS] == ELFCLASS32)
		return (header.narrow.e_shnum || !header.narrow.e_shoff) &&
		       header.narrow.e_phnum <= MAX_SEGMENTS;
	return (header.wide.e_shnum || !header.wide.e_shoff) && header.wide.e_phnum <= MAX_SEGMENTS;
}

// libelf reads section names and notes whole.
static bool has_sane_sections(const struct elf_file *file)
{
	GElf_Shdr section;

	for (size_t i = 1; gelf_getshdr(elf_getscn(file->elf, i), &section); i++)
		if ((i == file->header.e_shstrndx || section.sh_type == SHT_NOTE) &&
		    (section.sh_size > MAX_NOTE_BYTES || section.sh_flags & SHF_COMPRESSED))
			return false;
	return true;
}

struct elf_file *elf_file_open(int fd)
{
	AUTO(elf_file) struct elf_file *file = NEW(struct elf_file);
	struct stat status;
	GElf_Phdr segment;

	file->fd = fd;
	if (fd < 0 || fstat(fd, &status) < 0 || !has_sane_header(fd))
		return NULL;
	file->size = status.st_size;
	elf_version(EV_CURRENT);
	file->elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(file->elf, &file->header) || !has_sane_sections(file))
		return NULL;
	for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_NOTE && segment.p_filesz > MAX_NOTE_BYTES)
			return NULL;
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			*ARRAY_ADD(&file->code) = segment;
	}
	return TAKE(file);
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	cleanup_close(&file->fd);
	free(file->code.items);
	free(file);
}

bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset)
{
	FOR_EACH (segment, &file->code) {
		*offset = address - segment->p_vaddr + segment->p_offset;
		if (address - segment->p_vaddr < segment->p_filesz)
			return true;
	}
	return false;
}

bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
	FOR_EACH (segment, &file->code) {
		*address = offset - segment->p_offset + segment->p_vaddr;
		if (offset - segment->p_offset < segment->p_filesz)
			return true;
	}
	return false;
}

bool elf_file_section_at(const struct elf_file *file, size_t index, GElf_Shdr *out)
{
	return gelf_getshdr(elf_getscn(file->elf, index), out) && out->sh_type != SHT_NOBITS &&
	       out->sh_offset <= file->size && out->sh_size <= file->size - out->sh_offset &&
	       out->sh_size <= MAX_TABLE_BYTES;
}

bool elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *out)
{
	for (size_t i = 1; i < file->header.e_shnum; i++) {
		const char *found =
			elf_file_section_at(file, i, out)
				? elf_strptr(file->elf, file->header.e_shstrndx, out->sh_name)
				: NULL;

		if (found && strcmp(found, name) == 0)
			return true;
	}
	return false;
}

void *elf_file_read(const struct elf_file *file, const GElf_Shdr *section, size_t limit)
{
	AUTO_FREE void *bytes = section->sh_size <= limit ? xmalloc(section->sh_size) : NULL;

	if (!bytes || !read_exactly(file->fd, bytes, section->sh_size, section->sh_offset))
		return NULL;
	return TAKE(bytes);
}

void elf_file_visit(const struct elf_file *file, const GElf_Shdr *section, size_t item_size,
		    bool (*visit)(const void *item, void *context), void *context)
{
	AUTO_FREE char *items = xmalloc(ITEMS_A_READ * item_size);
	size_t total = section->sh_size / item_size;

	for (size_t done = 0; done < total; done += ITEMS_A_READ) {
		size_t count = MIN(total - done, ITEMS_A_READ);

		if (!read_exactly(file->fd, items, count * item_size,
				  section->sh_offset + done * item_size))
			return;
		for (size_t i = 0; i < count; i++)
			if (!visit(items + i * item_size, context))
				return;
	}
}
