// Puts each record, or each CPU, in its row.
#pragma once

#include "base/map.h"
#include "table_state.h"

// Remembers the row of a CPU, or of a process that shares its row with others.
struct member {
	uint64_t key;
	struct entry *entry;
};

struct member *table_add_member(struct table *table, struct map *map, uint64_t key);
// Adds an empty row if there is none with this id.
struct entry *table_entry_with_id(struct table *table, uint64_t id);
// Whether the record passes the selection and the filter.
bool table_wants(const struct table *table, const struct record *record);

void table_group_tasks(struct table *table);
void table_group_places(struct table *table);
// The row, listed or not, that a record of any snapshot belongs to; or NULL.
const struct entry *table_entry_of_task(const struct table *table, const struct record *original);
const struct entry *table_entry_of_place(const struct table *table, const struct record *record,
					 int cpu);
