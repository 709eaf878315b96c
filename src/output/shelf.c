#include "output/shelf.h"

static unsigned *references_of(const struct shelved *item)
{
	_Static_assert(offsetof(struct schema, references) == 0 &&
			       offsetof(struct process, references) == 0 &&
			       offsetof(struct module, references) == 0,
		       "each starts with its count of references");
	return item->object;
}

static void release(void *pointer)
{
	struct shelved *item = pointer;

	if (item->type == LINE_SCHEMA)
		schema_release(item->object);
	else if (item->type == LINE_PROCESS)
		process_release(item->object);
	else
		module_release(item->object);
	free(item);
}

struct map *shelf_create(void)
{
	return map_create(MAP_WORD, release);
}

struct shelved *shelf_add(struct map *shelf, uint64_t key, enum line_type type, const void *object)
{
	struct shelved *item = NEW(struct shelved);

	*item = (struct shelved){ .key = key, .type = type, .object = (void *)object };
	++*references_of(item);
	map_add(shelf, item);
	return item;
}

static bool keep_if_shared(void *pointer, void *bytes)
{
	const struct shelved *item = pointer;
	bool shared = *references_of(item) > 1;

	*(size_t *)bytes += shared ? item->bytes : 0;
	return shared;
}

size_t shelf_sweep(struct map *shelf)
{
	size_t bytes, before;

	// Dropping a process may leave its parent unshared.
	do {
		before = map_count(shelf);
		bytes = 0;
		map_retain(shelf, keep_if_shared, &bytes);
	} while (map_count(shelf) < before);
	return bytes;
}
