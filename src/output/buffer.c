#include "buffer.h"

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

void buffer_clear(struct buffer *buffer)
{
	buffer_finish(buffer);
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

// json_dumpf() makes a stdio call for each token, which takes a fifth of its time.
void print_json(json_t *value, size_t flags, FILE *out)
{
	char text[8192];
	size_t size = json_dumpb(value, text, sizeof text, flags);

	if (size == 0 || (size > sizeof text && json_dumpf(value, out, flags) < 0))
		xmalloc_failed(size);
	if (size <= sizeof text)
		fwrite(text, 1, size, out);
	json_decref(value);
}
