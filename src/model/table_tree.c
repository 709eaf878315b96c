// Children under their parents. Nothing here recurses, since a recording may hold any shape.
#include "table_state.h"

static bool may_adopt(const struct entry *parent, const struct entry *child)
{
	for (int depth = 0; parent; parent = parent->parent)
		if (parent == child || ++depth > MAX_ANCESTORS)
			return false;
	return true;
}

static void add_subtree(struct entry *parent, const struct entry *child,
			const struct schema *schema)
{
	tally_merge(parent->row.tally, child->row.tally, schema);
	parent->row.tasks += child->row.tasks;
	parent->row.exits += child->row.exits;
}

void tree_link(struct table *table)
{
	// Ancestors are appended on the way, and then get their own parents.
	for (size_t i = 0; i < table->rows.count; i++) {
		struct entry *entry = entry_of(table->rows.items[i]);
		const struct process *process = entry->row.process->parent;
		struct entry *parent = process ? table_process_entry(table, process) : NULL;

		if (parent && may_adopt(parent, entry)) {
			entry->parent = parent;
			parent->waiting++;
		}
	}
	// A row is added to its parent once all its own children have been added to it.
	FOR_EACH (row, &table->rows) {
		for (struct entry *entry = entry_of(*row); entry->parent && entry->waiting == 0;
		     entry = entry->parent) {
			add_subtree(entry->parent, entry, table->snapshot->schema);
			entry->parent->waiting--;
			entry->waiting = -1;
		}
	}
}

static void place(struct entry *entry)
{
	const struct row *parent = entry->parent ? &entry->parent->row : NULL;

	if (!parent)
		return;
	entry->row.depth = parent->depth + 1;
	entry->row.branches = parent->branches;
	if (entry->next_sibling && parent->depth < 64)
		entry->row.branches |= 1ULL << parent->depth;
}

static struct entry *next_in_order(struct entry *entry)
{
	if (entry->first_child)
		return entry->first_child;
	while (entry && !entry->next_sibling)
		entry = entry->parent;
	return entry ? entry->next_sibling : NULL;
}

void tree_arrange(struct table *table)
{
	struct entry *first_root = NULL;

	for (size_t i = table->rows.count; i-- > 0;) {
		struct entry *entry = entry_of(table->rows.items[i]);
		struct entry **first = entry->parent ? &entry->parent->first_child : &first_root;

		entry->next_sibling = *first;
		*first = entry;
	}
	table->rows.count = 0;
	for (struct entry *entry = first_root; entry; entry = next_in_order(entry)) {
		place(entry);
		table->rows.items[table->rows.count++] = &entry->row;
	}
}
