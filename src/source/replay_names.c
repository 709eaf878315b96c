#include "replay_names.h"

#include "base/text.h"
#include "output/shelf.h"

// Estimates of memory: for an item beside its text, and for each byte of a compiled schema.
enum { ITEM_BYTES = 192, SCHEMA_GROWTH = 32 };

struct names {
	struct map *shelf;
	size_t bytes;
	ARRAY(struct frame) functions;
	struct schema *draft; // or NULL; complete when an interval names it
	uint64_t draft_key;
	size_t draft_length;
};

struct names *names_create(void)
{
	struct names *names = NEW(struct names);

	names->shelf = shelf_create();
	return names;
}

void names_destroy(struct names *names)
{
	if (!names)
		return;
	schema_release(names->draft);
	free(names->functions.items);
	map_destroy(names->shelf);
	free(names);
}

void names_start_chunk(struct names *names)
{
	schema_release(TAKE(names->draft));
	names->functions.count = 0;
	names->bytes = shelf_sweep(names->shelf);
}

static bool get_key(const json_t *line, const char *member, uint64_t *key, struct error *err)
{
	return wide_decode(json_object_get(line, member), key) || line_refuse(member, err);
}

static struct shelved *find(const struct names *names, enum line_type type, const json_t *line,
			    const char *member, struct error *err)
{
	uint64_t key;
	struct shelved *item =
		get_key(line, member, &key, err) ? map_find(names->shelf, &key) : NULL;

	if (item && item->type == type)
		return item;
	line_refuse(member, err);
	return NULL;
}

static bool charge(struct names *names, struct shelved *item, size_t bytes, struct error *err)
{
	if (item)
		item->bytes += bytes;
	names->bytes += bytes;
	return names->bytes <= RECORDING_MAX_NAME_BYTES ||
	       fail(err, 0, "its names take more than %d MiB", RECORDING_MAX_NAME_BYTES >> 20);
}

// An object that is still there from an earlier chunk stays, since totals go by its address.
static bool shelve(struct names *names, uint64_t key, enum line_type type, const void *object,
		   size_t length, struct error *err)
{
	return map_find(names->shelf, &key) ||
	       charge(names, shelf_add(names->shelf, key, type, object), length + ITEM_BYTES, err);
}

static bool start_schema(struct names *names, const json_t *line, size_t length, struct error *err)
{
	schema_release(names->draft);
	names->draft = schema_create();
	names->draft_length = length;
	return get_key(line, "key", &names->draft_key, err) &&
	       line_decode(LINE_SCHEMA, line, names->draft, err);
}

static bool add_metric(struct schema *schema, const json_t *line, struct error *err)
{
	const json_t *terms = json_object_get(line, "terms");
	struct metric *metric = ARRAY_ADD(&schema->metrics);
	uint64_t term;

	for (size_t i = 0; i < json_array_size(terms); i++) {
		if (i == MAX_TERMS || !wide_decode(json_array_get(terms, i), &term) ||
		    term >= schema->terms.count)
			return line_refuse("terms", err);
		*ARRAY_ADD(&metric->terms) = term;
	}
	return line_decode(LINE_METRIC, line, metric, err);
}

static bool add_to_schema(struct names *names, enum line_type type, const json_t *line,
			  size_t length, struct error *err)
{
	struct schema *schema = names->draft;

	if (!schema)
		return fail(err, 0, "a %s is outside a schema", line_type_names[type]);
	if ((names->draft_length += length) > RECORDING_MAX_SCHEMA_BYTES)
		return fail(err, 0, "a schema is larger than %d MiB",
			    RECORDING_MAX_SCHEMA_BYTES >> 20);
	switch (type) {
	case LINE_KIND:
		return line_decode(type, line, ARRAY_ADD(&schema->kinds), err);
	case LINE_COUNTER:
		return line_decode(type, line, ARRAY_ADD(&schema->counters), err);
	case LINE_TERM:
		return line_decode(type, line, ARRAY_ADD(&schema->terms), err);
	case LINE_HINT:
		return line_decode(type, line, ARRAY_ADD(&schema->hints), err);
	default:
		return add_metric(schema, line, err);
	}
}

static bool define_process(struct names *names, const json_t *line, struct error *err)
{
	struct process from = { 0 };
	uint64_t key;

	if (!get_key(line, "key", &key, err) || !line_decode(LINE_PROCESS, line, &from, err))
		return false;
	if (!from.id) // 0 stands for no process
		return line_refuse("id", err);
	if (json_object_get(line, "parent")) {
		const struct shelved *parent = find(names, LINE_PROCESS, line, "parent", err);

		if (!parent)
			return false;
		from.parent = parent->object;
	}
	// A total may hold a great many exited processes, and no report prints their command lines.
	if (names->bytes > RECORDING_MAX_NAME_BYTES / 2)
		from.command_line = NULL;

	AUTO(process) struct process *process = process_create(&from);
	size_t length = strlen(process->command) + strlen(process->command_line) +
			strlen(process->user) + strlen(process->cgroup);
	return shelve(names, key, LINE_PROCESS, process, length, err);
}

static bool define_module(struct names *names, const json_t *line, size_t length, struct error *err)
{
	struct module from = { .name = "", .path = "" };
	char note[ERROR_LINE_SIZE];
	uint64_t key;

	if (!get_key(line, "key", &key, err) || !line_decode(LINE_MODULE, line, &from, err))
		return false;
	AUTO(module) struct module *module = named_module_create(from.name, from.path, from.kernel);
	if (!shelve(names, key, LINE_MODULE, module, length + 2 * ITEM_BYTES + sizeof note, err))
		return false;
	struct shelved *item = find(names, LINE_MODULE, line, "key", err);
	if (item)
		string_set(&((struct module *)item->object)->note,
			   from.note ? text_clean_into(note, sizeof note, from.note) : NULL);
	return item;
}

static bool define_function(struct names *names, const json_t *line, size_t length,
			    struct error *err)
{
	struct shelved *item = find(names, LINE_MODULE, line, "module", err);
	struct function from = { .name = "" };
	uint64_t index;

	if (!item || !get_key(line, "index", &index, err) ||
	    !line_decode(LINE_FUNCTION, line, &from, err))
		return false;
	if (index != names->functions.count)
		return line_refuse("index", err);

	uint64_t offset = named_module_offset(item->object, from.name, from.full_name, from.start);
	*ARRAY_ADD(&names->functions) = (struct frame){ item->object, offset };
	// Offsets are handed out in order, so one that we have seen is a name that it has already.
	if (offset < item->next_offset)
		return charge(names, NULL, 2 * sizeof(struct frame), err);
	item->next_offset = offset + 1;
	return charge(names, item, 2 * length + ITEM_BYTES, err);
}

bool names_define(struct names *names, enum line_type type, const json_t *line, size_t length,
		  struct error *err)
{
	switch (type) {
	case LINE_SCHEMA:
		return start_schema(names, line, length, err);
	case LINE_PROCESS:
		return define_process(names, line, err);
	case LINE_MODULE:
		return define_module(names, line, length, err);
	case LINE_FUNCTION:
		return define_function(names, line, length, err);
	default:
		return add_to_schema(names, type, line, length, err);
	}
}

const struct schema *names_schema(struct names *names, const json_t *line, struct error *err)
{
	AUTO(schema) struct schema *draft = TAKE(names->draft);

	if (draft && !map_find(names->shelf, &names->draft_key) &&
	    !(schema_link(draft, err) && shelve(names, names->draft_key, LINE_SCHEMA, draft,
						names->draft_length * SCHEMA_GROWTH, err)))
		return NULL;
	const struct shelved *item = find(names, LINE_SCHEMA, line, "schema", err);
	return item ? item->object : NULL;
}

struct process *names_process(const struct names *names, const json_t *line, struct error *err)
{
	const struct shelved *item = find(names, LINE_PROCESS, line, "process", err);

	return item ? item->object : NULL;
}

const struct frame *names_frame(const struct names *names, const json_t *index, struct error *err)
{
	uint64_t number;

	if (wide_decode(index, &number) && number < names->functions.count)
		return &names->functions.items[number];
	line_refuse("stack", err);
	return NULL;
}
