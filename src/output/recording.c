// The members of each line. Recordings outlive the program: add keys, but change none.
#include "member.h"

#include <endian.h>
#include <float.h>
#include <limits.h>
#include <zstd.h>

_Static_assert(BUILTIN_COUNT == 9, "a version 1 recording has nine built-in quantities");

size_t recording_interval_bytes(const struct snapshot *snapshot)
{
	return snapshot->arena_bytes + snapshot->records.count * sizeof(struct record) +
	       snapshot->samples.count * sizeof(struct sample);
}

struct marker marker_create(uint64_t offset, uint64_t interval)
{
	return (struct marker){
		.magic = htole32(ZSTD_MAGIC_SKIPPABLE_START + 7),
		.size = htole32(sizeof(struct marker) - offsetof(struct marker, tag)),
		.tag = RECORDING_FORMAT,
		.offset = htole64(offset),
		.interval = htole64(interval),
	};
}

bool marker_is_at(const struct marker *marker, uint64_t offset)
{
	struct marker expected = marker_create(offset, 0);

	return memcmp(marker, &expected, offsetof(struct marker, interval)) == 0;
}

const char *const line_type_names[LINE_TYPE_COUNT] = {
	"recording", "schema",	 "kind",     "counter", "term", "metric", "hint",   "process",
	"module",    "function", "interval", "notice",	"cpu",	"task",	  "sample", "end",
};

static const char *const process_kinds[PROCESS_KIND_COUNT] = {
	"user", "kernel", "idle", "outside", "overflow", "unaccounted", "children",
};
static const char *const notice_topics[NOTICE_TOPIC_COUNT] = { "counting", "sampling" };

// Each describes a member of the struct that ITEM names.
#define KEYED(key, name, ...)                                                                      \
	{                                                                                          \
		key, offsetof(ITEM, name), sizeof(((ITEM *)NULL)->name), __VA_ARGS__               \
	}
#define TEXT(name) KEYED(#name, name, MEMBER_TEXT)
#define BORROWED(name) KEYED(#name, name, MEMBER_BORROWED)
#define CHARS(name) KEYED(#name, name, MEMBER_CHARS)
#define UNSIGNED(name, most) KEYED(#name, name, MEMBER_UNSIGNED, 0, most)
#define WIDE(name) UNSIGNED(name, 0x1p64)
#define SPARSE(name) KEYED(#name, name, MEMBER_UNSIGNED, 0, 0x1p64, .sparse = true)
#define INT(name, least, most) KEYED(#name, name, MEMBER_INT, least, most)
#define REAL(name, least, most) KEYED(#name, name, MEMBER_REAL, least, most)
#define FLAG(name) KEYED(#name, name, MEMBER_FLAG)
#define CHOICE(name, names) KEYED(#name, name, MEMBER_CHOICE, 0, 0, names, COUNT_OF(names))

enum { MAX_CPU = RECORDING_MAX_CPUS - 1, MAX_PLACE = 1 << 24, MAX_TASKS = 1 << 30 };
#define YEAR_10000 253402300800.0

// clang-format off
#define ITEM struct schema
static const struct member schema_members[] = {
	TEXT(host), TEXT(cpu_model), TEXT(set), TEXT(description), TEXT(simulation),
	CHOICE(level, level_names), { 0 } };
#undef ITEM

#define ITEM struct core_kind
static const struct member kind_members[] = { TEXT(name), UNSIGNED(counters, 1024), { 0 } };
#undef ITEM

#define ITEM struct counter
static const struct member counter_members[] = {
	TEXT(event), TEXT(encoding), UNSIGNED(kind, MAX_CORE_KINDS - 1), FLAG(hardware), { 0 } };
#undef ITEM

#define ITEM struct term
_Static_assert(MAX_CORE_KINDS == 3, "a key for each part");
static const struct member term_members[] = {
	TEXT(name), TEXT(key), TEXT(label), TEXT(sample_event), CHOICE(missing, reason_names),
	TEXT(why), KEYED("formula", parts[0].text, MEMBER_TEXT),
	KEYED("formula_1", parts[1].text, MEMBER_TEXT),
	KEYED("formula_2", parts[2].text, MEMBER_TEXT), { 0 } };
#undef ITEM

#define ITEM struct metric
static const struct member metric_members[] = {
	TEXT(name), TEXT(title), TEXT(unit), TEXT(help), TEXT(usual), TEXT(advice),
	TEXT(total_title), TEXT(bar), TEXT(sample_event),
	KEYED("formula", expression.text, MEMBER_TEXT), INT(decimals, 0, 9),
	INT(priority, INT_MIN, INT_MAX), FLAG(hidden), FLAG(headline), FLAG(graded),
	REAL(warning, -DBL_MAX, DBL_MAX), REAL(alarm, -DBL_MAX, DBL_MAX), { 0 } };
#undef ITEM

#define ITEM struct hint
static const struct member hint_members[] = {
	TEXT(name), TEXT(help), TEXT(sample_event),
	KEYED("condition", condition.text, MEMBER_TEXT), { 0 } };
#undef ITEM

#define ITEM struct process
static const struct member process_members[] = {
	WIDE(id), CHOICE(kind, process_kinds), INT(pid, 0, INT_MAX), UNSIGNED(uid, UINT32_MAX),
	WIDE(start_ticks), FLAG(exited), BORROWED(command), BORROWED(command_line), BORROWED(user),
	BORROWED(cgroup), { 0 } };
#undef ITEM

#define ITEM struct module
static const struct member module_members[] = {
	BORROWED(name), BORROWED(path), BORROWED(note), FLAG(kernel), { 0 } };
#undef ITEM

#define ITEM struct function
static const struct member function_members[] = {
	WIDE(start), BORROWED(name), BORROWED(full_name), { 0 } };
#undef ITEM

#define ITEM struct snapshot
static const struct member interval_members[] = {
	REAL(time, 0, YEAR_10000), WIDE(interval_ns), CHARS(engine), CHARS(scope), FLAG(per_cpu),
	FLAG(partial), WIDE(uncounted_tasks), WIDE(own_cpu_ns), WIDE(read_cost_ns),
	KEYED("sample_frequency", sampling.frequency, MEMBER_UNSIGNED, 0, UINT32_MAX),
	KEYED("call_graph", sampling.call_graph, MEMBER_FLAG),
	KEYED("lost_samples", sampling.lost, MEMBER_UNSIGNED, 0, 0x1p64),
	KEYED("throttled_samples", sampling.throttled, MEMBER_UNSIGNED, 0, 0x1p64), { 0 } };
#undef ITEM

#define ITEM struct counter_state
static const struct member state_members[] = {
	UNSIGNED(group, UINT32_MAX), CHOICE(missing, reason_names), { 0 } };
#undef ITEM

#define ITEM __typeof__(*((struct sampling *)NULL)->events)
static const struct member sampled_members[] = { CHARS(name), FLAG(precise), { 0 } };
#undef ITEM

#define ITEM struct notice
static const struct member notice_members[] = {
	CHOICE(topic, notice_topics), BORROWED(text), { 0 } };
#undef ITEM

#define ITEM struct cpu_record
static const struct member cpu_members[] = {
	INT(cpu, 0, MAX_CPU), INT(core, -1, MAX_PLACE), INT(socket, -1, MAX_PLACE),
	INT(node, -1, MAX_PLACE), UNSIGNED(kind, MAX_CORE_KINDS - 1), FLAG(offline),
	WIDE(interval_ns), { 0 } };
#undef ITEM

#define ITEM struct record
static const struct member task_members[] = {
	WIDE(id), INT(tid, 0, INT_MAX), INT(cpu, -1, MAX_CPU), UNSIGNED(threads, MAX_TASKS),
	UNSIGNED(folded, MAX_TASKS), FLAG(exited), CHARS(name), { 0 } };
#undef ITEM

#define ITEM struct counts
static const struct member counts_members[] = {
	CHOICE(builtins_missing, reason_names), UNSIGNED(absent, UINT32_MAX),
	CHOICE(events_missing, reason_names), SPARSE(lent_ns), SPARSE(borrowed_ns), { 0 } };
#undef ITEM

#define ITEM struct sample
static const struct member sample_members[] = {
	KEYED("task", record, MEMBER_UNSIGNED, 0, UINT32_MAX), INT(cpu, -1, MAX_CPU),
	UNSIGNED(event, MAX_SAMPLE_EVENTS - 1), FLAG(cut), WIDE(count), WIDE(weight), { 0 } };
#undef ITEM
// clang-format on

static const struct member *const layouts[LINE_TYPE_COUNT] = {
	[LINE_SCHEMA] = schema_members,	    [LINE_KIND] = kind_members,
	[LINE_COUNTER] = counter_members,   [LINE_TERM] = term_members,
	[LINE_METRIC] = metric_members,	    [LINE_HINT] = hint_members,
	[LINE_PROCESS] = process_members,   [LINE_MODULE] = module_members,
	[LINE_FUNCTION] = function_members, [LINE_INTERVAL] = interval_members,
	[LINE_NOTICE] = notice_members,	    [LINE_CPU] = cpu_members,
	[LINE_TASK] = task_members,	    [LINE_SAMPLE] = sample_members,
};

json_t *line_encode(enum line_type type, const void *item)
{
	json_t *line = json_object();

	json_object_set_new_nocheck(line, "type", json_string_nocheck(line_type_names[type]));
	if (layouts[type])
		members_encode(layouts[type], item, line);
	return line;
}

bool line_decode(enum line_type type, const json_t *line, void *item, struct error *err)
{
	return members_decode(layouts[type], line, item, err);
}

static void put_numbers(json_t *line, const char *key, const void *numbers, size_t bytes)
{
	json_t *array = json_array();

	for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
		json_array_append_new(array, wide_encode(((const uint64_t *)numbers)[i]));
	json_object_set_new_nocheck(line, key, array);
}

static bool get_numbers(const json_t *line, const char *key, void *numbers, size_t bytes,
			struct error *err)
{
	const json_t *array = json_object_get(line, key);
	bool ok = json_array_size(array) == bytes / sizeof(uint64_t);

	for (size_t i = 0; ok && i < bytes / sizeof(uint64_t); i++)
		ok = wide_decode(json_array_get(array, i), (uint64_t *)numbers + i);
	return ok || line_refuse(key, err);
}

void line_put_counts(json_t *line, const struct counts *counts, const struct schema *schema)
{
	members_encode(counts_members, counts, line);
	put_numbers(line, "builtin", counts->builtin, sizeof counts->builtin);
	put_numbers(line, "readings", counts->readings,
		    schema->counters.count * sizeof *counts->readings);
}

bool line_get_counts(const json_t *line, struct counts *counts, const struct schema *schema,
		     struct error *err)
{
	return members_decode(counts_members, line, counts, err) &&
	       get_numbers(line, "builtin", counts->builtin, sizeof counts->builtin, err) &&
	       get_numbers(line, "readings", counts->readings,
			   schema->counters.count * sizeof *counts->readings, err);
}

static json_t *list_encode(const struct member *members, const void *items, size_t size,
			   size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++) {
		json_t *object = json_object();

		members_encode(members, (const char *)items + i * size, object);
		json_array_append_new(list, object);
	}
	return list;
}

static bool list_decode(const struct member *members, const json_t *list, void *items, size_t size,
			struct error *err)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!members_decode(members, json_array_get(list, i), (char *)items + i * size,
				    err))
			return false;
	return true;
}

void line_put_states(json_t *line, const struct snapshot *snapshot)
{
	const struct sampling *sampling = &snapshot->sampling;

	json_object_set_new(line, "counters",
			    list_encode(state_members, snapshot->counter_states,
					sizeof(struct counter_state),
					snapshot->schema->counters.count));
	json_object_set_new(line, "sampled",
			    list_encode(sampled_members, sampling->events, sizeof *sampling->events,
					sampling->event_count));
}

bool line_get_states(const json_t *line, struct snapshot *snapshot, struct error *err)
{
	const json_t *counters = json_object_get(line, "counters");
	const json_t *sampled = json_object_get(line, "sampled");
	struct sampling *sampling = &snapshot->sampling;

	if (json_array_size(counters) != snapshot->schema->counters.count)
		return line_refuse("counters", err);
	if (json_array_size(sampled) > MAX_SAMPLE_EVENTS)
		return line_refuse("sampled", err);
	sampling->event_count = json_array_size(sampled);
	return list_decode(state_members, counters, snapshot->counter_states,
			   sizeof(struct counter_state), err) &&
	       list_decode(sampled_members, sampled, sampling->events, sizeof *sampling->events,
			   err);
}
