#include "base/arena.h"

#include "base/memory.h"

#include <libiberty/objalloc.h>

struct objalloc *arena_create(void)
{
	struct objalloc *arena = objalloc_create();

	if (!arena)
		xmalloc_failed(sizeof *arena);
	return arena;
}

void arena_destroy(struct objalloc *arena)
{
	if (arena)
		objalloc_free(arena);
}

static void *reserve(struct objalloc *arena, size_t size)
{
	void *memory = objalloc_alloc(arena, size);

	if (!memory)
		xmalloc_failed(size);
	return memory;
}

void *arena_allocate(struct objalloc *arena, size_t size)
{
	return memset(reserve(arena, size), 0, size);
}

void *arena_copy(struct objalloc *arena, const void *data, size_t size)
{
	return memcpy(reserve(arena, size), data, size);
}
