// libiberty's hash table, for items whose first members are their key.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum map_key {
	MAP_WORD,   // one uint64_t
	MAP_PAIR,   // two
	MAP_TRIPLE, // three
	MAP_STRING, // one char *
};

struct map;

// `free_item`, which may be NULL, is called on each item that leaves the map.
struct map *map_create(enum map_key key, void (*free_item)(void *));
void map_destroy(struct map *map); // accepts NULL
DEFINE_CLEANUP(map, map_destroy)

// `key` points to the words, or to the char *.
void *map_find(const struct map *map, const void *key);
void map_remove(struct map *map, const void *key);
// Replaces an item that has the same key.
void map_add(struct map *map, void *item);
size_t map_count(const struct map *map);
void map_clear(struct map *map);
// Visits every item, and removes those for which `keep` returns false. `keep` must not add.
void map_retain(struct map *map, bool (*keep)(void *item, void *context), void *context);

// A 64-bit hash, for keys that stand for longer data.
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t hash_string(const char *text, uint64_t seed);
