// The columns that a table has, from its grouping and its schema.
#include "state.h"

#include "base/text.h"

#include <limits.h>

enum {
	NUMBER_WIDTH = 5,    // "398.0"
	ROOMY_NUMBER = 7,    // "1234567"
	LEADING_METRICS = 4, // a narrow screen prefers this many to the user's name
	// Who, why and where outrank every metric that is not the sorted one.
	PRIORITY_FUNCTION = INT_MAX - 4,
	PRIORITY_HINT,
	PRIORITY_NUMBER,
	PRIORITY_NAME,
};

static const struct {
	const char *number, *members, *name;
} titles[GROUPING_COUNT] = {
	[BY_PROCESS] = { "PID", NULL, "COMMAND" },
	[BY_THREAD] = { "TID", NULL, "THREAD" },
	[BY_COMMAND] = { NULL, "PROCS", "COMMAND" },
	[BY_USER] = { NULL, "PROCS", "USER" },
	[BY_CGROUP] = { NULL, "PROCS", "CGROUP" },
	[BY_CPU] = { "CPU" },
	[BY_CORE] = { "CORE", "CPUS" },
	[BY_SOCKET] = { "SOCKET", "CPUS" },
	[BY_NODE] = { "NODE", "CPUS" },
	[BY_SYSTEM] = { NULL, "PROCS", "SCOPE" },
};

void columns_clear(struct columns *columns)
{
	free(columns->all.items);
}

static struct column *add(struct columns *columns, struct column column)
{
	struct column *added = ARRAY_ADD(&columns->all);

	column.least = MAX(column.least, text_width(column.title) + 1);
	column.most = MAX(column.most, column.least);
	*added = column;
	return added;
}

static void indent(struct column *column)
{
	column->indent = 1;
	column->least++;
	column->most++;
}

static int width_of_number(const struct row *row)
{
	int width = row->folded ? 4 : 1; // "(x2)"

	for (long n = row->folded ? (long)row->processes : row->number; n >= 10; n /= 10)
		width++;
	return width;
}

static void add_number(struct columns *columns, const struct table *table)
{
	const char *title = titles[table->by].number;
	bool place = grouping_is_by_place(table->by);

	columns->digits = MAX(columns->digits, place ? 3 : NUMBER_WIDTH);
	FOR_EACH (row, &table->rows)
		columns->digits = MAX(columns->digits, width_of_number(*row));
	add(columns, (struct column){ COLUMN_NUMBER, title, "pid", true, PRIORITY_NUMBER,
				      MAX(columns->digits, text_width(title) + place) + 1 });
}

// The priority just below that of the few most important metrics.
static int middling_priority(const struct schema *schema)
{
	int best = INT_MIN;

	FOR_EACH (metric, &schema->metrics) {
		int peers = 0;

		FOR_EACH (other, &schema->metrics)
			peers += !other->hidden && other->priority > metric->priority;
		if (!metric->hidden && peers >= LEADING_METRICS)
			best = MAX(best, metric->priority);
	}
	return best;
}

static void add_identity(struct columns *columns, const struct sheet *sheet)
{
	const struct table *table = sheet->table;
	int priority = middling_priority(columns->schema);

	if (titles[table->by].number)
		add_number(columns, table);
	if (titles[table->by].members)
		add(columns, (struct column){ COLUMN_MEMBERS, titles[table->by].members, NULL, true,
					      priority, NUMBER_WIDTH + 1 });
	if (table->by <= BY_COMMAND && !sheet->own_threads)
		add(columns,
		    (struct column){ COLUMN_USER, "USER", "user", false, priority, 9, 13 });
	if ((table->by == BY_CPU || table->by == BY_CORE) && columns->schema->kinds.count > 1)
		add(columns,
		    (struct column){ COLUMN_CORE_KIND, "KIND", NULL, false, PRIORITY_HINT, 8, 13 });
}

static void add_to_bar(struct columns *columns, const struct metric *metric, size_t index)
{
	struct column *bar = NULL;

	FOR_EACH (column, &columns->all)
		if (column->kind == COLUMN_BAR && strcmp(column->title, metric->bar) == 0)
			bar = column;
	if (!bar)
		bar = add(columns, (struct column){ COLUMN_BAR, metric->bar, NULL, false, INT_MIN,
						    14, 42, .indent = 1 });
	if (bar->metric_count < GRAPH_SEGMENTS)
		bar->metrics[bar->metric_count++] = index;
	bar->priority = MAX(bar->priority, MIN(metric->priority, PRIORITY_FUNCTION - 1));
}

static void add_metric(struct columns *columns, const struct sheet *sheet, size_t index)
{
	const struct metric *metric = &columns->schema->metrics.items[index];
	const char *title = metric_title(metric, sheet->totals);
	int width = MAX(text_width(title), NUMBER_WIDTH + (sheet->base != NULL));

	add(columns, (struct column){ COLUMN_METRIC, title, metric->name, true,
				      MIN(metric->priority, PRIORITY_FUNCTION - 1), width + 2,
				      ROOMY_NUMBER + 2, .metrics = { index }, .metric_count = 1 });
}

static void add_metrics(struct columns *columns, const struct sheet *sheet)
{
	const struct schema *schema = columns->schema;
	int sorted = sheet->order->sort ? schema_find_metric(schema, sheet->order->sort) : -1;

	if (sheet->totals)
		add(columns, (struct column){ COLUMN_TIME, "TIME", facts[BUILTIN_CPU_NS].name, true,
					      PRIORITY_FUNCTION - 1, ROOMY_NUMBER });
	for (size_t i = 0; i < schema->metrics.count; i++) {
		const struct metric *metric = &schema->metrics.items[i];

		if (metric->bar)
			add_to_bar(columns, metric, i);
		if (!metric->hidden || (int)i == sorted)
			add_metric(columns, sheet, i);
	}
}

static void add_findings(struct columns *columns, const struct sheet *sheet)
{
	const struct table *table = sheet->table;
	const struct preferences *preferences = &sheet->dashboard->preferences;
	bool long_names = table->by == BY_CGROUP ||
			  (table->by == BY_THREAD && !sheet->own_threads) ||
			  (table->by == BY_PROCESS && preferences->tree);
	bool lines = table->by <= BY_THREAD && preferences->command_lines && !sheet->own_threads;
	int hint_width = 0;

	FOR_EACH (hint, &columns->schema->hints)
		hint_width = MAX(hint_width, MIN(text_width(hint->name), 16));
	if (hint_width > 0)
		add(columns, (struct column){ COLUMN_HINT, "HINT", "hint", false, PRIORITY_HINT,
					      hint_width + 1 });
	if (titles[table->by].name)
		add(columns, (struct column){ COLUMN_NAME, titles[table->by].name, "command", false,
					      PRIORITY_NAME,
					      lines	   ? 30
					      : long_names ? 22
							   : 15,
					      lines	   ? 160
					      : long_names ? 48
							   : 32 });
	if (table->snapshot->sampling.event_count > 0)
		add(columns, (struct column){ COLUMN_FUNCTION, "HOT FUNCTION", "function", false,
					      PRIORITY_FUNCTION, 17, 400 });
}

static int find_column(const struct columns *columns, const char *sort)
{
	int metric = schema_find_metric(columns->schema, sort);
	const char *name = metric >= 0 ? columns->schema->metrics.items[metric].name : sort;

	FOR_EACH (column, &columns->all)
		if (column->sort && strcasecmp(column->sort, name) == 0)
			return (int)(column - columns->all.items);
	return -1;
}

void columns_update(struct columns *columns, const struct sheet *sheet)
{
	const struct schema *schema = sheet->table->snapshot->schema;
	const char *load = schema->simulation ? SIMULATED_LOAD_METRIC : LOAD_METRIC;
	const char *usual = grouping_is_by_place(sheet->table->by) ? "pid" : load;

	columns->schema = schema;
	columns->all.count = 0;
	add_identity(columns, sheet);
	add_metrics(columns, sheet);
	size_t first_finding = columns->all.count;

	add_findings(columns, sheet);
	if (first_finding < columns->all.count)
		indent(&columns->all.items[first_finding]); // clear of the last metric's mark
	columns->sorted = find_column(columns, sheet->sorted ? sheet->order->sort : usual);
	columns_layout(columns, columns->titles);
}

const struct metric *columns_sorted_metric(const struct columns *columns)
{
	if (columns->all.count == 0 || columns->sorted < 0)
		return NULL;

	const struct column *column = &columns->all.items[columns->sorted];

	return column->kind == COLUMN_METRIC ? &columns->schema->metrics.items[column->metrics[0]]
					     : NULL;
}

int columns_legends(const struct columns *columns)
{
	int lines = 0;

	FOR_EACH (column, &columns->all)
		lines += column->kind == COLUMN_BAR;
	return lines;
}
