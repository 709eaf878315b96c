// The schemas, processes and modules that a recording has defined, under their keys. Each is kept
// while anything else holds it, so that it stays one object from chunk to chunk.
#pragma once

#include "base/map.h"
#include "output/recording.h"

struct shelved {
	uint64_t key;
	enum line_type type; // LINE_SCHEMA, LINE_PROCESS or LINE_MODULE
	void *object;
	// For the recorder: its key in the file, where it last wrote it, and a hash of the note.
	uint64_t serial, chunk, note;
	// For the replay: roughly the memory that it holds, and where a module's functions end.
	size_t bytes;
	uint64_t next_offset;
};

// A map of struct shelved by key.
struct map *shelf_create(void);
// Shares the object.
struct shelved *shelf_add(struct map *shelf, uint64_t key, enum line_type type, const void *object);
// Drops what only the shelf holds, and returns the bytes of the rest.
size_t shelf_sweep(struct map *shelf);
