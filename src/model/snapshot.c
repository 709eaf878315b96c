#include "model/snapshot.h"

#include "base/arena.h"
#include "base/format.h"
#include "base/text.h"

static void *allocate(struct snapshot *snapshot, size_t size)
{
	snapshot->arena_bytes += size;
	return arena_allocate(snapshot->arena, size);
}

static size_t counts_size(const struct schema *schema)
{
	return sizeof(struct counts) + schema->counters.count * sizeof(struct reading);
}

struct snapshot *snapshot_create(const struct schema *schema)
{
	struct snapshot *snapshot = NEW(struct snapshot);

	snapshot->references = 1;
	snapshot->schema = schema_share(schema);
	snapshot->arena = arena_create();
	snapshot->counter_states =
		allocate(snapshot, schema->counters.count * sizeof *snapshot->counter_states);
	return snapshot;
}

struct snapshot *snapshot_share(const struct snapshot *snapshot)
{
	struct snapshot *shared = (struct snapshot *)snapshot;

	shared->references++;
	return shared;
}

void snapshot_release(struct snapshot *snapshot)
{
	if (!snapshot || --snapshot->references > 0)
		return;
	FOR_EACH (record, &snapshot->records) {
		process_release(record->process);
		process_release(record->former);
	}
	FOR_EACH (sample, &snapshot->samples)
		for (unsigned i = 0; i < sample->depth; i++)
			module_release(sample->frames[i].module);
	free(snapshot->records.items);
	free(snapshot->cpus.items);
	free(snapshot->samples.items);
	free(snapshot->notices.items);
	arena_destroy(snapshot->arena);
	schema_release(snapshot->schema);
	free(snapshot);
}

struct record *snapshot_add_record(struct snapshot *snapshot, const struct process *process,
				   uint64_t id, int tid, const char *name)
{
	struct record *record = ARRAY_ADD(&snapshot->records);

	record->process = process_share(process);
	record->id = id;
	record->tid = tid;
	record->cpu = -1;
	record->threads = 1;
	record->counts = allocate(snapshot, counts_size(snapshot->schema));
	text_clean_into(record->name, sizeof record->name, name ? name : process->command);
	return record;
}

struct cpu_record *snapshot_add_cpu(struct snapshot *snapshot, int cpu)
{
	struct cpu_record *record = ARRAY_ADD(&snapshot->cpus);

	record->cpu = record->core = cpu;
	record->counts = allocate(snapshot, counts_size(snapshot->schema));
	return record;
}

void snapshot_add_sample(struct snapshot *snapshot, const struct sample *sample)
{
	struct frame *frames = allocate(snapshot, sample->depth * sizeof *frames);
	struct sample copy = *sample;

	for (unsigned i = 0; i < sample->depth; i++)
		frames[i] = (struct frame){ module_share(sample->frames[i].module),
					    sample->frames[i].offset };
	copy.frames = frames;
	copy.function = NULL;
	*ARRAY_ADD(&snapshot->samples) = copy;
}

void snapshot_add_notice(struct snapshot *snapshot, enum notice_topic topic, const char *format,
			 ...)
{
	char raw[ERROR_LINE_SIZE];

	FORMAT_INTO(raw, format);

	AUTO_FREE char *text = text_clean(raw);
	FOR_EACH (notice, &snapshot->notices)
		if (strcmp(notice->text, text) == 0)
			return;
	size_t size = strlen(text) + 1;
	*ARRAY_ADD(&snapshot->notices) =
		(struct notice){ topic, memcpy(allocate(snapshot, size), text, size) };
}

size_t snapshot_bytes(const struct snapshot *snapshot)
{
	enum { ARENA_CHUNK_BYTES = 4096, PROCESS_STRING_BYTES = 128 };
	size_t bytes = sizeof *snapshot + ARENA_CHUNK_BYTES + snapshot->arena_bytes +
		       snapshot->records.capacity * sizeof(struct record) +
		       snapshot->cpus.capacity * sizeof(struct cpu_record) +
		       snapshot->samples.capacity * sizeof(struct sample);

	// Only snapshots keep an exited process in memory.
	FOR_EACH (record, &snapshot->records)
		if (record->process->exited)
			bytes += sizeof(struct process) + PROCESS_STRING_BYTES;
	return bytes;
}

void counts_add(struct counts *sum, const struct counts *more, const struct schema *schema)
{
	sum->builtins_missing = MAX(sum->builtins_missing, more->builtins_missing);
	sum->events_missing = MAX(sum->events_missing, more->events_missing);
	sum->absent |= more->absent;
	sum->lent_ns += more->lent_ns;
	sum->borrowed_ns += more->borrowed_ns;
	for (int i = 0; i < BUILTIN_COUNT; i++)
		sum->builtin[i] += more->builtin[i];
	for (size_t i = 0; i < schema->counters.count; i++)
		reading_add(&sum->readings[i], more->readings[i]);
}

bool counts_ran(const struct counts *counts, const struct schema *schema)
{
	bool ran = counts->builtin[BUILTIN_CPU_NS] > 0;

	for (size_t i = 0; !ran && i < schema->counters.count; i++)
		ran = counts->readings[i].count > 0;
	return ran;
}
