#include "encoder.h"

#include "json_print.h"
#include "output/shelf.h"

struct written_function {
	uint64_t address, index;
};

struct encoder {
	struct map *shelf;     // by address
	struct map *functions; // of this chunk, by address; the shelf holds their modules
	uint64_t last_serial, chunk;
	FILE *out;
};

struct encoder *encoder_create(void)
{
	struct encoder *encoder = NEW(struct encoder);

	encoder->shelf = shelf_create();
	encoder->functions = map_create(MAP_WORD, free);
	return encoder;
}

void encoder_destroy(struct encoder *encoder)
{
	if (!encoder)
		return;
	map_destroy(encoder->functions);
	map_destroy(encoder->shelf);
	free(encoder);
}

// jansson's 17 digits bring every double back unchanged.
static void emit(const struct encoder *encoder, json_t *line)
{
	json_print(line, JSON_COMPACT, encoder->out);
	fputc('\n', encoder->out);
}

void encoder_start_chunk(struct encoder *encoder, uint64_t interval, FILE *out)
{
	json_t *line = line_encode(LINE_RECORDING, NULL);

	encoder->out = out;
	encoder->chunk++;
	map_clear(encoder->functions);
	shelf_sweep(encoder->shelf);
	json_object_set_new(line, "format", json_string(RECORDING_FORMAT));
	line_put_number(line, "version", RECORDING_VERSION);
	line_put_number(line, "interval", interval);
	emit(encoder, line);
}

static struct shelved *shelve(struct encoder *encoder, enum line_type type, const void *object)
{
	uint64_t address = (uintptr_t)object;
	struct shelved *item = map_find(encoder->shelf, &address);

	if (!item) {
		item = shelf_add(encoder->shelf, address, type, object);
		item->serial = ++encoder->last_serial;
	}
	return item;
}

// Sets *key. Returns the line that defines the object, or NULL if this chunk has that already.
static json_t *define(struct encoder *encoder, enum line_type type, const void *object,
		      uint64_t *key)
{
	struct shelved *item = shelve(encoder, type, object);

	*key = item->serial;
	if (item->chunk == encoder->chunk)
		return NULL;
	item->chunk = encoder->chunk;
	json_t *line = line_encode(type, object);
	line_put_number(line, "key", *key);
	return line;
}

static json_t *metric_line(const struct metric *metric)
{
	json_t *line = line_encode(LINE_METRIC, metric), *terms = json_array();

	FOR_EACH (term, &metric->terms)
		json_array_append_new(terms, json_integer(*term));
	json_object_set_new(line, "terms", terms);
	return line;
}

static uint64_t define_schema(struct encoder *encoder, const struct schema *schema)
{
	uint64_t key;
	json_t *line = define(encoder, LINE_SCHEMA, schema, &key);

	if (!line)
		return key;
	emit(encoder, line);
	FOR_EACH (kind, &schema->kinds)
		emit(encoder, line_encode(LINE_KIND, kind));
	FOR_EACH (counter, &schema->counters)
		emit(encoder, line_encode(LINE_COUNTER, counter));
	FOR_EACH (term, &schema->terms)
		emit(encoder, line_encode(LINE_TERM, term));
	FOR_EACH (metric, &schema->metrics)
		emit(encoder, metric_line(metric));
	FOR_EACH (hint, &schema->hints)
		emit(encoder, line_encode(LINE_HINT, hint));
	return key;
}

static uint64_t define_process(struct encoder *encoder, const struct process *process)
{
	uint64_t key;
	json_t *line = define(encoder, LINE_PROCESS, process, &key);

	if (line && process->parent)
		line_put_number(line, "parent", define_process(encoder, process->parent));
	if (line)
		emit(encoder, line);
	return key;
}

// Its note may have changed since it was written, as when a JIT's map has appeared.
static uint64_t define_module(struct encoder *encoder, const struct module *module)
{
	struct shelved *item = shelve(encoder, LINE_MODULE, module);
	uint64_t key, note = module->note ? hash_string(module->note, 0) : 0;

	if (item->note != note)
		item->chunk = 0;
	item->note = note;
	json_t *line = define(encoder, LINE_MODULE, module, &key);
	if (line)
		emit(encoder, line);
	return key;
}

static uint64_t define_function(struct encoder *encoder, const struct frame *frame)
{
	const struct function *function =
		frame->module->ops->find(frame->module, frame->offset, true);
	uint64_t address = (uintptr_t)function;
	struct written_function *written = map_find(encoder->functions, &address);

	if (written)
		return written->index;
	written = NEW(struct written_function);
	*written = (struct written_function){ address, map_count(encoder->functions) };
	map_add(encoder->functions, written);

	json_t *line = line_encode(LINE_FUNCTION, function);
	if (strcmp(function->name, function->full_name) == 0)
		json_object_del(line, "full_name");
	line_put_number(line, "module", define_module(encoder, frame->module));
	line_put_number(line, "index", written->index);
	emit(encoder, line);
	return written->index;
}

static json_t *sample_line(struct encoder *encoder, const struct sample *sample)
{
	json_t *line = line_encode(LINE_SAMPLE, sample), *stack = json_array();

	for (size_t i = 0; i < sample->depth; i++)
		json_array_append_new(stack,
				      wide_encode(define_function(encoder, &sample->frames[i])));
	define_module(encoder, sample->frames->module);
	json_object_set_new_nocheck(line, "stack", stack);
	return line;
}

static json_t *task_line(struct encoder *encoder, const struct record *record,
			 const struct schema *schema)
{
	json_t *line = line_encode(LINE_TASK, record);

	line_put_number(line, "process", define_process(encoder, record->process));
	line_put_counts(line, record->counts, schema);
	return line;
}

static json_t *cpu_line(const struct cpu_record *cpu, const struct schema *schema)
{
	json_t *line = line_encode(LINE_CPU, cpu);

	line_put_counts(line, cpu->counts, schema);
	return line;
}

void encoder_write(struct encoder *encoder, const struct snapshot *snapshot, FILE *out)
{
	json_t *line = line_encode(LINE_INTERVAL, snapshot);

	encoder->out = out;
	line_put_number(line, "schema", define_schema(encoder, snapshot->schema));
	line_put_states(line, snapshot);
	emit(encoder, line);
	for (size_t i = 0; i < MIN(snapshot->notices.count, RECORDING_MAX_NOTICES); i++)
		emit(encoder, line_encode(LINE_NOTICE, &snapshot->notices.items[i]));
	FOR_EACH (cpu, &snapshot->cpus)
		emit(encoder, cpu_line(cpu, snapshot->schema));
	FOR_EACH (record, &snapshot->records)
		emit(encoder, task_line(encoder, record, snapshot->schema));
	FOR_EACH (sample, &snapshot->samples)
		emit(encoder, sample_line(encoder, sample));
	emit(encoder, line_encode(LINE_END, NULL));
}
