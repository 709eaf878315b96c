#include "packed_text.h"

#include "base/memory.h"

#include <stdbool.h>
#include <zstd.h>

// Each name that is read costs the unpacking of a block, so blocks are small.
enum { BLOCK_BYTES = 4 << 10, MOST_BLOCKS_READ = 5, LEAST_PACKED_BYTES = 512 << 10, LEVEL = 1 };

struct block {
	void *bytes;
	size_t size;
};

struct packed_text {
	ARRAY(struct block) blocks;
	size_t bytes;
};

static bool add_block(struct packed_text *packed, ZSTD_CCtx *context, const char *text, size_t size)
{
	char bytes[ZSTD_COMPRESSBOUND(BLOCK_BYTES)];
	size_t used = ZSTD_compressCCtx(context, bytes, sizeof bytes, text, size, LEVEL);

	if (ZSTD_isError(used))
		return false;
	*ARRAY_ADD(&packed->blocks) = (struct block){ xmemdup(bytes, used, used), used };
	packed->bytes += used;
	return true;
}

struct packed_text *packed_text_create(const char *text, size_t size)
{
	ZSTD_CCtx *context = size >= LEAST_PACKED_BYTES ? ZSTD_createCCtx() : NULL;
	struct packed_text *packed = context ? NEW(struct packed_text) : NULL;

	for (size_t at = 0; packed && at < size; at += BLOCK_BYTES)
		if (!add_block(packed, context, text + at, MIN(size - at, BLOCK_BYTES)))
			packed_text_destroy(TAKE(packed));
	ZSTD_freeCCtx(context);
	return packed;
}

void packed_text_destroy(struct packed_text *packed)
{
	if (!packed)
		return;
	FOR_EACH (block, &packed->blocks)
		free(block->bytes);
	free(packed->blocks.items);
	free(packed);
}

size_t packed_text_bytes(const struct packed_text *packed)
{
	return packed ? packed->bytes : 0;
}

// Names are read on one thread, so all tables share a context, which is costly to make.
static size_t unpack(const struct packed_text *packed, size_t index, char out[BLOCK_BYTES])
{
	static ZSTD_DCtx *context;

	if (index >= packed->blocks.count || !(context = context ? context : ZSTD_createDCtx()))
		return 0;

	const struct block *block = &packed->blocks.items[index];
	size_t size = ZSTD_decompressDCtx(context, out, BLOCK_BYTES, block->bytes, block->size);

	return ZSTD_isError(size) ? 0 : size;
}

char *packed_text_string(const struct packed_text *packed, size_t offset)
{
	char text[MOST_BLOCKS_READ * BLOCK_BYTES];
	size_t start = offset % BLOCK_BYTES, size = 0;

	for (size_t i = 0; i < MOST_BLOCKS_READ && size == i * BLOCK_BYTES; i++) {
		size += unpack(packed, offset / BLOCK_BYTES + i, text + size);
		if (size <= start || memchr(text + start, '\0', size - start))
			break;
	}

	size_t length = size > start ? strnlen(text + start, size - start) : 0;
	return xmemdup(text + start, length, length + 1);
}
