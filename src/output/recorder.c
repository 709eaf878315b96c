// Each interval is one zstd frame with a checksum, so that a file is whole after every write.
#include "output/recorder.h"

#include "base/buffer.h"
#include "base/files.h"
#include "encoder.h"
#include "output/place.h"
#include "output/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <zstd.h>

// A seek reads through one chunk, and each chunk repeats its definitions.
enum { CHUNK_TEXT_BYTES = 512 << 10, COMPRESSION_LEVEL = 1 };

struct recorder {
	char *name;
	int fd;
	bool own_file; // made by us, so it may be cut back
	bool broken;   // a write failed, so the encoder is ahead of the file
	struct encoder *encoder;
	ZSTD_CCtx *compressor;
	uint64_t offset, intervals;
	size_t first_bytes, later_bytes; // of text in this chunk: its first interval, and the rest
};

static bool cannot_write(const struct recorder *recorder, int errnum, struct error *err)
{
	return fail(err, errnum, "cannot write the recording to %s", recorder->name);
}

static bool append(struct recorder *recorder, const char *bytes, size_t size, struct error *err)
{
	if (file_write_all(recorder->fd, bytes, size)) {
		recorder->offset += size;
		return true;
	}
	cannot_write(recorder, errno, err);
	if (recorder->own_file && ftruncate(recorder->fd, (off_t)recorder->offset) == 0 &&
	    recorder->intervals)
		error_suggest(err, "the %ju intervals before this one are safe",
			      (uintmax_t)recorder->intervals);
	return false;
}

// `marker`, which may be NULL, goes before the frame.
static bool write_frame(struct recorder *recorder, const struct marker *marker,
			const struct buffer *text, struct error *err)
{
	size_t before = marker ? sizeof *marker : 0, room = ZSTD_compressBound(text->size);
	AUTO_FREE char *frame = xmalloc(before + room);
	size_t size =
		ZSTD_compress2(recorder->compressor, frame + before, room, text->bytes, text->size);

	if (ZSTD_isError(size))
		return fail(err, 0, "cannot compress the recording: %s", ZSTD_getErrorName(size));
	if (marker)
		memcpy(frame, marker, before);
	return append(recorder, frame, before + size, err);
}

static bool start_chunk(struct recorder *recorder, struct error *err)
{
	struct marker marker = marker_create(recorder->offset, recorder->intervals);
	AUTO_BUFFER struct buffer text = { 0 };

	encoder_start_chunk(recorder->encoder, recorder->intervals, buffer_stream(&text));
	buffer_finish(&text);
	recorder->first_bytes = recorder->later_bytes = 0;
	return write_frame(recorder, &marker, &text, err);
}

static int open_path(struct recorder *recorder, const char *path, struct error *err)
{
	AUTO_PLACE struct place place = { 0 };

	if (!place_find(&place, path, err))
		return -1;
	recorder->own_file = place_is_file(&place);
	if (recorder->own_file && place.exists) {
		fail(err, 0, "%s exists, and a recording overwrites nothing", path);
		error_suggest(err, "remove it or choose another name");
		return -1;
	}
	return place_open(&place, O_WRONLY | O_APPEND, 0600, err);
}

static bool open_destination(struct recorder *recorder, const char *path, struct error *err)
{
	bool standard = strcmp(path, "-") == 0;

	recorder->name = xstrdup(standard ? "standard output" : path);
	recorder->fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
				: open_path(recorder, path, err);
	if (recorder->fd < 0)
		return standard && cannot_write(recorder, errno, err);
	if (!isatty(recorder->fd))
		return true;
	fail_usage(err, "a recording is not text, and %s is a terminal", recorder->name);
	return error_suggest(err, "send it to a file or a pipe, and use ssh without -t");
}

struct recorder *recorder_open(const char *path, struct error *err)
{
	struct recorder *recorder = NEW(struct recorder);

	recorder->encoder = encoder_create();
	recorder->compressor = ZSTD_createCCtx();
	if (!recorder->compressor)
		xmalloc_failed(0);
	ZSTD_CCtx_setParameter(recorder->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
	ZSTD_CCtx_setParameter(recorder->compressor, ZSTD_c_checksumFlag, true);
	if (open_destination(recorder, path, err) && start_chunk(recorder, err))
		return recorder;
	(void)!recorder_close(recorder, &(struct error){ 0 });
	return NULL;
}

bool recorder_is_ready_for(const struct snapshot *snapshot)
{
	bool ready = true;

	FOR_EACH (sample, &snapshot->samples)
		for (const struct frame *frame = sample->frames;
		     frame < sample->frames + sample->depth; frame++)
			ready &= frame->module->ops->find(frame->module, frame->offset, false) !=
				 NULL;
	return ready;
}

static bool write_interval(struct recorder *recorder, const struct snapshot *snapshot,
			   struct error *err)
{
	AUTO_BUFFER struct buffer text = { 0 };

	if (recorder->later_bytes >= MAX(CHUNK_TEXT_BYTES, recorder->first_bytes) &&
	    !start_chunk(recorder, err))
		return false;
	encoder_write(recorder->encoder, snapshot, buffer_stream(&text));
	buffer_finish(&text);
	if (MAX(text.size, recording_interval_bytes(snapshot)) > RECORDING_MAX_INTERVAL_BYTES) {
		fail(err, 0, "an interval is larger than the %d MiB that a recording allows",
		     RECORDING_MAX_INTERVAL_BYTES >> 20);
		return error_suggest(err, "use a shorter --delay");
	}
	if (!write_frame(recorder, NULL, &text, err))
		return false;
	*(recorder->first_bytes ? &recorder->later_bytes : &recorder->first_bytes) += text.size;
	recorder->intervals++;
	return true;
}

bool recorder_write(struct recorder *recorder, const struct snapshot *snapshot, struct error *err)
{
	if (recorder->broken)
		return cannot_write(recorder, 0, err);
	recorder->broken = !write_interval(recorder, snapshot, err);
	return !recorder->broken;
}

bool recorder_close(struct recorder *recorder, struct error *err)
{
	if (!recorder)
		return true;
	bool ok =
		recorder->fd < 0 || close(recorder->fd) == 0 || cannot_write(recorder, errno, err);

	ZSTD_freeCCtx(recorder->compressor);
	encoder_destroy(recorder->encoder);
	free(recorder->name);
	free(recorder);
	return ok;
}
