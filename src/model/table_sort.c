#include "table_state.h"

#include "base/text.h"
#include "model/profile.h"

static void key_by_number(const struct table *table, struct entry *entry)
{
	(void)table;
	entry->key.number = -entry->row.number;
	entry->key.missing = entry->row.number < 0;
}

static void key_by_name(const struct table *table, struct entry *entry)
{
	if (grouping_is_by_place(table->by))
		key_by_number(table, entry);
	else
		entry->key.text = entry->row.name;
}

static void key_by_user(const struct table *table, struct entry *entry)
{
	(void)table;
	entry->key.text = entry->row.process ? entry->row.process->user : "";
	entry->key.missing = !*entry->key.text;
}

static void key_by_hint(const struct table *table, struct entry *entry)
{
	const struct hint *hint = row_hint(table, &entry->row);

	entry->key.text = hint ? hint->name : "";
	entry->key.missing = !hint;
}

static void key_by_value(struct entry *entry, struct value value)
{
	entry->key.number = value.number;
	entry->key.missing = value.missing;
}

static void key_by_coverage(const struct table *table, struct entry *entry)
{
	key_by_value(entry, row_coverage(table, &entry->row));
}

// The order among CPUs, or else among tasks, that people expect when they have named none.
static void key_by_default(const struct table *table, struct entry *entry)
{
	if (grouping_is_by_place(table->by))
		key_by_number(table, entry);
}

static const struct {
	const char *name;
	void (*set_key)(const struct table *table, struct entry *entry);
} named_keys[] = {
	{ "", key_by_default },	  { "cpu", key_by_default },  { "pid", key_by_number },
	{ "tid", key_by_number }, { "command", key_by_name }, { "cgroup", key_by_name },
	{ "user", key_by_user },  { "hint", key_by_hint },    { "coverage", key_by_coverage },
};

static bool find_operand(const struct schema *schema, const char *name, struct operand *operand)
{
	int metric = schema_find_metric(schema, name), fact = fact_find(name);

	if (metric >= 0) {
		*operand = (struct operand){ OPERAND_METRIC, (unsigned)metric };
		return true;
	}
	FOR_EACH (term, &schema->terms) {
		if (strcasecmp(term->name, name) == 0 ||
		    (term->key && strcasecmp(term->key, name) == 0)) {
			*operand = (struct operand){ OPERAND_TERM, term - schema->terms.items };
			return true;
		}
	}
	*operand = (struct operand){ OPERAND_FACT, (unsigned)fact };
	return fact >= 0;
}

static void key_by_function(const struct window *window, struct entry *entry)
{
	const struct row *row = &entry->row;
	AUTO(profile)
	struct profile *profile = profile_build(window, &(struct profile_query){ row });
	const struct function *hottest =
		profile->entries.count > 0 ? profile->entries.items[0].function : NULL;

	entry->key.text = hottest ? hottest->name : "";
	entry->key.missing = !hottest || (row->process && process_is_standin(row->process));
}

static void set_function_keys(struct table *table, struct recent recent)
{
	const struct snapshot *own = table->snapshot;

	table_number_rows(table);

	AUTO(window)
	struct window *window = recent.count ? window_create(table, recent.snapshots, recent.count,
							     recent.decay, false)
					     : window_create(table, &own, 1, 1, true);

	FOR_EACH (row, &table->rows)
		key_by_function(window, entry_of(*row));
}

static bool set_keys(struct table *table, const struct query *query, struct error *err)
{
	const char *name = query->sort ? query->sort : "";
	struct operand operand;

	if (strcasecmp(name, "function") == 0) {
		set_function_keys(table, query->recent);
		return true;
	}
	for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
		if (strcasecmp(named_keys[i].name, name) != 0)
			continue;
		FOR_EACH (row, &table->rows)
			named_keys[i].set_key(table, entry_of(*row));
		return true;
	}
	if (!find_operand(table->snapshot->schema, name, &operand)) {
		schema_refuse_name(table->snapshot->schema, name, err);
		return error_prefix(err, "cannot sort");
	}
	FOR_EACH (row, &table->rows)
		key_by_value(entry_of(*row), row_operand(table, *row, operand));
	return true;
}

#define DESCENDING(a, b) (((a) < (b)) - ((a) > (b)))

// Equal keys leave the busier row first. No two rows are equal, so the order is always the same.
static int compare_rows(const void *left, const void *right, void *reverse)
{
	const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
	int order = 0;

	if (a->key.missing != b->key.missing)
		return a->key.missing - b->key.missing;
	if (!a->key.missing)
		order = a->key.text ? strcasecmp(a->key.text, b->key.text)
				    : DESCENDING(a->key.number, b->key.number);
	if (order == 0)
		order = DESCENDING(a->key.load, b->key.load);
	if (order == 0)
		order = -DESCENDING(a->row.number, b->row.number);
	if (order == 0)
		order = DESCENDING(a->row.id, b->row.id);
	return *(bool *)reverse ? -order : order;
}

// A simulation has no CPU time. Its first counter has the instructions.
static uint64_t load_of(const struct schema *schema, const struct tally *tally)
{
	return schema->simulation && schema->counters.count ? tally->counters[0].raw.count
							    : tally->builtin[BUILTIN_CPU_NS];
}

bool table_sort(struct table *table, const struct query *query, struct error *err)
{
	if (!set_keys(table, query, err))
		return false;
	FOR_EACH (row, &table->rows)
		entry_of(*row)->key.load = load_of(table->snapshot->schema, (*row)->tally);
	if (table->rows.count > 1)
		qsort_r(table->rows.items, table->rows.count, sizeof *table->rows.items,
			compare_rows, &(bool){ query->reverse });
	return true;
}
