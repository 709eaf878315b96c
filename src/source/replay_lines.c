#include "replay_lines.h"

#include "output/recording.h"

#include <errno.h>
#include <poll.h>
#include <zstd.h>

enum { READ_BYTES = 64 << 10, TEXT_BYTES = RECORDING_MAX_LINE_BYTES + READ_BYTES };

struct lines {
	int fd;
	off_t offset;
	ZSTD_DCtx *decompressor;
	bool in_frame;
	bool more_text; // the decompressor may hold text that found no room
	ZSTD_inBuffer input;
	size_t start, searched, end; // in `text`: the next line, no newline before here, all of it
	char packed[READ_BYTES];
	char text[TEXT_BYTES];
};

struct lines *lines_create(int fd, off_t offset)
{
	struct lines *lines = xmalloc(sizeof *lines);

	// The buffers are left untouched, so that only the part in use becomes resident.
	memset(lines, 0, offsetof(struct lines, packed));
	lines->fd = fd;
	lines->offset = offset;
	lines->input.src = lines->packed;
	lines->decompressor = ZSTD_createDCtx();
	if (!lines->decompressor)
		xmalloc_failed(0);
	ZSTD_DCtx_setParameter(lines->decompressor, ZSTD_d_windowLogMax, RECORDING_MAX_WINDOW_LOG);
	return lines;
}

void lines_destroy(struct lines *lines)
{
	if (lines)
		ZSTD_freeDCtx(lines->decompressor);
	free(lines);
}

// Asks first, since making a shared descriptor non-blocking would disturb its other users.
static ssize_t read_pipe(int fd, char *bytes, size_t size)
{
	if (poll(&(struct pollfd){ fd, POLLIN }, 1, 0) > 0)
		return read(fd, bytes, size);
	errno = EAGAIN;
	return -1;
}

// This and the next give LINES_LINE when there is reason to look for one again.
static enum lines_step read_more(struct lines *lines, struct error *err)
{
	ssize_t got = lines->offset < 0
			      ? read_pipe(lines->fd, lines->packed, READ_BYTES)
			      : pread(lines->fd, lines->packed, READ_BYTES, lines->offset);

	if (got == 0)
		return lines->in_frame || lines->start < lines->end ? LINES_CUT : LINES_END;
	if (got < 0 && (errno == EAGAIN || errno == EINTR))
		return LINES_WAIT;
	if (got < 0) {
		fail(err, errno, "cannot read it");
		return LINES_FAILED;
	}
	lines->offset += lines->offset < 0 ? 0 : got;
	lines->input.pos = 0;
	lines->input.size = got;
	return LINES_LINE;
}

static enum lines_step decompress_more(struct lines *lines, struct error *err)
{
	memmove(lines->text, lines->text + lines->start, lines->end - lines->start);
	lines->searched -= lines->start;
	lines->end -= lines->start;
	lines->start = 0;

	ZSTD_outBuffer output = { lines->text + lines->end, READ_BYTES };
	size_t left = ZSTD_decompressStream(lines->decompressor, &output, &lines->input);
	if (ZSTD_isError(left)) {
		fail(err, 0, "zstd says \"%s\"", ZSTD_getErrorName(left));
		return LINES_FAILED;
	}
	lines->end += output.pos;
	lines->in_frame = left != 0;
	lines->more_text = lines->in_frame && output.pos == output.size;
	return LINES_LINE;
}

static bool take_line(struct lines *lines, const char **line, size_t *length)
{
	const char *newline =
		memchr(lines->text + lines->searched, '\n', lines->end - lines->searched);

	lines->searched = newline ? (size_t)(newline - lines->text) : lines->end;
	*line = lines->text + lines->start;
	*length = lines->searched - lines->start;
	if (!newline || (lines->in_frame && lines->searched + 1 == lines->end))
		return false;
	lines->start = ++lines->searched;
	return true;
}

enum lines_step lines_next(struct lines *lines, const char **line, size_t *length,
			   struct error *err)
{
	enum lines_step step = LINES_LINE;

	while (step == LINES_LINE) {
		bool whole = take_line(lines, line, length);

		if (*length >= RECORDING_MAX_LINE_BYTES) {
			fail(err, 0, "a line is longer than %d KiB",
			     RECORDING_MAX_LINE_BYTES >> 10);
			return LINES_FAILED;
		}
		if (whole)
			break;
		step = lines->more_text || lines->input.pos < lines->input.size
			       ? decompress_more(lines, err)
			       : read_more(lines, err);
	}
	return step;
}
