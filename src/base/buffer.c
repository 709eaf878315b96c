#include "base/buffer.h"

#include <stdio_ext.h>

enum { SPILL_BYTES = 1 << 20 };

static ssize_t append(void *cookie, const char *bytes, size_t size)
{
	struct buffer *buffer = cookie;

	if (buffer->size + size >= buffer->capacity) {
		buffer->capacity = 2 * (buffer->size + size);
		buffer->bytes = xrealloc(buffer->bytes, buffer->capacity);
	}
	memcpy(buffer->bytes + buffer->size, bytes, size);
	buffer->size += size;
	if (buffer->spill && buffer->size >= SPILL_BYTES)
		buffer->spill(buffer);
	return (ssize_t)size;
}

// Not open_memstream(), which drops text without an error when memory runs out.
FILE *buffer_stream(struct buffer *buffer)
{
	if (buffer->stream)
		return buffer->stream;
	buffer->stream = fopencookie(buffer, "w", (cookie_io_functions_t){ .write = append });
	if (!buffer->stream)
		xmalloc_failed(BUFSIZ);
	__fsetlocking(buffer->stream, FSETLOCKING_BYCALLER);
	return buffer->stream;
}

void buffer_finish(struct buffer *buffer)
{
	if (buffer->stream)
		fclose(TAKE(buffer->stream));
}

char *buffer_take_text(struct buffer *buffer)
{
	buffer_finish(buffer);

	char *text = xrealloc(buffer->bytes, buffer->size + 1);

	text[buffer->size] = '\0';
	*buffer = (struct buffer){ 0 };
	return text;
}

void buffer_clear(struct buffer *buffer)
{
	buffer_finish(buffer);
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}
