// Rows of CPUs: by CPU, core, socket or node.
#include "table_group.h"

#include "base/arena.h"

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

	struct entry *entry = table_entry_with_id(table, (uint64_t)(uint32_t)place + 1);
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
	table_add_member(table, table->state->places, (uint64_t)cpu->cpu)->entry = entry;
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

void table_group_places(struct table *table)
{
	const struct snapshot *snapshot = table->snapshot;

	FOR_EACH (cpu, &snapshot->cpus)
		if (selection_has_cpu(&table->state->selection, cpu->cpu))
			add_cpu(table, cpu);
	FOR_EACH (record, &snapshot->records) {
		struct entry *entry = entry_of_cpu(table, record->cpu);

		if (!entry || (snapshot->per_cpu && !table_wants(table, record)))
			continue;
		entry->row.tasks +=
			process_is_standin(record->process) || record->former ? 0 : record->threads;
		if (snapshot->per_cpu)
			tally_add(entry->row.tally, record->counts, snapshot->schema);
	}
	// A row whose CPUs are all offline was not counted; it did not count 0.
	FOR_EACH (row, &table->rows)
		if ((*row)->cpus == 0)
			(*row)->tally->builtins_missing = (*row)->tally->events_missing =
				REASON_NOT_COUNTED;
}

const struct entry *table_entry_of_place(const struct table *table, const struct record *record,
					 int cpu)
{
	return !table->snapshot->per_cpu || table_wants(table, record) ? entry_of_cpu(table, cpu)
								       : NULL;
}
