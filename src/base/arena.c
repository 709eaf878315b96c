#include "base/arena.h"

#include "base/memory.h"

// From libiberty's objalloc.h, which RPM distributions leave out though they ship its code.
struct objalloc *objalloc_create(void);
void *_objalloc_alloc(struct objalloc *arena, unsigned long size);
void objalloc_free(struct objalloc *arena);

struct objalloc *arena_create(void)
{
	struct objalloc *arena = objalloc_create();

	if (!arena)
		xmalloc_failed(0);
	return arena;
}

void arena_destroy(struct objalloc *arena)
{
	if (arena)
		objalloc_free(arena);
}

static void *reserve(struct objalloc *arena, size_t size)
{
	void *memory = _objalloc_alloc(arena, size);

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
