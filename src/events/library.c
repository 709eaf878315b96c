// Finds set and CPU files: the user's own first, then those built in.
#include "definitions.h"

#include "base/catalog.h"

#include <fnmatch.h>

enum { MAX_LIKE_DEPTH = 8 };

static struct catalog list_sets(void)
{
	return catalog_list("sets", "sets/");
}

struct definitions *library_shared(struct error *err)
{
	AUTO_CATALOG struct catalog files = catalog_list(NULL, "sets/common/");
	AUTO(definitions) struct definitions *chain = NULL;

	FOR_EACH (file, &files) {
		struct definitions *next =
			definitions_read(ROLE_SHARED, file->path, file->text, err);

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

static bool stack_cpu_file(struct definitions **chain, const struct catalog *files,
			   const struct catalog_file *file, unsigned depth, struct error *err)
{
	AUTO(definitions)
	struct definitions *top = definitions_read(ROLE_CPU, file->path, file->text, err);

	if (!top)
		return false;

	const struct setting *like = &top->header.settings[KEY_LIKE];
	if (like->text) {
		const struct catalog_file *base = catalog_find(files, like->text);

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

	char **name = &top->header.settings[KEY_NAME].text;
	if (!*name || !**name)
		string_set(name, file->name);
	top->base = *chain;
	*chain = TAKE(top);
	return true;
}

bool library_add_cpu(struct definitions **definitions, const char *cpu_id, struct error *err)
{
	AUTO_CATALOG struct catalog files = catalog_list("cpus", "sets/cpus/");

	FOR_EACH (file, &files) {
		AUTO(definitions)
		struct definitions *head = definitions_peek(ROLE_CPU, file->path, file->text, err);

		if (!head)
			return false;
		if (matches_cpu(head->header.settings[KEY_MATCH].text, cpu_id))
			return stack_cpu_file(definitions, &files, file, 0, err);
	}
	return true;
}

void library_list_sets(struct offers *out)
{
	AUTO_CATALOG struct catalog files = list_sets();

	FOR_EACH (file, &files)
		offers_add(out, file->name, "", file->text ? "built in" : file->path, NULL);
}

struct definitions *library_set(const char *set, char **name, struct error *err)
{
	if (catalog_is_path(set)) {
		*name = catalog_name_of(set);
		return definitions_read(ROLE_SET, set, NULL, err);
	}

	AUTO_CATALOG struct catalog files = list_sets();
	AUTO_OFFERS struct offers known = { 0 };
	const struct catalog_file *file = catalog_find(&files, set);

	if (file) {
		*name = xstrdup(file->name);
		return definitions_read(ROLE_SET, file->path, file->text, err);
	}
	library_list_sets(&known);
	fail_usage(err, "unknown set '%.64s'", set);
	suggest_nearest(err, set, &known, "see --list-sets, or name a file as ./FILE");
	return NULL;
}
