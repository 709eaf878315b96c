#include "base/files.h"
#include "model/total.h"
#include "output/recorder.h"
#include "source/source.h"
#include "support/printed.h"
#include "support/story.h"
#include "support/test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>

// With so many tasks, a chunk holds about a dozen intervals.
enum { CROWD = 100, SEVERAL_CHUNKS = 40, NEVER = 1000 };

static char *recorded(unsigned count, unsigned change, int extra_tasks)
{
	AUTO(story) struct story *story = story_create(change, extra_tasks);
	char *path = scratch_path();

	story_record(story, count, path);
	return path;
}

static char *read_whole(const char *path, size_t *size)
{
	struct error err;
	char *bytes = file_read(path, 1 << 26, size, &err);

	assert_ok(bytes, &err);
	return bytes;
}

static void write_whole(const char *path, const char *bytes, size_t size)
{
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	assert_true(file_write_all(fd, bytes, size));
}

static struct source *opened(const char *path)
{
	struct error err;
	struct source *source = replay_open(path, &err);

	assert_ok(source, &err);
	return source;
}

static struct snapshot *next(struct source *source)
{
	struct snapshot *snapshot = NULL;
	struct error err = { .cause = "no snapshot" };

	assert_ok(source->ops->next(source, &snapshot, &err) == SOURCE_SNAPSHOT, &err);
	return snapshot;
}

static unsigned index_of(const struct snapshot *snapshot)
{
	return (unsigned)(snapshot->time - 1798900000.5);
}

// Adds the intervals that it can read for now to *count.
static enum source_step read_on(struct source *source, unsigned *count, struct error *err)
{
	struct snapshot *snapshot;
	enum source_step step;

	while ((step = source->ops->next(source, &snapshot, err)) == SOURCE_SNAPSHOT) {
		assert_int_equal(index_of(snapshot), (*count)++);
		snapshot_release(snapshot);
	}
	return step;
}

static void assert_same_output(const struct snapshot *live, const struct snapshot *replayed,
			       struct output_setup setup)
{
	AUTO_FREE char *expected = printed(live, setup);
	AUTO_FREE char *actual = printed(replayed, setup);

	assert_string_equal(actual, expected);
}

TEST(every_format_and_grouping_replays_byte_for_byte)
{
	AUTO(story) struct story *story = story_create(2, 0);
	AUTO_FREE char *path = recorded(3, 2, 0);
	AUTO(source) struct source *source = opened(path);

	for (unsigned i = 0; i < 3; i++) {
		AUTO(snapshot) struct snapshot *live = story_snapshot(story, i);
		AUTO(snapshot) struct snapshot *replayed = next(source);

		for (enum format format = 0; format < FORMAT_COUNT; format++)
			for (enum grouping by = format == FORMAT_PROMETHEUS ? BY_COMMAND : 0;
			     by < GROUPING_COUNT; by++)
				assert_same_output(live, replayed,
						   (struct output_setup){ format, NULL, by, 9 });
	}
}

TEST(what_no_format_prints_comes_back_too)
{
	AUTO(story) struct story *story = story_create(0, 0);
	AUTO(snapshot) struct snapshot *live = story_snapshot(story, 0);
	AUTO_FREE char *path = recorded(1, 0, 0);
	AUTO(source) struct source *source = opened(path);
	AUTO(snapshot) struct snapshot *replayed = next(source);
	const struct metric *metrics = replayed->schema->metrics.items;
	const struct record *thread = &replayed->records.items[2];

	assert_true(replayed->time == live->time);
	assert_true(thread->id == UINT64_MAX - 7);
	assert_string_equal(thread->process->parent->command, "init");
	assert_int_equal(thread->process->start_ticks, 4811);
	assert_true(metrics[1].graded && metrics[1].warning == 0.7 && metrics[1].alarm == 0.3);
	assert_null(metrics[1].total_title);
	assert_int_equal(metrics[5].terms.count, 1);
	assert_int_equal(replayed->counter_states[5].group, 2);
	assert_string_equal(replayed->samples.items[1].frames->module->note,
			    "some addresses are hidden");
	assert_true(replayed->samples.items[2].cut && replayed->sampling.call_graph);
}

TEST(the_reason_for_missing_names_is_replayed_as_it_changes)
{
	static const char *const notes[] = { "no map yet", "a wrong owner", NULL };
	AUTO(story) struct story *story = story_create(NEVER, 0);
	AUTO_FREE char *path = scratch_path();
	struct error err;
	struct recorder *recorder = recorder_open(path, &err);
	AUTO(source) struct source *source = opened(path);

	for (unsigned i = 0; i < COUNT_OF(notes); i++) {
		AUTO(snapshot) struct snapshot *live = story_snapshot(story, i);

		string_set(&live->samples.items[0].frames->module->note, notes[i]);
		assert_ok(recorder_write(recorder, live, &err), &err);
		AUTO(snapshot) struct snapshot *replayed = next(source);
		AUTO_FREE char *text = PRINTED(replayed, FORMAT_TEXT, .symbols = 1);
		assert_contains(text, notes[i] ? notes[i] : "CAP_PERFMON\nnote: tasks");
		assert_same_output(live, replayed,
				   (struct output_setup){ FORMAT_JSON, .symbols = 1 });
	}
	assert_ok(recorder_close(recorder, &err), &err);
}

TEST(a_total_runs_on_through_chunks)
{
	AUTO(story) struct story *story = story_create(NEVER, CROWD);
	AUTO_FREE char *path = recorded(SEVERAL_CHUNKS, NEVER, CROWD);
	AUTO(source) struct source *source = opened(path);
	AUTO(total) struct total *live = total_create(1000, 1000, 0);
	AUTO(total) struct total *replayed = total_create(1000, 1000, 0);

	for (unsigned i = 0; i < SEVERAL_CHUNKS; i++) {
		AUTO(snapshot) struct snapshot *original = story_snapshot(story, i);
		AUTO(snapshot) struct snapshot *copy = next(source);

		total_add(live, original);
		total_add(replayed, copy);
	}
	assert_same_output(total_snapshot(live), total_snapshot(replayed),
			   (struct output_setup){ FORMAT_JSON, .symbols = 9, .total = true });
}

static void assert_seeks(struct source *source, unsigned length, unsigned change)
{
	struct timeline timeline = source->ops->timeline(source);
	struct error err;

	assert_true(timeline.seekable);
	assert_int_equal(timeline.length, length);
	for (unsigned index = length; index-- > 0;) {
		assert_ok(source->ops->seek(source, index, &err), &err);
		AUTO(snapshot) struct snapshot *snapshot = next(source);
		assert_int_equal(index_of(snapshot), index);
		assert_int_equal(snapshot->samples.count, 4);
		assert_string_equal(snapshot->schema->set, index < change ? "overview" : "levels");
		assert_int_equal(source->ops->timeline(source).position, index + 1);
	}
	assert_false(source->ops->seek(source, length, &err));
}

TEST(it_seeks_to_every_interval)
{
	AUTO_FREE char *path = recorded(SEVERAL_CHUNKS, 17, CROWD);
	AUTO(source) struct source *source = opened(path);

	assert_seeks(source, SEVERAL_CHUNKS, 17);
}

TEST(the_timeline_follows_a_file_that_grows)
{
	AUTO_FREE char *path = recorded(SEVERAL_CHUNKS, NEVER, CROWD);
	size_t size;
	AUTO_FREE char *bytes = read_whole(path, &size);
	AUTO(source) struct source *source = opened(path);
	const char *marker = memmem(bytes + 32, size - 32, bytes, 16);
	unsigned count = 0;
	struct error err;

	assert_non_null(marker);
	write_whole(path, bytes, marker - bytes + 200);
	assert_int_equal(read_on(source, &count, &err), SOURCE_END);
	assert_true(count > 1);
	assert_int_equal(source->ops->timeline(source).length, count);
	write_whole(path, bytes, size);
	assert_int_equal(source->ops->timeline(source).length, SEVERAL_CHUNKS);
	assert_int_equal(read_on(source, &count, &err), SOURCE_END);
	assert_int_equal(count, SEVERAL_CHUNKS);
}

TEST(a_seek_gets_past_damage)
{
	AUTO_FREE char *path = recorded(SEVERAL_CHUNKS, NEVER, CROWD);
	size_t size;
	AUTO_FREE char *bytes = read_whole(path, &size);
	struct error err;

	memset(bytes + size / 4, 0, 100);
	write_whole(path, bytes, size);
	AUTO(source) struct source *source = opened(path);
	assert_int_equal(read_on(source, &(unsigned){ 0 }, &err), SOURCE_FAILED);
	assert_ok(source->ops->seek(source, SEVERAL_CHUNKS - 1, &err), &err);
	AUTO(snapshot) struct snapshot *last = next(source);
	assert_int_equal(index_of(last), SEVERAL_CHUNKS - 1);
}

// Where each frame ends: the marker, the first line, then the intervals.
static size_t frame_end(const char *bytes, size_t size, unsigned frames)
{
	size_t end = 0;

	while (frames--)
		end += ZSTD_findFrameCompressedSize(bytes + end, size - end);
	return end;
}

TEST(a_file_cut_anywhere_gives_every_finished_interval)
{
	AUTO_FREE char *path = recorded(3, NEVER, 0);
	size_t size;
	AUTO_FREE char *bytes = read_whole(path, &size);
	struct error err;

	for (unsigned whole = 0; whole < 3; whole++) {
		size_t from = frame_end(bytes, size, 2 + whole),
		       to = frame_end(bytes, size, 3 + whole);

		for (size_t cut = from; cut < to; cut += cut < from + 8 || cut > to - 40 ? 1 : 31) {
			unsigned count = 0;

			write_whole(path, bytes, cut);
			AUTO(source) struct source *source = opened(path);
			assert_int_equal(read_on(source, &count, &err), SOURCE_END);
			assert_int_equal(count, whole);
			assert_int_equal(source->ops->timeline(source).length, whole);
			assert_int_equal(source->ops->timeline(source).cut, cut > from);
		}
	}
}

TEST(a_flipped_bit_never_gives_other_numbers)
{
	AUTO(story) struct story *story = story_create(NEVER, 0);
	AUTO(snapshot) struct snapshot *live = story_snapshot(story, 1);
	AUTO_FREE char *path = recorded(2, NEVER, 0);
	size_t size, noticed = 0;
	AUTO_FREE char *bytes = read_whole(path, &size);
	uint64_t seed = 1;
	struct error err;

	for (size_t at = frame_end(bytes, size, 3); at < size; at += 3) {
		char bit = (char)(1 << test_random(&seed, 8));
		AUTO(snapshot) struct snapshot *second = NULL;

		bytes[at] ^= bit;
		write_whole(path, bytes, size);
		bytes[at] ^= bit;
		AUTO(source) struct source *source = opened(path);
		snapshot_release(next(source));
		enum source_step step = source->ops->next(source, &second, &err);
		if (step == SOURCE_SNAPSHOT)
			assert_same_output(live, second, (struct output_setup){ FORMAT_JSON });
		else if (step == SOURCE_END)
			assert_true(source->ops->timeline(source).cut);
		else
			assert_contains(err.cause, "is damaged at interval 2");
		noticed += step == SOURCE_FAILED;
	}
	assert_true(noticed > 100);
}

TEST(a_stream_waits_for_the_rest_of_an_interval)
{
	AUTO_FREE char *path = recorded(2, NEVER, 0);
	size_t size;
	AUTO_FREE char *bytes = read_whole(path, &size);
	unsigned count = 0;
	struct error err;
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	AUTO_FREE char *name = xasprintf("/dev/fd/%d", ends[0]);
	AUTO(source) struct source *source = opened(name);
	for (size_t sent = 0; sent < size; sent++) {
		assert_int_equal(read_on(source, &count, &err), SOURCE_WAIT);
		assert_int_equal(count, sent >= frame_end(bytes, size, 3));
		assert_true(source->ops->descriptor(source) >= 0);
		assert_true(file_write_all(ends[1], bytes + sent, 1));
	}
	close(ends[0]);
	close(ends[1]);
	assert_int_equal(read_on(source, &count, &err), SOURCE_END);
	assert_int_equal(count, 2);
	assert_false(source->ops->seek(source, 0, &err));
}

static char *unpacked(const char *path)
{
	enum { ROOM = 1 << 20 };
	size_t size;
	AUTO_FREE char *bytes = read_whole(path, &size);
	char *text = xcalloc(1, ROOM);

	assert_false(ZSTD_isError(ZSTD_decompress(text, ROOM - 1, bytes, size)));
	return text;
}

static void pack(const char *path, const char *text)
{
	size_t room = ZSTD_compressBound(strlen(text));
	AUTO_FREE char *bytes = xmalloc(room);

	write_whole(path, bytes, ZSTD_compress(bytes, room, text, strlen(text), 1));
}

TEST(a_recording_compressed_anew_still_seeks)
{
	AUTO_FREE char *path = recorded(4, 2, 0);
	AUTO_FREE char *text = unpacked(path);

	pack(path, text);
	AUTO(source) struct source *source = opened(path);
	assert_seeks(source, 4, 2);
}

TEST(a_wrong_line_is_named)
{
	static const char *const edits[][3] = {
		{ "\"version\":1", "\"version\":2", "reads up to version 1" },
		{ "\"pmutop\"", "\"other\"", "is not a pmutop recording" },
		{ "\"interval\":0", "\"interval\":5", "missing or out of order" },
		{ "\"type\":\"hint\"", "\"type\":\"what\"", "\"type\" is wrong" },
		{ "\"type\":\"interval\"", "\"type\":\"cpu\"", "out of place" },
		{ "\"formula\":\"c0\"", "\"formula\":\"c99\"", "quantity cycles" },
		{ "\"terms\":[]", "\"terms\":[6]", "\"terms\" is wrong" },
		{ "\"schema\":1", "\"schema\":9", "\"schema\" is wrong" },
		{ "\"counters\":[", "\"counters\":[{},", "\"counters\" is wrong" },
		{ "\"sampled\":[", "\"sampled\":[{},{},{},{},", "\"sampled\" is wrong" },
		{ "\"time\":", "\"time\":-", "\"time\" is wrong" },
		{ "\"node\":0,\"kind\":0", "\"kind\":1", "\"kind\" is wrong" },
		{ "\"process\":2", "\"process\":1", "\"process\" is wrong" },
		{ "\"parent\":2", "\"parent\":3", "\"parent\" is wrong" },
		{ "\"readings\":[", "\"readings\":[1,", "\"readings\" is wrong" },
		{ "\"builtin\":[", "\"builtin\":[-", "\"builtin\" is wrong" },
		{ "\"denied\"", "\"busy\"", "\"events_missing\" is wrong" },
		{ "\"id\":\"1", "\"id\":\"91", "\"id\" is wrong" },
		{ "\"process\",\"id\"", "\"process\",\"no\"", "\"id\" is wrong" },
		{ "\"task\":1", "\"task\":99", "\"task\" is wrong" },
		{ "\"event\":0", "\"event\":1", "\"event\" is wrong" },
		{ "\"stack\":[0,1,2]", "\"stack\":[]", "\"stack\" is wrong" },
		{ "\"stack\":[0", "\"stack\":[70", "\"stack\" is wrong" },
		{ "\"index\":0", "\"index\":1", "\"index\" is wrong" },
		{ "{\"type\":\"end\"}", "{\"type\":\"end\"", "not JSON" },
	};
	AUTO_FREE char *path = recorded(1, NEVER, 0);
	AUTO_FREE char *text = unpacked(path);

	for (size_t i = 0; i < COUNT_OF(edits); i++) {
		const char *at = strstr(text, edits[i][0]);
		struct error err;

		assert_non_null(at);
		AUTO_FREE char *edited = xasprintf("%.*s%s%s", (int)(at - text), text, edits[i][1],
						   at + strlen(edits[i][0]));
		pack(path, edited);
		AUTO(source) struct source *source = replay_open(path, &err);
		if (source)
			assert_int_equal(read_on(source, &(unsigned){ 0 }, &err), SOURCE_FAILED);
		assert_contains(err.cause, edits[i][2]);
		assert_false(err.usage);
	}
}

TEST(a_recording_is_private_and_never_overwritten)
{
	AUTO_FREE char *path = recorded(1, NEVER, 0);
	struct stat before, after;
	struct error err;

	assert_int_equal(stat(path, &before), 0);
	assert_int_equal(before.st_mode & 0777, 0600);
	assert_null(recorder_open(path, &err));
	assert_contains(err.cause, "exists");
	assert_null(output_open(&(struct output_setup){ FORMAT_JSON, path }, &err));
	assert_contains(err.cause, "is a recording");
	assert_int_equal(stat(path, &after), 0);
	assert_int_equal(after.st_size, before.st_size);
}
