// Finds set and CPU files: the user's own first, then those built in.
#include "definitions.h"

#include "base/files.h"

#include <dirent.h>
#include <fnmatch.h>

enum { MAX_LIKE_DEPTH = 8 };

static const char built_in[] = "built in";

struct shelf {
	enum file_role role;
	const char *user_folder, *embedded_folder;
};
static const struct shelf set_shelf = { ROLE_SET, "sets", "sets/" };
static const struct shelf cpu_shelf = { ROLE_CPU, "cpus", "sets/cpus/" };
static const struct shelf shared_shelf = { ROLE_SHARED, NULL, "sets/common/" };

// The length of a file's name without ".ini"; 0 if it does not end so.
static size_t stem_length(const char *file)
{
	size_t length = strlen(file);

	return length > 4 && strcasecmp(file + length - 4, ".ini") == 0 ? length - 4 : 0;
}

static const struct offer *find_file(const struct offers *files, const char *name)
{
	FOR_EACH (file, files)
		if (strcasecmp(file->name, name) == 0)
			return file;
	return NULL;
}

// The origin is kept byte for byte, since it is opened later.
static void add_file(struct offers *files, const char *file, const char *origin)
{
	AUTO_FREE char *name = xstrndup(file, stem_length(file));

	if (!*name || *name == '.' || strchr(name, '/') || find_file(files, name))
		return;
	offers_add(files, name, "", "", NULL);
	string_set(&files->items[files->count - 1].origin, origin);
}

static void list_files(const struct shelf *shelf, struct offers *files)
{
	AUTO_FREE char *folder = shelf->user_folder ? config_path(shelf->user_folder) : NULL;
	AUTO_FREE struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
	size_t prefix = strlen(shelf->embedded_folder);

	for (int i = 0; i < count; i++) {
		AUTO_FREE char *path = xasprintf("%s/%s", folder, entries[i]->d_name);

		add_file(files, entries[i]->d_name, path);
		free(entries[i]);
	}
	for (const struct embedded *file = embedded_files; file->path; file++)
		if (strncmp(file->path, shelf->embedded_folder, prefix) == 0)
			add_file(files, file->path + prefix, built_in);
}

static struct definitions *read_file(const struct shelf *shelf, const struct offer *file,
				     __typeof__(definitions_read) reader, struct error *err)
{
	if (strcmp(file->origin, built_in) != 0)
		return reader(shelf->role, file->origin, NULL, err);

	AUTO_FREE char *path = xasprintf("%s%s.ini", shelf->embedded_folder, file->name);
	return reader(shelf->role, path, embedded_find(path)->data, err);
}

struct definitions *library_shared(struct error *err)
{
	AUTO_OFFERS struct offers files = { 0 };
	AUTO(definitions) struct definitions *chain = NULL;

	list_files(&shared_shelf, &files);
	FOR_EACH (file, &files) {
		struct definitions *next = read_file(&shared_shelf, file, definitions_read, err);

		if (!next)
			return NULL;
		next->base = chain;
		chain = next;
	}
	return TAKE(chain);
}

// A pattern may leave out the last part of the id, the stepping or revision.
static bool matches_cpu(const char *patterns, const char *cpu_id)
{
	AUTO_FREE char *copy = xstrdup(patterns ?: "");
	const char *dash = strrchr(cpu_id, '-');
	AUTO_FREE char *model = xstrndup(cpu_id, dash ? (size_t)(dash - cpu_id) : 0);

	for (char *rest = copy; rest;) {
		const char *pattern = strsep(&rest, ", \t");

		if (*pattern && (fnmatch(pattern, cpu_id, FNM_CASEFOLD) == 0 ||
				 fnmatch(pattern, model, FNM_CASEFOLD) == 0))
			return true;
	}
	return false;
}

static bool stack_cpu_file(struct definitions **chain, const struct offers *files,
			   const struct offer *file, unsigned depth, struct error *err)
{
	AUTO(definitions)
	struct definitions *top = read_file(&cpu_shelf, file, definitions_read, err);

	if (!top)
		return false;

	const struct setting *like = &top->header.settings[KEY_LIKE];
	if (like->text) {
		const struct offer *base = find_file(files, like->text);

		if (!base || depth == MAX_LIKE_DEPTH) {
			if (base)
				fail_usage(
					err,
					"'like = %.64s' leads in a circle, or through more than %d files",
					like->text, MAX_LIKE_DEPTH);
			else
				fail_usage(err, "there is no CPU file '%.64s'", like->text);
			return error_at(err, like->origin, like->line);
		}
		if (!stack_cpu_file(chain, files, base, depth + 1, err))
			return false;
	}
	if (!top->header.settings[KEY_NAME].text)
		top->header.settings[KEY_NAME].text = xstrdup(file->name);
	top->base = *chain;
	*chain = TAKE(top);
	return true;
}

bool library_add_cpu(struct definitions **definitions, const char *cpu_id, struct error *err)
{
	AUTO_OFFERS struct offers files = { 0 };

	list_files(&cpu_shelf, &files);
	FOR_EACH (file, &files) {
		AUTO(definitions)
		struct definitions *head = read_file(&cpu_shelf, file, definitions_peek, err);

		if (!head)
			return false;
		if (matches_cpu(head->header.settings[KEY_MATCH].text, cpu_id))
			return stack_cpu_file(definitions, &files, file, 0, err);
	}
	return true;
}

void library_list_sets(struct offers *out)
{
	list_files(&set_shelf, out);
}

struct definitions *library_set(const char *set, char **name, struct error *err)
{
	AUTO_OFFERS struct offers files = { 0 };

	if (strchr(set, '/') || stem_length(set)) {
		const char *file = lbasename(set);

		*name = xstrndup(file, stem_length(file) ?: strlen(file));
		return definitions_read(ROLE_SET, set, NULL, err);
	}
	list_files(&set_shelf, &files);

	const struct offer *file = find_file(&files, set);
	if (file) {
		*name = xstrdup(file->name);
		return read_file(&set_shelf, file, definitions_read, err);
	}
	fail_usage(err, "unknown set '%.64s'", set);
	suggest_nearest(err, set, &files, "see --list-sets, or name a file as ./FILE");
	return NULL;
}
