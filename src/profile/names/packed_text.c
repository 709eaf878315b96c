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

static void unpack(const struct packed_text *packed, size_t index, char out[BLOCK_BYTES])
{
	if (index < packed->blocks.count)
		ZSTD_decompress(out, BLOCK_BYTES, packed->blocks.items[index].bytes,
				packed->blocks.items[index].size);
}

char *packed_text_string(const struct packed_text *packed, size_t offset)
{
	char text[MOST_BLOCKS_READ * BLOCK_BYTES + 1] = "";
	const char *start = text + offset % BLOCK_BYTES;

	for (size_t i = 0; i < MOST_BLOCKS_READ; i++) {
		unpack(packed, offset / BLOCK_BYTES + i, text + i * BLOCK_BYTES);
		if (start + strlen(start) < text + (i + 1) * BLOCK_BYTES)
			break;
	}
	return xstrdup(start);
}
