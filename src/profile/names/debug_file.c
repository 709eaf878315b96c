#include "debug_file.h"

#include "foreign.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>

enum { MAX_ID_BYTES = 64, MAX_UNPACKED_BYTES = 128 << 20, CHUNK_BYTES = 1 << 16 };
#define MAX_CHECKSUMMED_BYTES (4ULL << 30)

// What a debug file must match: the build id where there is one, and else the checksum.
struct claim {
	const void *id;
	ssize_t id_size;
	uint32_t checksum;
};

static bool has_checksum(const struct elf_file *file, uint32_t expected)
{
	AUTO_FREE uint8_t *chunk = xmalloc(CHUNK_BYTES);
	uint32_t checksum = 0;

	if (file->size > MAX_CHECKSUMMED_BYTES)
		return false;
	for (uint64_t at = 0; at < file->size; at += CHUNK_BYTES) {
		size_t size = MIN(file->size - at, CHUNK_BYTES);

		if (!read_exactly(file->fd, chunk, size, at))
			return false;
		checksum = lzma_crc32(chunk, size, checksum);
	}
	return checksum == expected;
}

static bool meets(const struct elf_file *file, const struct claim *claim)
{
	const void *id;

	if (claim->id_size <= 0)
		return has_checksum(file, claim->checksum);
	return dwelf_elf_gnu_build_id(file->elf, &id) == claim->id_size &&
	       memcmp(id, claim->id, claim->id_size) == 0;
}

// A link may bear the name of the stripped file itself, which has the same build id.
static bool has_debug_data(const struct elf_file *file)
{
	GElf_Shdr section;

	return elf_file_section(file, ".symtab", &section) ||
	       elf_file_section(file, ".debug_info", &section) ||
	       elf_file_section(file, ".debug_str", &section);
}

static struct elf_file *try_path(const struct claim *claim, int root, const char *path)
{
	AUTO_CLOSE int own_root = foreign_root(0);
	const int roots[] = { root, own_root };

	for (size_t i = 0; i < COUNT_OF(roots); i++) {
		AUTO(elf_file)
		struct elf_file *file = elf_file_open(foreign_open(roots[i], path, 0));

		if (file && has_debug_data(file) && meets(file, claim))
			return TAKE(file);
	}
	return NULL;
}

struct elf_file *debug_file_by_id(const void *id, size_t size, int root, const char *path)
{
	struct claim claim = { id, (ssize_t)size };
	char digits[2 * MAX_ID_BYTES + 1];

	if (size < 2 || size > MAX_ID_BYTES)
		return NULL;
	for (size_t i = 0; i < size; i++)
		snprintf(digits + 2 * i, 3, "%02x", ((const uint8_t *)id)[i]);

	AUTO_FREE char *usual =
		xasprintf("/usr/lib/debug/.build-id/%.2s/%s.debug", digits, digits + 2);
	struct elf_file *found = try_path(&claim, root, usual);
	return found || !path ? found : try_path(&claim, root, path);
}

struct elf_file *debug_file_find(const struct elf_file *file, int root, const char *path)
{
	static const char *const places[] = { "%.*s%s", "%.*s.debug/%s", "/usr/lib/debug%.*s%s" };
	struct claim claim = { 0 };
	GElf_Shdr section;

	claim.id_size = dwelf_elf_gnu_build_id(file->elf, &claim.id);

	struct elf_file *found = debug_file_by_id(claim.id, MAX(claim.id_size, 0), root, NULL);
	const char *link =
		elf_file_section(file, ".gnu_debuglink", &section) && section.sh_size <= PATH_MAX
			? dwelf_elf_gnu_debuglink(file->elf, &claim.checksum)
			: NULL;
	for (size_t i = 0; link && !found && i < COUNT_OF(places); i++) {
		AUTO_FREE char *place =
			xasprintf(places[i], (int)(lbasename(path) - path), path, link);

		found = try_path(&claim, root, place);
	}
	return found;
}

struct elf_file *debug_file_unpack(const struct elf_file *file)
{
	GElf_Shdr section;
	AUTO_FREE uint8_t *packed = elf_file_section(file, ".gnu_debugdata", &section)
					    ? elf_file_read(file, &section, MAX_UNPACKED_BYTES)
					    : NULL;
	// Only the pages that are written to take memory.
	AUTO_FREE uint8_t *unpacked = packed ? malloc(MAX_UNPACKED_BYTES) : NULL;
	uint64_t memory_limit = MAX_UNPACKED_BYTES;
	size_t used = 0, size = 0;

	if (!unpacked ||
	    lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed, &used, section.sh_size,
				      unpacked, &size, MAX_UNPACKED_BYTES) != LZMA_OK)
		return NULL;
	return elf_file_open(memory_file(unpacked, size));
}
