#include "total_sum.h"

#include "base/arena.h"
#include "base/map.h"

#define NO_RECORD UINT32_MAX

// A process that keeps renaming itself must not make a total grow.
enum { MAX_NOTICES = 16, MAX_GUISES = 16 };

// The place in the sum of a record, CPU or sample with this key.
struct place {
	uint64_t key[2];
	uint32_t index;
};

// The newest version of a process.
struct version {
	uint64_t id;
	struct process *process;
	uint64_t guise; // of the records that are added now
	unsigned guises;
};

static void free_version(void *item)
{
	process_release(((struct version *)item)->process);
	free(item);
}

struct sum sum_create(const struct snapshot *like)
{
	struct sum sum = { snapshot_create(like->schema),      map_create(MAP_PAIR, NULL),
			   map_create(MAP_PAIR, NULL),	       map_create(MAP_PAIR, NULL),
			   map_create(MAP_WORD, free_version), arena_create() };

	memcpy(sum.snapshot->counter_states, like->counter_states,
	       like->schema->counters.count * sizeof *like->counter_states);
	return sum;
}

void sum_clear(struct sum *sum)
{
	snapshot_release(sum->snapshot);
	map_destroy(sum->records);
	map_destroy(sum->cpus);
	map_destroy(sum->samples);
	map_destroy(sum->versions);
	arena_destroy(sum->arena);
	*sum = (struct sum){ 0 };
}

// The index that the key has; `next` if it is new.
static uint32_t index_of(struct sum *sum, struct map *map, uint64_t a, uint64_t b, size_t next)
{
	struct place fresh = { { a, b }, (uint32_t)next };
	const struct place *place = map_find(map, fresh.key);

	if (!place)
		map_add(map, arena_copy(sum->arena, &fresh, sizeof fresh));
	return place ? place->index : fresh.index;
}

// Time in which a counter was broken goes in as time that was not counted.
static void add_counts(struct counts *sum, const struct counts *more, const struct snapshot *from)
{
	counts_add(sum, more, from->schema);
	for (size_t i = 0; i < from->schema->counters.count; i++) {
		if (from->counter_states[i].missing) {
			sum->readings[i].count -= more->readings[i].count;
			sum->readings[i].running_ns -= more->readings[i].running_ns;
		}
	}
}

// What it is grouped and selected by. A kernel thread's name tells only its present job.
static uint64_t guise_of(const struct process *process)
{
	return hash_string(process->kind == PROCESS_KERNEL ? "" : process->command,
			   hash_string(process->cgroup, process->uid));
}

static uint64_t folded_id(const struct process *process)
{
	return hash_string(process->command, hash_string(process->cgroup, process->uid));
}

static struct version *note_version(struct sum *sum, const struct process *process)
{
	struct version *version = map_find(sum->versions, &process->id);

	if (!version) {
		version = NEW(struct version);
		version->id = process->id;
		map_add(sum->versions, version);
	}
	if (version->process == process)
		return version;
	if (version->guises < MAX_GUISES && version->guise != guise_of(process)) {
		version->guise = guise_of(process);
		version->guises++;
	}
	process_release(version->process);
	version->process = process_share(process);
	return version;
}

// Intervals in which different things were missing stay apart, so that a gap in one lowers the
// coverage and does not blank the total.
static uint64_t variant_of(const struct record *record, const struct snapshot *from)
{
	uint64_t cpu = from->per_cpu ? (uint32_t)record->cpu + 1 : 0;

	return cpu << 32 | (record->counts->absent & 0xffff) << 8 | record->counts->events_missing;
}

// True the first time that a process is met in a guise.
static bool is_new(struct sum *sum, const struct process *process, uint64_t guise)
{
	size_t before = map_count(sum->records);

	index_of(sum, sum->records, ~process->id, guise, 0);
	return map_count(sum->records) > before;
}

static struct record *start_record(struct sum *sum, const struct record *record, uint64_t id,
				   bool fold)
{
	AUTO(process) struct process *standin = NULL;

	if (fold) {
		struct process like = *record->process;

		like.id = id;
		standin = process_create(&like);
	}

	struct record *kept =
		snapshot_add_record(sum->snapshot, fold ? standin : record->process, id, 0, NULL);
	kept->threads = 0;
	kept->former = process_share(record->former);
	return kept;
}

static uint32_t add_record(struct sum *sum, const struct snapshot *from,
			   const struct record *record, const struct merging *merging)
{
	struct snapshot *snapshot = sum->snapshot;
	bool fold = merging->fold_exited && record->process->exited;
	bool pooled = fold || (merging->fold_exited && record->exited);
	uint64_t id = fold     ? folded_id(record->process)
		      : pooled ? hash_string("exited threads", record->process->id)
			       : record->id;
	struct version *version = note_version(sum, record->process);
	uint64_t guise = record->former ? guise_of(record->former) : version->guise;
	size_t next = snapshot->records.count;
	uint32_t index = index_of(sum, sum->records, id, variant_of(record, from) ^ guise, next);
	// The thread's first record in each guise counts its threads and processes.
	uint32_t first = index_of(sum, sum->records, id, ~guise, index);
	// The first of all gives its row the name.
	uint32_t eldest = index_of(sum, sum->records, id, UINT64_MAX, index);

	if (index == next)
		start_record(sum, record, id, fold)->tid = pooled ? 0 : record->tid;

	struct record *kept = &snapshot->records.items[index],
		      *head = &snapshot->records.items[first];
	add_counts(kept->counts, record->counts, from);
	kept->cpu = record->cpu < 0 ? kept->cpu : record->cpu;
	kept->exited = head->exited = record->exited;
	memcpy(kept->name, record->name, sizeof kept->name);
	memcpy(snapshot->records.items[eldest].name, record->name, sizeof record->name);
	head->threads =
		pooled ? head->threads + record->threads : MAX(head->threads, record->threads);
	version->guises += record->former && first == next && record->tid == record->process->pid;
	if (fold)
		head->folded +=
			record->folded + (is_new(sum, record->process, guise) && first != next);
	else
		head->folded = MAX(head->folded, record->folded);
	return index;
}

static void add_cpu(struct sum *sum, const struct snapshot *from, const struct cpu_record *cpu)
{
	size_t next = sum->snapshot->cpus.count;
	uint32_t index = index_of(sum, sum->cpus, (uint64_t)cpu->cpu, 0, next);

	if (index == next)
		snapshot_add_cpu(sum->snapshot, cpu->cpu)->offline = true;

	struct cpu_record *kept = &sum->snapshot->cpus.items[index], old = *kept;
	if (cpu->offline && !old.offline)
		return;
	*kept = *cpu;
	kept->counts = old.counts;
	kept->interval_ns = cpu->offline ? 0 : old.interval_ns + cpu->interval_ns;
	if (!cpu->offline)
		add_counts(kept->counts, cpu->counts, from);
}

static void add_sample(struct sum *sum, const struct sample *sample)
{
	uint64_t who = (uint64_t)sample->record << 32 | (uint64_t)(sample->cpu & 0xffffff) << 8 |
		       sample->event << 1 | sample->cut;
	uint64_t stack = hash_bytes(sample->frames, sample->depth * sizeof *sample->frames, 0);
	size_t next = sum->snapshot->samples.count;
	uint32_t index = index_of(sum, sum->samples, who, stack, next);

	if (index == next) {
		snapshot_add_sample(sum->snapshot, sample);
		return;
	}
	sum->snapshot->samples.items[index].count += sample->count;
	sum->snapshot->samples.items[index].weight += sample->weight;
}

static void add_header(struct snapshot *sum, const struct snapshot *from)
{
	struct sampling sampling = from->sampling;

	sampling.lost += sum->sampling.lost;
	sampling.throttled += sum->sampling.throttled;
	sum->sampling = sampling;
	sum->time = from->time;
	sum->interval_ns += from->interval_ns;
	sum->own_cpu_ns += from->own_cpu_ns;
	sum->read_cost_ns += from->read_cost_ns;
	sum->uncounted_tasks = MAX(sum->uncounted_tasks, from->uncounted_tasks);
	sum->per_cpu = from->per_cpu;
	sum->partial = from->partial;
	memcpy(sum->engine, from->engine, sizeof sum->engine);
	memcpy(sum->scope, from->scope, sizeof sum->scope);
	for (size_t i = 0; i < sum->schema->counters.count; i++) {
		sum->counter_states[i].group = from->counter_states[i].group;
		if (sum->counter_states[i].missing)
			sum->counter_states[i].missing = from->counter_states[i].missing;
	}
	FOR_EACH (notice, &from->notices)
		if (sum->notices.count < MAX_NOTICES)
			snapshot_add_notice(sum, notice->topic, "%s", notice->text);
}

static struct process *create_former(const struct process *process)
{
	struct process former = *process;

	former.id = guise_of(process) ^ process->id;
	former.exited = true;
	return process_create(&former);
}

// Records of one process must agree on its name and on whether it has exited.
static void update_processes(struct sum *sum)
{
	FOR_EACH (record, &sum->snapshot->records) {
		const struct version *version = map_find(sum->versions, &record->process->id);

		if (!version || version->process == record->process)
			continue;
		if (record->former && guise_of(record->former) == guise_of(version->process))
			process_release(TAKE(record->former));
		else if (!record->former && guise_of(record->process) != guise_of(version->process))
			record->former = create_former(record->process);
		process_release(record->process);
		record->process = process_share(version->process);
	}
}

void sum_add(struct sum *sum, const struct snapshot *from, const struct merging *merging)
{
	AUTO_FREE uint32_t *indexes = xcalloc(from->records.count, sizeof *indexes);
	const struct frame other = { merging->other };

	add_header(sum->snapshot, from);
	for (size_t i = 0; i < from->records.count; i++) {
		const struct record *record = &from->records.items[i];
		bool wanted =
			!merging->only_process || record->process->id == merging->only_process;

		indexes[i] = wanted ? add_record(sum, from, record, merging) : NO_RECORD;
	}
	FOR_EACH (cpu, &from->cpus)
		add_cpu(sum, from, cpu);
	FOR_EACH (original, &from->samples) {
		struct sample sample = *original;

		sample.record = indexes[sample.record];
		if (sample.count > 0 && sample.count < merging->least_count) {
			sample.frames = &other;
			sample.depth = 1;
			sample.cpu = -1;
		}
		if (sample.record != NO_RECORD && !merging->drop_samples)
			add_sample(sum, &sample);
	}
	update_processes(sum);
}
