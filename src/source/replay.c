// A recording as a source: a file, in which it can seek, or a stream.
#include "output/place.h"
#include "replay_decoder.h"
#include "replay_index.h"
#include "replay_lines.h"
#include "source/source.h"

#include <errno.h>
#include <fcntl.h>

// A position in the recording.
struct cursor {
	struct lines *lines;
	struct decoder decoder;
	bool failed; // then nothing after it can be trusted
	struct error failure;
};

struct replay {
	struct source source;
	char *name;
	int fd;
	struct names *names;
	struct cursor cursor;
	bool waiting;
	struct timeline timeline;
	off_t measured_size; // of the file, when the timeline was made
};

static struct replay *replay_of(struct source *source)
{
	return (struct replay *)source;
}

static void cursor_clear(struct cursor *cursor)
{
	decoder_clear(&cursor->decoder);
	lines_destroy(cursor->lines);
}
#define AUTO_CURSOR __attribute__((cleanup(cursor_clear)))

static struct cursor cursor_at(int fd, struct chunk chunk, struct names *names)
{
	return (struct cursor){ .lines = lines_create(fd, chunk.offset),
				.decoder = { .names = names, .position = chunk.interval } };
}

// Says what the decoder's complaint in *err means for the user.
static void explain(const struct replay *replay, const struct decoder *decoder, struct error *err)
{
	if (err->errnum) {
		fail(err, err->errnum, "cannot read %s", replay->name);
	} else if (decoder->newer) {
		fail(err, 0, "%s is a recording of %s, and this pmutop reads up to version %d",
		     replay->name, err->cause, RECORDING_VERSION);
		error_suggest(err, "replay it with a newer pmutop");
	} else if (!decoder->recognised && decoder->position == 0) {
		fail(err, 0, "%s is not a pmutop recording", replay->name);
		error_suggest(err, "make one with --record");
	} else {
		fail(err, 0, "%s is damaged at interval %ju: %s", replay->name,
		     (uintmax_t)decoder->position + 1, err->cause);
	}
}

// Reads one line, which may or may not set *out.
static enum lines_step cursor_step(const struct replay *replay, struct cursor *cursor,
				   struct snapshot **out, struct error *err)
{
	struct decoder *decoder = &cursor->decoder;
	const char *text;
	size_t length;

	if (!cursor->failed) {
		struct error *failure = &cursor->failure;
		enum lines_step step = lines_next(cursor->lines, &text, &length, failure);

		if (step == LINES_LINE && decoder_take(decoder, text, length, out, failure))
			return step;
		if (step == LINES_WAIT)
			return step;
		if (step == LINES_END && decoder->recognised)
			return decoder->draft ? LINES_CUT : step;
		if (step == LINES_CUT && decoder->recognised)
			return step;
		if (step == LINES_END || step == LINES_CUT)
			fail(failure, 0, "it ends too soon");
		explain(replay, decoder, failure);
		cursor->failed = true;
	}
	*err = cursor->failure;
	return LINES_FAILED;
}

// Passes over intervals until it is at `index` or can go no further.
static enum lines_step cursor_skip(const struct replay *replay, struct cursor *cursor,
				   uint64_t index, struct error *err)
{
	enum lines_step step = LINES_LINE;

	cursor->decoder.skipping = true;
	while (step == LINES_LINE && cursor->decoder.position < index) {
		AUTO(snapshot) struct snapshot *snapshot = NULL;

		step = cursor_step(replay, cursor, &snapshot, err);
	}
	cursor->decoder.skipping = false;
	return step;
}

// Gives LINES_LINE with no snapshot after a slice of a large interval, so that keys and signals
// are seen to while it is read.
static enum lines_step read_slice(struct replay *replay, struct snapshot **out, struct error *err)
{
	enum { SLICE_BYTES = 2 << 20 };
	const struct decoder *decoder = &replay->cursor.decoder;
	size_t end = decoder->length + SLICE_BYTES;
	enum lines_step step;

	*out = NULL;
	do
		step = cursor_step(replay, &replay->cursor, out, err);
	while (step == LINES_LINE && !*out && decoder->length < end);
	return step;
}

static enum source_step replay_next(struct source *source, struct snapshot **out, struct error *err)
{
	struct replay *replay = replay_of(source);
	enum lines_step step = read_slice(replay, out, err);

	replay->waiting = step == LINES_WAIT;
	replay->timeline.cut = step == LINES_CUT;
	if (step == LINES_LINE && !*out)
		return SOURCE_WAIT;
	if (step == LINES_LINE) {
		replay->timeline.length =
			MAX(replay->timeline.length, replay->cursor.decoder.position);
		return SOURCE_SNAPSHOT;
	}
	return step == LINES_WAIT ? SOURCE_WAIT : step == LINES_FAILED ? SOURCE_FAILED : SOURCE_END;
}

static int replay_descriptor(struct source *source)
{
	return replay_of(source)->waiting ? replay_of(source)->fd : -1;
}

// Reads on from a chunk without disturbing the replay. Returns where it stopped.
static uint64_t look_ahead(const struct replay *replay, struct chunk chunk)
{
	struct names *names = names_create();
	struct cursor cursor = cursor_at(replay->fd, chunk, names);

	cursor_skip(replay, &cursor, UINT64_MAX, &(struct error){ 0 });
	cursor_clear(&cursor);
	names_destroy(names);
	return cursor.decoder.position;
}

// A last chunk without one whole interval, or with a false marker, is passed over.
static void measure(struct replay *replay)
{
	enum { MOST_TRIES = 16 };
	struct timeline *timeline = &replay->timeline;
	struct chunk chunk = { .offset = replay->measured_size };

	for (int i = 0; i < MOST_TRIES && chunk.offset > 0; i++) {
		chunk = chunk_find(replay->fd, chunk.offset, UINT32_MAX);
		uint64_t end = look_ahead(replay, chunk);

		if (end > chunk.interval) {
			timeline->length = MAX(end, timeline->length);
			return;
		}
	}
}

// The file may be growing, so it is measured again whenever its size has changed.
static struct timeline replay_timeline(struct source *source)
{
	struct replay *replay = replay_of(source);
	struct stat status;

	if (replay->timeline.seekable && fstat(replay->fd, &status) == 0 &&
	    status.st_size != replay->measured_size) {
		replay->measured_size = status.st_size;
		measure(replay);
	}
	replay->timeline.position = replay->cursor.decoder.position;
	return replay->timeline;
}

static bool replay_seek(struct source *source, size_t index, struct error *err)
{
	struct replay *replay = replay_of(source);
	struct timeline timeline = replay_timeline(source);

	if (!timeline.seekable) {
		fail(err, 0, "cannot seek in a stream");
		return error_suggest(err, "save it to a file and replay that");
	}
	if (index >= timeline.length)
		return fail(err, 0, "%s has only %zu intervals", replay->name, timeline.length);
	cursor_clear(&replay->cursor);
	replay->cursor = cursor_at(replay->fd, chunk_find(replay->fd, replay->measured_size, index),
				   replay->names);

	enum lines_step step = cursor_skip(replay, &replay->cursor, index, err);
	if (step == LINES_LINE || step == LINES_FAILED)
		return step == LINES_LINE;
	return fail(err, 0, "%s ends before interval %zu", replay->name, index + 1);
}

static void replay_close(struct source *source)
{
	struct replay *replay = replay_of(source);

	cursor_clear(&replay->cursor);
	names_destroy(replay->names);
	cleanup_close(&replay->fd);
	free(replay->name);
	free(replay);
}

static const struct source_ops replay_ops = {
	.next = replay_next,
	.descriptor = replay_descriptor,
	.timeline = replay_timeline,
	.seek = replay_seek,
	.close = replay_close,
};

// Our own FIFO, or a pipe from a shell's <(...), is worth waiting for. Another user's is not.
static bool check_input(const struct replay *replay, bool standard, struct stat *status,
			struct error *err)
{
	AUTO_PLACE struct place place = { 0 };

	if (replay->fd < 0 || fstat(replay->fd, status) < 0)
		return fail(err, errno, "cannot read %s", replay->name);
	if (isatty(replay->fd)) {
		fail_usage(err, "%s is a terminal, not a recording", replay->name);
		return error_suggest(err, "pipe one into --replay -, or name a file");
	}
	return standard || !S_ISFIFO(status->st_mode) || place_find(&place, replay->name, err);
}

struct source *replay_open(const char *path, struct error *err)
{
	bool standard = strcmp(path, "-") == 0;
	struct replay *replay = NEW(struct replay);
	AUTO(source) struct source *source = &replay->source;
	struct snapshot *none = NULL;
	struct stat status = { 0 };

	source->ops = &replay_ops;
	replay->name = xstrdup(standard ? "standard input" : path);
	replay->names = names_create();
	replay->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
			      : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (!check_input(replay, standard, &status, err))
		return NULL;

	bool seekable = S_ISREG(status.st_mode) && lseek(replay->fd, 0, SEEK_CUR) == 0;
	replay->timeline.seekable = seekable;
	replay->cursor = cursor_at(replay->fd, (struct chunk){ seekable ? 0 : -1 }, replay->names);
	// The first line tells whether it is a recording at all.
	enum lines_step step = cursor_step(replay, &replay->cursor, &none, err);
	replay->waiting = step == LINES_WAIT;
	return step == LINES_FAILED ? NULL : TAKE(source);
}
