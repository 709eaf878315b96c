// Many small allocations that are freed together: libiberty's objalloc.
#pragma once

#include <stddef.h>

struct objalloc;

struct objalloc *arena_create(void);
void arena_destroy(struct objalloc *arena); // accepts NULL
__attribute__((returns_nonnull)) void *arena_allocate(struct objalloc *arena,
						      size_t size); // zeroed
__attribute__((returns_nonnull)) void *arena_copy(struct objalloc *arena, const void *data,
						  size_t size);
