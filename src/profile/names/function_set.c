#include "function_set.h"

#include "base/text.h"

enum { MAX_FUNCTIONS = 1 << 16 };
#define STANDIN_VERSION UINT64_MAX

struct kept {
	uint64_t start, version; // its key
	struct function function;
};

static void free_kept(void *item)
{
	struct kept *kept = item;

	free((char *)kept->function.name);
	free((char *)kept->function.full_name);
	free(kept);
}

struct map *function_set_create(void)
{
	return map_create(MAP_PAIR, free_kept);
}

const struct function *function_set_find(const struct map *functions, uint64_t start,
					 uint64_t version)
{
	const struct kept *kept = map_find(functions, (uint64_t[]){ start, version });

	return kept ? &kept->function : NULL;
}

static const struct function *keep(struct map *functions, const struct function *function,
				   uint64_t version)
{
	struct kept *kept = NEW(struct kept);

	*kept = (struct kept){ function->start, version, *function };
	kept->function.name = text_clean(function->name);
	kept->function.full_name = text_clean(function->full_name);
	map_add(functions, kept);
	return &kept->function;
}

const struct function *function_set_add(struct map *functions, const struct function *function,
					uint64_t version)
{
	if (map_count(functions) >= MAX_FUNCTIONS)
		return function_set_standin(functions, function->module);
	return keep(functions, function, version);
}

const struct function *function_set_standin(struct map *functions, struct module *module)
{
	const struct function *known = function_set_find(functions, 0, STANDIN_VERSION);

	if (known)
		return known;

	AUTO_FREE char *name = xasprintf(*module->name == '[' ? "%s" : "[%s]", module->name);
	return keep(functions,
		    &(struct function){ module, .name = name, .full_name = name, .standin = true },
		    STANDIN_VERSION);
}

void module_set_note(struct module *module, const struct error *err)
{
	char line[ERROR_LINE_SIZE];

	string_set(&module->note, err && *err->cause ? error_line(err, line) : NULL);
}
