#include "table_group.h"

#include "base/arena.h"

struct member *table_add_member(struct table *table, struct map *map, uint64_t key)
{
	struct member *member = arena_allocate(table->state->arena, sizeof *member);

	member->key = key;
	map_add(map, member);
	return member;
}

struct entry *table_entry_with_id(struct table *table, uint64_t id)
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

void table_group(struct table *table)
{
	FOR_EACH (cpu, &table->snapshot->cpus)
		table->state->cpus +=
			!cpu->offline && selection_has_cpu(&table->state->selection, cpu->cpu);
	if (grouping_is_by_place(table->by))
		table_group_places(table);
	else
		table_group_tasks(table);
}

const struct row *table_row_of(const struct table *table, const struct record *record, int cpu)
{
	const struct entry *entry = grouping_is_by_place(table->by)
					    ? table_entry_of_place(table, record, cpu)
					    : table_entry_of_task(table, record);
	bool on_chosen_cpu = cpu < 0 || selection_has_cpu(&table->state->selection, cpu);

	return entry && entry->listed && on_chosen_cpu ? &entry->row : NULL;
}
