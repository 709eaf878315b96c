// The text of source lines. A program can name any path as its source, so a file is read with
// the rights of whoever ran or owns the program.
#include "listing.h"

#include "base/map.h"
#include "base/text.h"
#include "foreign.h"

#include <errno.h>

enum { MAX_SOURCE_BYTES = 16 << 20, MAX_SOURCE_FILES = 64, MAX_SHOWN_BYTES = 400 };

struct source_file {
	char *path; // borrowed; its key
	char *text;
	ARRAY(char *) lines;
};

struct reader {
	int root;
	uid_t uid;
	gid_t gid;
	time_t built;
	struct map *files;
	struct error *err;
	bool failed;
};

static void free_source_file(void *item)
{
	struct source_file *file = item;

	free(file->text);
	free(file->lines.items);
	free(file);
}

// Only the first problem is told: that of the function's own file.
static char *refuse(struct reader *reader, int errnum, const char *format, const char *path)
{
	if (!reader->failed)
		fail(reader->err, errnum, format, path);
	reader->failed = true;
	return NULL;
}

static char *read_text(struct reader *reader, const char *path)
{
	AUTO_CLOSE int fd = foreign_open_as(reader->root, path, reader->uid, reader->gid);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return refuse(reader, errno, "cannot read %s", path);
	if (status.st_size > MAX_SOURCE_BYTES)
		return refuse(reader, 0, "%s is too large to show", path);
	if (status.st_mtime > reader->built)
		refuse(reader, 0, "%s is newer than the program, so its lines may have moved",
		       path);

	AUTO_FREE char *text = xcalloc(status.st_size + 1, 1);
	if (status.st_size > 0 && !read_exactly(fd, text, status.st_size, 0))
		return refuse(reader, 0, "cannot read all of %s", path);
	return TAKE(text);
}

static const struct source_file *use_file(struct reader *reader, char *path)
{
	struct source_file *file = map_find(reader->files, &path);

	if (file)
		return file;
	if (map_count(reader->files) >= MAX_SOURCE_FILES)
		map_clear(reader->files);
	file = NEW(struct source_file);
	*file = (struct source_file){
		path, *path == '/' ? read_text(reader, path)
				   : refuse(reader, 0, "the place of %s is not known", path)
	};
	for (char *rest = file->text; rest;)
		*ARRAY_ADD(&file->lines) = strsep(&rest, "\n");
	map_add(reader->files, file);
	return file;
}

static char *clean_line(const char *text)
{
	AUTO_FREE char *copy = xstrndup(text, MAX_SHOWN_BYTES);

	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return text_clean(text_trim(copy));
}

bool listing_add_source(struct listing *listing, const struct elf_file *file, int root,
			const struct origin *origin, struct error *err)
{
	AUTO(map) struct map *files = map_create(MAP_STRING, free_source_file);
	struct stat program;

	if (fstat(file->fd, &program) < 0)
		return fail(err, errno, "cannot read %s", origin->path);

	struct reader reader = {
		root,
		origin->uid ? origin->uid : program.st_uid,
		origin->uid ? origin->gid : program.st_gid,
		program.st_mtime,
		files,
		err,
	};
	FOR_EACH (line, &listing->lines) {
		const struct source_file *source =
			line->file ? use_file(&reader, line->file) : NULL;

		if (source && line->line <= source->lines.count)
			line->source = clean_line(source->lines.items[line->line - 1]);
	}
	return !reader.failed;
}
