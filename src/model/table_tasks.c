// Rows of tasks: by process, thread, command, user or cgroup, or one for the system.
#include "table_group.h"

#include "base/text.h"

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

// Groups have what a process did under each name, owner and cgroup. Its own row has all of it.
static const struct record *as_grouped(const struct table *table, const struct record *record,
				       struct record *room)
{
	if (!record->former || table->by <= BY_THREAD ||
	    strcmp(name_in(table->by, record->former), name_in(table->by, record->process)) == 0)
		return record;
	*room = *record;
	room->process = record->former;
	return room;
}

// Merged tasks that are in one row under several guises are counted by their latest record.
static bool is_counted_later(const struct record *record)
{
	return record->former && record->former != record->process && !record->tid;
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

bool table_wants(const struct table *table, const struct record *record)
{
	const struct table_state *state = table->state;

	return (!state->only_process || state->only_process == record->process->id) &&
	       selection_has_process(&state->selection,
				     record->former ? record->former : record->process) &&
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
	row->exited = table->by != BY_SYSTEM && table->by != BY_THREAD;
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
		table_add_member(table, table->state->processes, process->id)->entry = entry;
		row->processes += !process_is_standin(process);
	}
	row->processes += is_counted_later(record) ? 0 : record->folded;
	if (table->by <= BY_THREAD && row->processes > 1) {
		row->folded = true;
		row->number = -1;
	}
}

// With a record for each CPU or each former name, a thread must still be counted once in a row.
static unsigned new_threads(struct table *table, struct map *seen, const struct row *row,
			    const struct record *record)
{
	uint64_t key = seen ? hash_bytes(&record->id, sizeof record->id, row->id) : 0;

	if (process_is_standin(record->process) || is_counted_later(record))
		return 0;
	if (seen && record->threads) {
		if (map_find(seen, &key))
			return 0;
		table_add_member(table, seen, key);
	}
	return record->threads;
}

static void add_record(struct table *table, struct map *seen, const struct record *record)
{
	struct entry *entry = table_entry_with_id(table, row_id(table, record));
	struct row *row = &entry->row;

	if (!row->process)
		describe(table, entry, record);
	// A thread's earlier records in a total do not know of its exit.
	if (table->by == BY_THREAD)
		row->exited |= record->process->exited || record->exited;
	else
		row->exited &= record->process->exited;
	count_process(table, entry, record);
	if (!record->counts)
		return;

	unsigned threads = new_threads(table, seen, row, record);
	row->tasks += threads;
	row->exits += record->exited || record->process->exited ? threads : 0;
	tally_add(row->tally, record->counts, table->snapshot->schema);
	// What could not be had of a task is in the rest of the machine's.
	if (record->process->kind == PROCESS_UNACCOUNTED) {
		row->tally->complete |= ~record->counts->absent;
		row->tally->complete_events = !record->counts->events_missing;
	}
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
	return table_entry_with_id(table, row_id(table, &bare));
}

// A group in which nothing ran is listed empty: its process only lends it the name.
static void keep_process(struct table *table)
{
	const struct table_state *state = table->state;
	struct record bare = { .process = state->keep };

	if (!bare.process || table->by == BY_THREAD || !table_wants(table, &bare))
		return;
	if (table->by == BY_PROCESS) {
		table_process_entry(table, bare.process);
	} else if (state->keep_row == row_id(table, &bare) &&
		   !map_find(state->entries, &state->keep_row)) {
		struct entry *entry = table_entry_with_id(table, state->keep_row);

		describe(table, entry, &bare);
		entry->row.exited = false;
	}
}

void table_group_tasks(struct table *table)
{
	bool repeats = table->snapshot->per_cpu;

	FOR_EACH (record, &table->snapshot->records)
		repeats |= record->former != NULL;

	AUTO(map) struct map *seen = repeats ? map_create(MAP_WORD, NULL) : NULL;

	if (table->by == BY_SYSTEM) {
		struct entry *system = table_entry_with_id(table, hash_string("system", 0));

		system->pinned = true;
		system->row.cpus = table->state->cpus;
	}
	FOR_EACH (original, &table->snapshot->records) {
		struct record room;
		const struct record *record = as_grouped(table, original, &room);

		if (table_wants(table, record))
			add_record(table, seen, record);
	}
	keep_process(table);
}

const struct entry *table_entry_of_task(const struct table *table, const struct record *original)
{
	struct record room;
	const struct record *record = as_grouped(table, original, &room);

	if (record->former && !table_wants(table, record))
		return NULL;

	// An older record may know its process by another name, or not know that it has exited.
	const struct member *member = map_find(table->state->processes, &record->process->id);
	if (member)
		return member->entry;
	if (table->by > BY_THREAD && !table_wants(table, record))
		return NULL;
	return map_find(table->state->entries, &(uint64_t){ row_id(table, record) });
}
