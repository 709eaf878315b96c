#include "buffer.h"

#include <stdio_ext.h>

void buffer_start(struct buffer *buffer)
{
	*buffer = (struct buffer){ 0 };
	buffer->stream = open_memstream(&buffer->bytes, &buffer->size);
	if (!buffer->stream)
		xmalloc_failed(BUFSIZ);
	__fsetlocking(buffer->stream, FSETLOCKING_BYCALLER);
}

void buffer_finish(struct buffer *buffer)
{
	if (fflush(buffer->stream) != 0 || ferror(buffer->stream))
		xmalloc_failed(2 * buffer->size);
}

void buffer_clear(struct buffer *buffer)
{
	if (buffer->stream)
		fclose(buffer->stream);
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}
