#include "output/output.h"

#include "base/buffer.h"
#include "base/files.h"
#include "output/place.h"
#include "output/recording.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>

const char *const format_names[FORMAT_COUNT] = { "text", "csv", "json", "folded", "prometheus" };

static const struct writer *const writers[FORMAT_COUNT] = {
	[FORMAT_TEXT] = &text_writer,
	[FORMAT_CSV] = &csv_writer,
	[FORMAT_JSON] = &json_writer,
	[FORMAT_FOLDED] = &folded_writer,
	[FORMAT_PROMETHEUS] = &prometheus_writer,
};

struct output {
	struct buffer text; // first, so that spill() finds the rest
	int errnum;	    // of a write that failed
	struct output_setup setup;
	const struct writer *writer;
	void *state;
	char *name; // the path, or "standard output"
	struct place place;
	int fd;	     // -1 when each table replaces the file
	mode_t mode; // of such a file
	bool stale;  // the file holds what was there before, and keeps it until there is a table
};

static bool cannot_write(const struct output *output, struct error *err)
{
	return fail(err, errno, "cannot write to %s", output->name);
}

// The same name after --replay or --record and after -o is an easy slip, and a costly one.
static bool check_not_recording(const struct output *output, struct error *err)
{
	AUTO_PLACE struct place place = { 0 };
	struct error ignored;
	struct marker marker;

	if (!place_find(&place, output->name, &ignored) || !place.exists || !place_is_file(&place))
		return true;
	AUTO_CLOSE int fd = place_open(&place, O_RDONLY, 0, &ignored);
	if (read(fd, &marker, sizeof marker) != sizeof marker || !marker_is_at(&marker, 0))
		return true;
	fail_usage(err, "%s is a recording, which the report would destroy", output->name);
	return error_suggest(err, "give --output another name");
}

static mode_t mode_for_collectors(void)
{
	mode_t mask = umask(0077);

	umask(mask);
	return 0644 & ~mask;
}

static bool open_file(struct output *output, struct error *err)
{
	if (!place_find(&output->place, output->name, err) || !check_not_recording(output, err))
		return false;
	output->stale = place_is_file(&output->place);
	if (output->stale && output->writer->replaces_file) {
		output->mode = mode_for_collectors();
		return faccessat(output->place.directory, ".", W_OK, AT_EACCESS) == 0 ||
		       cannot_write(output, err);
	}
	output->fd = place_open(&output->place, O_WRONLY, 0666, err);
	return output->fd >= 0;
}

static bool open_destination(struct output *output, const char *path, struct error *err)
{
	bool standard = !path || strcmp(path, "-") == 0;

	output->name = xstrdup(standard ? "standard output" : path);
	if (!standard)
		return open_file(output, err);
	output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return output->fd >= 0 || cannot_write(output, err);
}

struct output *output_open(const struct output_setup *setup, struct error *err)
{
	struct output *output = NEW(struct output);
	const struct writer *writer = writers[setup->format];

	*output = (struct output){ .setup = *setup, .writer = writer, .fd = -1 };
	output->state = xcalloc(1, writer->state_size);
	if ((!writer->accepts || writer->accepts(setup, err)) &&
	    open_destination(output, setup->path, err))
		return output;
	(void)!output_close(output, &(struct error){ 0 });
	return NULL;
}

static void print_table(const struct output *output, const struct table *table, FILE *out)
{
	const struct snapshot *snapshot = table->snapshot;
	bool wanted = output->setup.symbols || output->setup.format == FORMAT_FOLDED;
	AUTO(window)
	struct window *window = wanted && snapshot->sampling.event_count
					? window_create(table, &snapshot, 1, 1, true)
					: NULL;
	struct report report = { &output->setup, table, snapshot, snapshot->schema, window };

	output->writer->write(output->state, &report, out);
}

static bool discard_stale(struct output *output, struct error *err)
{
	if (!check_not_recording(output, err))
		return false;
	output->stale = false;
	return output->fd < 0 || ftruncate(output->fd, 0) == 0 || cannot_write(output, err);
}

static void spill(struct buffer *text)
{
	struct output *output = (struct output *)text;

	if (!output->errnum && !file_write_all(output->fd, text->bytes, text->size))
		output->errnum = errno;
	text->size = 0;
}

// A table of usual size goes out in one write, so that a command's output does not land inside it.
bool output_write(struct output *output, const struct table *table, struct error *err)
{
	struct buffer *text = &output->text;

	if (output->stale && !discard_stale(output, err))
		return false;
	text->size = 0;
	text->spill = output->fd < 0 ? NULL : spill;
	print_table(output, table, buffer_stream(text));
	buffer_finish(text);
	if (output->fd < 0)
		return place_replace(&output->place, text->bytes, text->size, output->mode, err);
	spill(text);
	errno = output->errnum;
	return !errno || cannot_write(output, err);
}

bool output_close(struct output *output, struct error *err)
{
	if (!output)
		return true;
	bool ok = !output->writer->finish || output->writer->finish(output->state, err);

	if (output->fd >= 0 && close(output->fd) < 0)
		ok = cannot_write(output, err);
	buffer_clear(&output->text);
	place_clear(&output->place);
	free(output->state);
	free(output->name);
	free(output);
	return ok;
}
