#include "model/module.h"

#include "base/map.h"
#include "base/text.h"

void module_init(struct module *module, const struct module_ops *ops, const char *name,
		 const char *path, bool kernel)
{
	*module = (struct module){ .references = 1,
				   .ops = ops,
				   .name = text_clean(name),
				   .path = text_clean(path),
				   .kernel = kernel };
}

struct module *module_share(const struct module *module)
{
	struct module *shared = (struct module *)module;

	shared->references++;
	return shared;
}

void module_release(struct module *module)
{
	if (!module || --module->references > 0)
		return;

	char *strings[] = { module->name, module->path, module->note };
	module->ops->destroy(module);
	for (size_t i = 0; i < COUNT_OF(strings); i++)
		free(strings[i]);
}

struct named_function {
	uint64_t key; // a hash of its names and start
	uint64_t offset;
	struct function function;
};

struct named_module {
	struct module module;
	struct map *by_key;
	ARRAY(struct named_function *) by_offset;
};

static const struct function *find_named(struct module *module, uint64_t offset, bool wait)
{
	struct named_module *named = (struct named_module *)module;

	(void)wait;
	if (offset >= named->by_offset.count)
		offset = named_module_offset(module, "[unknown]", "[unknown]", 0);
	return &named->by_offset.items[offset]->function;
}

static void free_named_function(void *item)
{
	struct named_function *named = item;

	free((char *)named->function.name);
	free((char *)named->function.full_name);
	free(named);
}

static void destroy_named(struct module *module)
{
	struct named_module *named = (struct named_module *)module;

	map_destroy(named->by_key);
	free(named->by_offset.items);
	free(named);
}

struct module *named_module_create(const char *name, const char *path, bool kernel)
{
	static const struct module_ops ops = { .find = find_named, .destroy = destroy_named };
	struct named_module *named = NEW(struct named_module);

	module_init(&named->module, &ops, name, path, kernel);
	named->by_key = map_create(MAP_WORD, free_named_function);
	return &named->module;
}

uint64_t named_module_offset(struct module *module, const char *name, const char *full_name,
			     uint64_t start)
{
	struct named_module *named = (struct named_module *)module;

	full_name = full_name ? full_name : name;
	uint64_t key = hash_string(name, hash_string(full_name, start));
	struct named_function *function = map_find(named->by_key, &key);
	if (function)
		return function->offset;

	function = NEW(struct named_function);
	*function = (struct named_function){
		key,
		named->by_offset.count,
		{ module, start, .name = text_clean(name), .full_name = text_clean(full_name) },
	};
	map_add(named->by_key, function);
	*ARRAY_ADD(&named->by_offset) = function;
	return function->offset;
}
