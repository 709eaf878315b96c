// Puts each record, or each CPU, in its row.
#include "table_state.h"

#include "base/arena.h"
#include "base/text.h"

// Remembers the row of a CPU, or of a process that shares its row with others.
struct member {
	uint64_t key;
	struct entry *entry;
};

static struct member *add_member(struct table *table, struct map *map, uint64_t key)
{
	struct member *member = arena_allocate(table->state->arena, sizeof *member);

	member->key = key;
	map_add(map, member);
	return member;
}

static struct entry *entry_with_id(struct table *table, uint64_t id)
{
	struct table_state *state = table->state;
	struct entry *entry = map_find(state->entries, &id);

	if (entry)
		return entry;
	entry = arena_allocate(state->arena, sizeof *entry);
	entry->row = (struct row){ .id = id, .number = -1, .name = "system" };
	entry->row.tally = arena_allocate(state->arena, tally_size(table->snapshot->schema));
	map_add(state->entries, entry);
	*ARRAY_ADD(&table->rows) = &entry->row;
	return entry;
}

// The name that a process gives to its row.
static const char *name_in(enum grouping by, const struct process *process)
{
	const char *name = by == BY_USER ? process->user : process->cgroup;

	if (by == BY_SYSTEM)
		return "system";
	if ((by != BY_USER && by != BY_CGROUP) || (process_is_standin(process) && !process->parent))
		return process->command;
	return *name ? name : "[unknown]";
}

static bool folds(const struct table *table, const struct process *process)
{
	const struct table_state *state = table->state;

	return state->fold_exited && process->exited && table->by <= BY_THREAD &&
	       !state->only_process && !(state->keep && state->keep->id == process->id) &&
	       !ranges_contain(&state->selection.pids, process->pid);
}

static uint64_t row_id(const struct table *table, const struct record *record)
{
	const struct process *process = record->process;

	if (folds(table, process))
		return hash_string(process->command,
				   table->state->tree && process->parent ? process->parent->id : 0);
	if (table->by == BY_THREAD && !process_is_standin(process))
		return record->id;
	return table->by <= BY_THREAD ? process->id : hash_string(name_in(table->by, process), 0);
}

static bool matches_filter(const struct table *table, const struct record *record)
{
	const struct table_state *state = table->state;
	const struct process *process = record->process;
	const char *filter = state->filter;
	long long number;

	if (!filter || grouping_is_by_place(table->by))
		return true;
	if (text_to_integer(filter, 1, INT32_MAX, &number) &&
	    (number == process->pid || (table->by == BY_THREAD && number == record->tid)))
		return true;
	return strcasestr(process->command, filter) ||
	       (table->by == BY_THREAD && strcasestr(record->name, filter)) ||
	       (state->command_lines && strcasestr(process->command_line, filter)) ||
	       ((table->by == BY_USER || table->by == BY_CGROUP) &&
		strcasestr(name_in(table->by, process), filter));
}

static bool is_wanted(const struct table *table, const struct record *record)
{
	const struct table_state *state = table->state;

	return (!state->only_process || state->only_process == record->process->id) &&
	       selection_has_process(&state->selection, record->process) &&
	       (!table->snapshot->per_cpu || selection_has_cpu(&state->selection, record->cpu)) &&
	       matches_filter(table, record);
}

static void describe(const struct table *table, struct entry *entry, const struct record *record)
{
	const struct table_state *state = table->state;
	const struct process *process = record->process;
	bool thread = table->by == BY_THREAD && !folds(table, process);
	struct row *row = &entry->row;

	row->process = process;
	row->name = thread && record->counts ? record->name : name_in(table->by, process);
	row->exited = table->by != BY_SYSTEM;
	if (table->by <= BY_THREAD)
		row->number = thread && record->tid ? record->tid : process->pid;
	entry->pinned |= state->only_process || state->keep_row == row->id ||
			 (state->keep && state->keep->id == process->id) ||
			 ranges_contain(&state->selection.pids, process->pid);
}

// Counts the record's process in the row, once.
static void count_process(struct table *table, struct entry *entry, const struct record *record)
{
	const struct process *process = record->process;
	struct row *row = &entry->row;

	if (table->by <= BY_THREAD && !folds(table, process) && !record->folded) {
		row->processes = MAX(row->processes, 1);
		return;
	}
	if (!map_find(table->state->processes, &process->id)) {
		add_member(table, table->state->processes, process->id)->entry = entry;
		row->processes += !process_is_standin(process);
	}
	row->processes += record->folded;
	if (table->by <= BY_THREAD && row->processes > 1) {
		row->folded = true;
		row->number = -1;
	}
}

// With a record for each CPU, a thread must still be counted once in a row.
static unsigned new_threads(struct table *table, struct map *seen, const struct record *record)
{
	if (process_is_standin(record->process))
		return 0;
	if (seen && record->threads) {
		if (map_find(seen, &record->id))
			return 0;
		add_member(table, seen, record->id);
	}
	return record->threads;
}

static void add_record(struct table *table, struct map *seen, const struct record *record)
{
	struct entry *entry = entry_with_id(table, row_id(table, record));
	struct row *row = &entry->row;

	if (!row->process)
		describe(table, entry, record);
	row->exited &= record->process->exited || (table->by == BY_THREAD && record->exited);
	count_process(table, entry, record);
	if (!record->counts)
		return;

	unsigned threads = new_threads(table, seen, record);
	row->tasks += threads;
	row->exits += record->exited || record->process->exited ? threads : 0;
	tally_add(row->tally, record->counts, table->snapshot->schema);
	// What could not be had of a task is in the rest of the machine's.
	if (record->process->kind == PROCESS_UNACCOUNTED)
		row->tally->complete |= ~record->counts->absent;
	if (table->by == BY_THREAD && !row->folded)
		tally_note_elsewhere(row->tally, record->counts, table->snapshot->schema);
}

struct entry *table_process_entry(struct table *table, const struct process *process)
{
	const struct member *member = map_find(table->state->processes, &process->id);
	struct record bare = { .process = (struct process *)process, .id = process->id };
	struct entry *entry =
		member ? member->entry : map_find(table->state->entries, &process->id);

	if (entry)
		return entry;
	add_record(table, NULL, &bare);
	return entry_with_id(table, row_id(table, &bare));
}

// A group in which nothing ran is listed empty: its process only lends it the name.
static void keep_process(struct table *table)
{
	const struct table_state *state = table->state;
	struct record bare = { .process = state->keep };

	if (!bare.process || table->by == BY_THREAD || !is_wanted(table, &bare))
		return;
	if (table->by == BY_PROCESS) {
		table_process_entry(table, bare.process);
	} else if (state->keep_row == row_id(table, &bare) &&
		   !map_find(state->entries, &state->keep_row)) {
		struct entry *entry = entry_with_id(table, state->keep_row);

		describe(table, entry, &bare);
		entry->row.exited = false;
	}
}

static void group_tasks(struct table *table)
{
	AUTO(map) struct map *seen = table->snapshot->per_cpu ? map_create(MAP_WORD, NULL) : NULL;

	if (table->by == BY_SYSTEM) {
		struct entry *system = entry_with_id(table, hash_string("system", 0));

		system->pinned = true;
		system->row.cpus = table->state->cpus;
	}
	FOR_EACH (record, &table->snapshot->records)
		if (is_wanted(table, record))
			add_record(table, seen, record);
	keep_process(table);
}

static int place_of(enum grouping by, const struct cpu_record *cpu)
{
	return by == BY_CPU	 ? cpu->cpu
	       : by == BY_CORE	 ? cpu->core
	       : by == BY_SOCKET ? cpu->socket
				 : cpu->node;
}

static struct entry *place_entry(struct table *table, const struct cpu_record *cpu)
{
	const struct schema *schema = table->snapshot->schema;
	const char *filter = table->state->filter;
	int place = place_of(table->by, cpu);
	char name[32];

	int length = snprintf(name, sizeof name, "%s %d", grouping_names[table->by], place);
	if (filter && !strcasestr(name, filter) &&
	    !(cpu->kind < schema->kinds.count &&
	      strcasestr(schema->kinds.items[cpu->kind].name, filter)))
		return NULL;

	struct entry *entry = entry_with_id(table, (uint64_t)(uint32_t)place + 1);
	if (!entry->row.cpu) {
		entry->row.name =
			memcpy(arena_allocate(table->state->arena, length + 1), name, length);
		entry->row.cpu = cpu;
		entry->row.number = place;
		entry->pinned = true;
	}
	return entry;
}

static void add_cpu(struct table *table, const struct cpu_record *cpu)
{
	struct entry *entry = place_entry(table, cpu);

	if (!entry)
		return;
	add_member(table, table->state->places, (uint64_t)cpu->cpu)->entry = entry;
	if (cpu->offline)
		return;
	entry->row.cpus++;
	entry->interval_ns += cpu->interval_ns ? cpu->interval_ns : table->snapshot->interval_ns;
	if (!table->snapshot->per_cpu)
		tally_add(entry->row.tally, cpu->counts, table->snapshot->schema);
}

static struct entry *entry_of_cpu(const struct table *table, int cpu)
{
	const struct member *member = map_find(table->state->places, &(uint64_t){ (uint64_t)cpu });

	return member ? member->entry : NULL;
}

static void group_places(struct table *table)
{
	const struct snapshot *snapshot = table->snapshot;

	FOR_EACH (cpu, &snapshot->cpus)
		if (selection_has_cpu(&table->state->selection, cpu->cpu))
			add_cpu(table, cpu);
	FOR_EACH (record, &snapshot->records) {
		struct entry *entry = entry_of_cpu(table, record->cpu);

		if (!entry || (snapshot->per_cpu && !is_wanted(table, record)))
			continue;
		entry->row.tasks += process_is_standin(record->process) ? 0 : record->threads;
		if (snapshot->per_cpu)
			tally_add(entry->row.tally, record->counts, snapshot->schema);
	}
	// A row whose CPUs are all offline was not counted; it did not count 0.
	FOR_EACH (row, &table->rows)
		if ((*row)->cpus == 0)
			(*row)->tally->builtins_missing = (*row)->tally->events_missing =
				REASON_NOT_COUNTED;
}

void table_group(struct table *table)
{
	FOR_EACH (cpu, &table->snapshot->cpus)
		table->state->cpus +=
			!cpu->offline && selection_has_cpu(&table->state->selection, cpu->cpu);
	if (grouping_is_by_place(table->by))
		group_places(table);
	else
		group_tasks(table);
}

static const struct entry *entry_of_record(const struct table *table, const struct record *record,
					   int cpu)
{
	if (grouping_is_by_place(table->by))
		return !table->snapshot->per_cpu || is_wanted(table, record)
			       ? entry_of_cpu(table, cpu)
			       : NULL;

	// An older record may know its process by another name, or not know that it has exited.
	const struct member *member = map_find(table->state->processes, &record->process->id);
	if (member)
		return member->entry;
	if (table->by > BY_THREAD && !is_wanted(table, record))
		return NULL;
	return map_find(table->state->entries, &(uint64_t){ row_id(table, record) });
}

const struct row *table_row_of(const struct table *table, const struct record *record, int cpu)
{
	const struct entry *entry = entry_of_record(table, record, cpu);
	bool on_chosen_cpu = cpu < 0 || selection_has_cpu(&table->state->selection, cpu);

	return entry && entry->listed && on_chosen_cpu ? &entry->row : NULL;
}
