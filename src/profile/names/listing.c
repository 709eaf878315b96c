#include "listing.h"

#include "base/text.h"

struct listing *listing_create(const char *note)
{
	struct listing *listing = NEW(struct listing);

	string_set(&listing->note, note);
	return listing;
}

void listing_destroy(struct listing *listing)
{
	if (!listing)
		return;
	FOR_EACH (line, &listing->lines) {
		free(line->text);
		free(line->file);
		free(line->source);
	}
	free(listing->lines.items);
	free(listing->note);
	free(listing);
}

static bool fill(struct listing *listing, const struct elf_file *file, int root,
		 const struct origin *origin, const struct function *function, struct error *err)
{
	uint64_t address;

	if (!function->size || !elf_file_address(file, function->start, &address))
		return fail(err, 0, "the bounds of this code are not known");
	return listing_disassemble(listing, file, function, address, err) &&
	       listing_add_lines(listing, file, root, origin->path, address, err) &&
	       listing_add_source(listing, file, root, origin, err);
}

struct listing *listing_build(const struct elf_file *file, int root, const struct origin *origin,
			      const struct function *function)
{
	struct listing *listing = listing_create(NULL);
	char note[ERROR_LINE_SIZE];
	struct error err;

	if (!fill(listing, file, root, origin, function, &err))
		string_set(&listing->note, error_line(&err, note));
	FOR_EACH (line, &listing->lines) {
		AUTO_FREE char *raw = line->file;

		line->file = raw ? text_clean(raw) : NULL;
	}
	return listing;
}
