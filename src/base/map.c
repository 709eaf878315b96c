#include "base/map.h"

#include <libiberty/hashtab.h>

// A struct map is the htab itself; the name only keeps libiberty's macros out of other files.
#define TABLE(map) ((htab_t)(map))

static inline hashval_t hash_words(const uint64_t *words, int count)
{
	uint64_t hash = 0;

	for (int i = 0; i < count; i++)
		hash = (hash ^ (hash >> 29) ^ words[i]) * 0x9e3779b97f4a7c15ULL;
	return hash >> 32;
}

#define WORD_KEY(count)                                                                            \
	static hashval_t hash_##count(const void *key)                                             \
	{                                                                                          \
		return hash_words(key, count);                                                     \
	}                                                                                          \
	static int equal_##count(const void *a, const void *b)                                     \
	{                                                                                          \
		return memcmp(a, b, count * sizeof(uint64_t)) == 0;                                \
	}
WORD_KEY(1)
WORD_KEY(2)
WORD_KEY(3)

static hashval_t hash_text(const void *key)
{
	return htab_hash_string(*(char *const *)key);
}

static int equal_string(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b) == 0;
}

static const struct {
	htab_hash hash;
	htab_eq equal;
} keys[] = {
	[MAP_WORD] = { hash_1, equal_1 },
	[MAP_PAIR] = { hash_2, equal_2 },
	[MAP_TRIPLE] = { hash_3, equal_3 },
	[MAP_STRING] = { hash_text, equal_string },
};

struct map *map_create(enum map_key key, void (*free_item)(void *))
{
	return (struct map *)htab_create(16, keys[key].hash, keys[key].equal, free_item);
}

void map_destroy(struct map *map)
{
	if (map)
		htab_delete(TABLE(map));
}

void *map_find(const struct map *map, const void *key)
{
	return htab_find(TABLE(map), key);
}

void map_remove(struct map *map, const void *key)
{
	htab_remove_elt(TABLE(map), key);
}

void map_add(struct map *map, void *item)
{
	void **slot = htab_find_slot(TABLE(map), item, INSERT);
	void *old = *slot;

	*slot = item;
	if (old && old != item && TABLE(map)->del_f)
		TABLE(map)->del_f(old);
}

size_t map_count(const struct map *map)
{
	return htab_elements(TABLE(map));
}

void map_clear(struct map *map)
{
	htab_empty(TABLE(map));
}

struct visit {
	htab_t table;
	bool (*keep)(void *item, void *context);
	void *context;
};

static int visit_slot(void **slot, void *context)
{
	const struct visit *visit = context;

	if (!visit->keep(*slot, visit->context))
		htab_clear_slot(visit->table, slot);
	return true;
}

void map_retain(struct map *map, bool (*keep)(void *item, void *context), void *context)
{
	htab_traverse(TABLE(map), visit_slot, &(struct visit){ TABLE(map), keep, context });
}

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
	uint32_t low = iterative_hash(bytes, size, seed);
	uint32_t high = iterative_hash(bytes, size, (seed >> 32) ^ ~low);

	return (uint64_t)high << 32 | low;
}

uint64_t hash_string(const char *text, uint64_t seed)
{
	return hash_bytes(text, strlen(text), seed);
}
