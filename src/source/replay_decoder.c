#include "replay_decoder.h"

#include "base/text.h"

void decoder_clear(struct decoder *decoder)
{
	snapshot_release(TAKE(decoder->draft));
}

static bool start_chunk(struct decoder *decoder, const json_t *line, struct error *err)
{
	const char *format = json_string_value(json_object_get(line, "format"));
	uint64_t version, interval;

	if (!format || strcmp(format, RECORDING_FORMAT) != 0)
		return line_refuse("format", err);
	decoder->recognised = true;
	if (!wide_decode(json_object_get(line, "version"), &version) || version == 0)
		return line_refuse("version", err);
	decoder->newer = version > RECORDING_VERSION;
	if (decoder->newer)
		return fail(err, 0, "version %ju", (uintmax_t)version);
	if (!wide_decode(json_object_get(line, "interval"), &interval))
		return line_refuse("interval", err);
	if (interval != decoder->position)
		return fail(err, 0, "%s",
			    interval ? "a part is missing or out of order"
				     : "another recording was joined to it");
	names_start_chunk(decoder->names);
	return true;
}

static bool start_interval(struct decoder *decoder, const json_t *line, struct error *err)
{
	const struct schema *schema = names_schema(decoder->names, line, err);

	if (!schema)
		return false;
	decoder->draft = snapshot_create(schema);
	return line_decode(LINE_INTERVAL, line, decoder->draft, err) &&
	       line_get_states(line, decoder->draft, err);
}

static bool add_notice(struct decoder *decoder, const json_t *line, struct error *err)
{
	struct notice notice = { .text = "" };

	if (decoder->draft->notices.count == RECORDING_MAX_NOTICES)
		return fail(err, 0, "it has more than %d notices", RECORDING_MAX_NOTICES);
	if (!line_decode(LINE_NOTICE, line, &notice, err))
		return false;
	snapshot_add_notice(decoder->draft, notice.topic, "%s", notice.text);
	return true;
}

static bool add_cpu(struct decoder *decoder, const json_t *line, struct error *err)
{
	struct snapshot *snapshot = decoder->draft;

	if (snapshot->cpus.count == RECORDING_MAX_CPUS)
		return fail(err, 0, "it has more than %d CPUs", RECORDING_MAX_CPUS);
	struct cpu_record *cpu = snapshot_add_cpu(snapshot, 0);
	return line_decode(LINE_CPU, line, cpu, err) &&
	       (cpu->kind < snapshot->schema->kinds.count || line_refuse("kind", err)) &&
	       line_get_counts(line, cpu->counts, snapshot->schema, err);
}

static bool add_task(struct decoder *decoder, const json_t *line, struct error *err)
{
	const struct process *process = names_process(decoder->names, line, err);

	if (!process)
		return false;
	struct record *record = snapshot_add_record(decoder->draft, process, 0, 0, "");
	return line_decode(LINE_TASK, line, record, err) &&
	       line_get_counts(line, record->counts, decoder->draft->schema, err);
}

static bool add_sample(struct decoder *decoder, const json_t *line, struct error *err)
{
	const json_t *stack = json_object_get(line, "stack");
	struct frame frames[MAX_STACK_DEPTH];
	struct sample sample = { .depth = json_array_size(stack), .frames = frames };

	if (!line_decode(LINE_SAMPLE, line, &sample, err))
		return false;
	if (sample.record >= decoder->draft->records.count)
		return line_refuse("task", err);
	if (sample.event >= decoder->draft->sampling.event_count)
		return line_refuse("event", err);
	if (json_array_size(stack) == 0 || json_array_size(stack) > MAX_STACK_DEPTH)
		return line_refuse("stack", err);
	for (size_t i = 0; i < sample.depth; i++) {
		const struct frame *frame =
			names_frame(decoder->names, json_array_get(stack, i), err);

		if (!frame)
			return false;
		frames[i] = *frame;
	}
	snapshot_add_sample(decoder->draft, &sample);
	return true;
}

static bool end_interval(struct decoder *decoder, __attribute__((unused)) const json_t *line,
			 __attribute__((unused)) struct error *err)
{
	decoder->position++;
	decoder->length = 0;
	return true;
}

static const struct {
	bool (*take)(struct decoder *decoder, const json_t *line, struct error *err);
	bool inside; // an interval
} handlers[LINE_TYPE_COUNT] = {
	[LINE_RECORDING] = { start_chunk, false }, [LINE_INTERVAL] = { start_interval, false },
	[LINE_NOTICE] = { add_notice, true },	   [LINE_CPU] = { add_cpu, true },
	[LINE_TASK] = { add_task, true },	   [LINE_SAMPLE] = { add_sample, true },
	[LINE_END] = { end_interval, true },
};

static bool is_content(enum line_type type)
{
	return handlers[type].inside && type != LINE_END;
}

// Sees the type without parsing, where the line is spelt as the recorder spells it.
static bool looks_like_content(const char *text, size_t length)
{
	static const char start[] = "{\"type\":\"";
	const size_t before = sizeof start - 1;

	if (length <= before || memcmp(text, start, before) != 0)
		return false;
	for (enum line_type type = LINE_NOTICE; is_content(type); type++) {
		size_t size = strlen(line_type_names[type]);

		if (length > before + size &&
		    memcmp(text + before, line_type_names[type], size) == 0)
			return true;
	}
	return false;
}

static bool take_line(struct decoder *decoder, const json_t *line, size_t length,
		      struct snapshot **out, struct error *err)
{
	const char *name = json_string_value(json_object_get(line, "type"));
	int type = name ? text_to_choice(name, line_type_names, LINE_TYPE_COUNT) : -1;

	if (type < 0 || (!decoder->recognised && type != LINE_RECORDING))
		return line_refuse("type", err);
	if (!handlers[type].take)
		return names_define(decoder->names, type, line, length, err);
	if (handlers[type].inside != (decoder->draft != NULL))
		return fail(err, 0, "a line of type \"%s\" is out of place", name);
	if (decoder->skipping && is_content(type))
		return true;
	if (!handlers[type].take(decoder, line, err))
		return false;
	if (type == LINE_END)
		*out = TAKE(decoder->draft);
	return true;
}

bool decoder_take(struct decoder *decoder, const char *text, size_t length, struct snapshot **out,
		  struct error *err)
{
	json_error_t problem;

	decoder->length += length + 1;
	// The chunk's first line comes on top of what the recorder measured.
	if (MAX(decoder->length, decoder->draft ? recording_interval_bytes(decoder->draft) : 0) >
	    RECORDING_MAX_INTERVAL_BYTES + RECORDING_MAX_LINE_BYTES)
		return fail(err, 0, "it is larger than %d MiB", RECORDING_MAX_INTERVAL_BYTES >> 20);
	if (decoder->skipping && decoder->draft && looks_like_content(text, length))
		return true;

	json_auto_t *line = json_loadb(text, length, 0, &problem);
	if (!line)
		return fail(err, 0, "a line is not JSON (%s)", problem.text);
	return take_line(decoder, line, length, out, err);
}
