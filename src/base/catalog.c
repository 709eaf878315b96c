#include "base/catalog.h"

#include "base/files.h"

#include <dirent.h>

// The length of a file's name without ".ini"; 0 if it does not end so.
static size_t stem_length(const char *file)
{
	size_t length = strlen(file);

	return length > 4 && strcasecmp(file + length - 4, ".ini") == 0 ? length - 4 : 0;
}

bool catalog_is_path(const char *name)
{
	return strchr(name, '/') || stem_length(name);
}

char *catalog_name_of(const char *path)
{
	const char *file = lbasename(path);

	return xstrndup(file, stem_length(file) ?: strlen(file));
}

const struct catalog_file *catalog_find(const struct catalog *catalog, const char *name)
{
	FOR_EACH (file, catalog)
		if (strcasecmp(file->name, name) == 0)
			return file;
	return NULL;
}

static void add_file(struct catalog *catalog, const char *file, const char *path, const char *text)
{
	AUTO_FREE char *name = xstrndup(file, stem_length(file));

	if (*name && *name != '.' && !strchr(name, '/') && !catalog_find(catalog, name))
		*ARRAY_ADD(catalog) = (struct catalog_file){ TAKE(name), xstrdup(path), text };
}

struct catalog catalog_list(const char *user_folder, const char *built_in_folder)
{
	AUTO_FREE char *folder = user_folder ? config_path(user_folder) : NULL;
	AUTO_FREE struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
	size_t prefix = strlen(built_in_folder);
	struct catalog catalog = { 0 };

	for (int i = 0; i < count; i++) {
		AUTO_FREE char *path = xasprintf("%s/%s", folder, entries[i]->d_name);

		add_file(&catalog, entries[i]->d_name, path, NULL);
		free(entries[i]);
	}
	for (const struct embedded *file = embedded_files; file->path; file++)
		if (strncmp(file->path, built_in_folder, prefix) == 0)
			add_file(&catalog, file->path + prefix, file->path, file->data);
	return catalog;
}

void catalog_clear(struct catalog *catalog)
{
	FOR_EACH (file, catalog) {
		free(file->name);
		free(file->path);
	}
	free(catalog->items);
	*catalog = (struct catalog){ 0 };
}
