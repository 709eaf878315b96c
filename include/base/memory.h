// Allocation, growing arrays and cleanup attributes. libiberty's xmalloc, xcalloc, xrealloc,
// xstrdup and xasprintf end the program when memory runs out, so callers do not check them.
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#define HAVE_DECL_ASPRINTF 1
#define HAVE_DECL_VASPRINTF 1
#include <libiberty.h>

// libiberty's own pair sizes its buffer by a parser that does not know %zu or %ju, and then takes
// the wrong argument for a later %s.
#define xasprintf format_string
#define xvasprintf format_string_list
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format_string(const char *format, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *format_string_list(const char *format,
										va_list arguments);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEW(type) ((type *)xcalloc(1, sizeof(type)))

// A growing array; all zeros is an empty one. Adding moves the items. Free `items` when done.
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}
// Appends a zeroed item and gives its address.
#define ARRAY_ADD(array)                                                                           \
	((array)->items = array_grow((array)->items, (array)->count, &(array)->capacity,           \
				     sizeof *(array)->items),                                      \
	 &(array)->items[(array)->count++])
#define FOR_EACH(item, array)                                                                      \
	for (__typeof__(*(array)->items) *item = (array)->items;                                   \
	     item && item < (array)->items + (array)->count; item++)

__attribute__((returns_nonnull)) static inline void *array_grow(void *items, size_t count,
								size_t *capacity, size_t item_size)
{
	if (count == *capacity || !items) {
		*capacity = MAX(count * 2, 4);
		items = xrealloc(items, *capacity * item_size);
	}
	memset((char *)items + count * item_size, 0, item_size);
	return items;
}

// Frees *slot and stores a copy of `text`, which may be NULL or the old string.
void string_set(char **slot, const char *text);

// DEFINE_CLEANUP(table, table_destroy) lets `AUTO(table) struct table *t = ...` free itself.
#define DEFINE_CLEANUP(tag, destroy)                                                               \
	static inline void cleanup_##tag(struct tag **object)                                      \
	{                                                                                          \
		destroy(*object);                                                                  \
	}
#define AUTO(tag) __attribute__((cleanup(cleanup_##tag)))
#define AUTO_FREE __attribute__((cleanup(cleanup_free)))
#define AUTO_CLOSE __attribute__((cleanup(cleanup_close)))

// Hands a pointer over, leaving NULL for the cleanup to see.
#define TAKE(pointer)                                                                              \
	({                                                                                         \
		__typeof__(pointer) taken_ = (pointer);                                            \
		(pointer) = NULL;                                                                  \
		taken_;                                                                            \
	})

static inline void cleanup_free(void *pointer)
{
	free(*(void **)pointer);
}

static inline void cleanup_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static inline int take_fd(int *fd)
{
	int taken = *fd;
	*fd = -1;
	return taken;
}
