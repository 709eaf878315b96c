#include "table_state.h"

#include "base/arena.h"
#include "base/text.h"

const char *const grouping_names[GROUPING_COUNT] = {
	"process", "thread", "command", "user", "cgroup", "cpu", "core", "socket", "node", "system",
};

static char *copy_text(struct objalloc *arena, const char *text)
{
	return text && *text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

static struct ranges copy_ranges(struct objalloc *arena, const struct ranges *ranges)
{
	size_t size = ranges->count * sizeof *ranges->items;

	return (struct ranges){ size ? arena_copy(arena, ranges->items, size) : NULL,
				ranges->count };
}

static struct table_state *state_create(const struct query *query)
{
	const struct selection *selection =
		query->selection ? query->selection : &(struct selection){ 0 };
	struct objalloc *arena = arena_create();
	struct table_state *state = arena_allocate(arena, sizeof *state);

	*state = (struct table_state){
		.arena = arena,
		.entries = map_create(MAP_WORD, NULL),
		.processes = map_create(MAP_WORD, NULL),
		.places = map_create(MAP_WORD, NULL),
		.keep = process_share(query->keep),
		.selection = { copy_ranges(arena, &selection->pids), selection->children,
			       copy_text(arena, selection->user),
			       copy_text(arena, selection->cgroup),
			       copy_ranges(arena, &selection->cpus) },
		.filter = copy_text(arena, query->filter),
		.only_process = query->only_process,
		.keep_row = query->keep_row,
		.command_lines = query->command_lines,
		.fold_exited = query->fold_exited,
		.tree = query->tree && query->by == BY_PROCESS,
		.totals = query->totals,
	};
	return state;
}

void table_destroy(struct table *table)
{
	if (!table)
		return;
	map_destroy(table->state->entries);
	map_destroy(table->state->processes);
	map_destroy(table->state->places);
	process_release(table->state->keep);
	arena_destroy(table->state->arena);
	snapshot_release(table->snapshot);
	free(table->rows.items);
	free(table);
}

static void keep_listed(struct table *table, const struct expression *where, bool idle)
{
	size_t count = 0;

	FOR_EACH (row, &table->rows) {
		struct entry *entry = entry_of(*row);

		if (!(idle || entry->pinned || (*row)->tally->ran) ||
		    (where && !value_is_true(row_evaluate(table, *row, where))))
			continue;
		for (; entry && !entry->listed; entry = entry->parent)
			entry->listed = true;
	}
	FOR_EACH (row, &table->rows)
		if (entry_of(*row)->listed)
			table->rows.items[count++] = *row;
	table->rows.count = count;
}

static bool choose_rows(struct table *table, const struct query *query, struct error *err)
{
	__attribute__((cleanup(expression_clear))) struct expression where = { 0 };

	if (query->where && *query->where) {
		where.text = xstrdup(query->where);
		if (!expression_link(&where, table->snapshot->schema, err))
			return error_prefix(err, "where");
	}
	keep_listed(table, where.text ? &where : NULL, query->idle);
	return true;
}

const char *table_scope(const struct table *table)
{
	const struct table_state *state = table->state;

	if (strcmp(table->snapshot->scope, "all tasks") != 0)
		return table->snapshot->scope;

	AUTO_FREE char *scope = selection_describe(&state->selection, table->snapshot->scope);
	AUTO_FREE char *clean = text_clean(scope);
	return copy_text(state->arena, clean);
}

void table_number_rows(struct table *table)
{
	for (size_t i = 0; i < table->rows.count; i++)
		entry_of(table->rows.items[i])->index = i;
}

struct table *table_build(const struct snapshot *snapshot, const struct query *query,
			  struct error *err)
{
	AUTO(table) struct table *table = NEW(struct table);

	table->snapshot = snapshot_share(snapshot);
	table->by = query->by;
	table->state = state_create(query);
	table_group(table);
	if (table->state->tree)
		tree_link(table);
	if (!choose_rows(table, query, err) || !table_sort(table, query, err))
		return NULL;
	if (table->state->tree)
		tree_arrange(table);
	table_number_rows(table);
	return TAKE(table);
}

const struct row *table_find(const struct table *table, uint64_t id)
{
	const struct entry *entry = map_find(table->state->entries, &id);

	return entry && entry->listed ? &entry->row : NULL;
}

size_t row_index(const struct row *row)
{
	return entry_of(row)->index;
}

const struct row *table_sum(const struct table *table)
{
	const struct schema *schema = table->snapshot->schema;
	struct entry *sum = arena_allocate(table->state->arena, sizeof *sum);

	sum->row = (struct row){ .name = "sum", .number = -1 };
	sum->row.tally = arena_allocate(table->state->arena, tally_size(schema));
	FOR_EACH (row, &table->rows) {
		sum->row.cpu = (*row)->cpu;
		sum->row.tasks += (*row)->tasks;
		sum->row.exits += (*row)->exits;
		sum->row.cpus += (*row)->cpus;
		sum->interval_ns += entry_of(*row)->interval_ns;
		tally_merge(sum->row.tally, (*row)->tally, schema);
	}
	return &sum->row;
}

const char *table_metric_title(const struct table *table, size_t index)
{
	return metric_title(&table->snapshot->schema->metrics.items[index], table->state->totals);
}
