#include "base/map.h"

// From libiberty's hashtab.h, which RPM distributions leave out though they ship its code.
// A struct map is its struct htab.
typedef unsigned hashval_t;
typedef hashval_t (*htab_hash)(const void *);
typedef int (*htab_eq)(const void *, const void *);
enum insert_option { NO_INSERT, INSERT };
struct map *htab_create(size_t size, htab_hash hash, htab_eq equal, void (*free_item)(void *));
void htab_delete(struct map *map);
void htab_empty(struct map *map);
void *htab_find(const struct map *map, const void *key);
void **htab_find_slot(struct map *map, const void *key, enum insert_option insert);
void htab_clear_slot(struct map *map, void **slot);
void htab_remove_elt(struct map *map, const void *key);
void htab_traverse(struct map *map, int (*visit)(void **slot, void *context), void *context);
size_t htab_elements(const struct map *map);
hashval_t htab_hash_string(const void *text);
hashval_t iterative_hash(const void *bytes, size_t size, hashval_t seed);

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
	return htab_create(16, keys[key].hash, keys[key].equal, free_item);
}

void map_destroy(struct map *map)
{
	if (map)
		htab_delete(map);
}

void *map_find(const struct map *map, const void *key)
{
	return htab_find(map, key);
}

void map_remove(struct map *map, const void *key)
{
	htab_remove_elt(map, key);
}

void map_add(struct map *map, void *item)
{
	void **slot = htab_find_slot(map, item, INSERT);

	if (*slot && *slot != item) {
		htab_clear_slot(map, slot);
		slot = htab_find_slot(map, item, INSERT);
	}
	*slot = item;
}

size_t map_count(const struct map *map)
{
	return htab_elements(map);
}

void map_clear(struct map *map)
{
	htab_empty(map);
}

struct visit {
	struct map *table;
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
	htab_traverse(map, visit_slot, &(struct visit){ map, keep, context });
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
