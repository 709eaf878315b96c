// A line for each row.
#include "text_table.h"

#include <math.h>

enum { NUMBER_WIDTH = 12, FUNCTION_INDENT = 8 };

void text_add_value(struct grid *grid, struct value value, int decimals)
{
	grid_add(grid, ALIGN_RIGHT,
		 value_format(value, decimals, NUMBER_WIDTH, (char[VALUE_TEXT_SIZE]){ 0 }));
}

void text_add_count(struct grid *grid, struct value value)
{
	const char *digits = value_text(value, true, (char[VALUE_TEXT_SIZE]){ 0 });
	bool whole = !digits[strspn(digits, "0123456789")];
	char grouped[2 * VALUE_TEXT_SIZE], *end = grouped;

	for (size_t left = strlen(digits); left > 0; left--) {
		*end++ = *digits++;
		if (whole && left > 1 && left % 3 == 1)
			*end++ = ',';
	}
	*end = '\0';
	grid_add(grid, ALIGN_RIGHT, grouped);
}

int text_coverage_percent(double share)
{
	double percent = round(100 * share);

	return (int)(share > 0 && share < 0.9995 ? fmin(fmax(percent, 1), 99) : percent);
}

static void add_coverage(struct grid *grid, struct value value)
{
	if (value.missing)
		grid_add(grid, ALIGN_RIGHT, "-");
	else
		grid_printf(grid, ALIGN_RIGHT, "%d%%", text_coverage_percent(value.number));
}

// Each of these adds cells for a row, or their titles for a NULL row.
typedef void add_cells(struct grid *grid, const struct report *report, const struct row *row);

static void add_identity(struct grid *grid, const struct report *report, const struct row *row)
{
	FOR_EACH_FIELD (field, report) {
		if (!field->title)
			continue;
		struct datum datum = field->get(report, row ? row : report->table->rows.items[0]);
		enum alignment alignment = datum.kind == DATUM_TEXT ? ALIGN_LEFT : ALIGN_RIGHT;

		if (!row)
			grid_add(grid, alignment, field->title);
		else if (datum.kind == DATUM_NUMBER)
			grid_printf(grid, alignment, "%lld", datum.number);
		else
			grid_add(grid, alignment, datum.text && *datum.text ? datum.text : "-");
	}
}

static void add_metrics(struct grid *grid, const struct report *report, const struct row *row)
{
	const struct hint *hint = row ? row_hint(report->table, row) : NULL;

	for (size_t i = 0; i < report->schema->metrics.count; i++) {
		const struct metric *metric = &report->schema->metrics.items[i];

		if (metric->hidden)
			continue;
		if (row)
			text_add_value(grid, row_metric(report->table, row, i), metric->decimals);
		else
			grid_add(grid, ALIGN_RIGHT, table_metric_title(report->table, i));
	}
	if (report->schema->counters.count && row)
		add_coverage(grid, row_coverage(report->table, row));
	else if (report->schema->counters.count)
		grid_add(grid, ALIGN_RIGHT, "COUNTED");
	if (report->schema->hints.count)
		grid_add(grid, ALIGN_LEFT, !row ? "HINT" : hint ? hint->name : "-");
}

static void add_counts(struct grid *grid, const struct report *report, const struct row *row)
{
	if (row)
		text_add_value(grid, row_fact(report->table, row, BUILTIN_CPU_NS), 3);
	else
		grid_add(grid, ALIGN_RIGHT, facts[BUILTIN_CPU_NS].name);
	for (size_t i = 0; i < report->schema->terms.count; i++) {
		const struct term *term = &report->schema->terms.items[i];

		if (term->key && row)
			text_add_count(grid, row_term(report->table, row, i));
		else if (term->key)
			grid_add(grid, ALIGN_RIGHT, term->key);
	}
}

char *text_row_label(const struct report *report, const struct row *row)
{
	enum grouping by = report->table->by;
	bool inner = by == BY_THREAD && strcmp(row->name, row->process->command) != 0;
	const char *kind = row_kind(report, row);

	return concat(inner ? row->process->command : "", inner ? "/" : "",
		      *row->name ? row->name : "-", *kind ? " " : "", kind,
		      row->exited ? " (exited)" : "",
		      by == BY_CPU && row->cpu->offline ? " (offline)" : "", NULL);
}

static void add_line(struct grid *grid, const struct report *report, const struct row *row,
		     add_cells *add_values)
{
	static const char *const titles[GROUPING_COUNT] = {
		"COMMAND", "THREAD", "COMMAND", "USER", "CGROUP",
		"CPU",	   "CORE",   "SOCKET",	"NODE", "SCOPE",
	};
	AUTO_FREE char *label =
		row ? text_row_label(report, row) : xstrdup(titles[report->table->by]);

	add_identity(grid, report, row);
	add_values(grid, report, row);
	grid_add(grid, ALIGN_LEFT, label);
	grid_end_line(grid);
}

static void add_function(struct grid *grid, const struct sampling *sampling,
			 const struct profile *profile, const struct profile_entry *entry)
{
	for (unsigned i = 0; i < sampling->event_count; i++) {
		struct value share = entry_share(profile, entry, i);

		if (share.missing)
			grid_printf(grid, ALIGN_RIGHT, "no %s", sampling->events[i].name);
		else
			grid_printf(grid, ALIGN_RIGHT, "%5.1f%% %s", share.number,
				    sampling->events[i].name);
	}
	grid_add(grid, ALIGN_LEFT, entry_name(entry));
	grid_add(grid, ALIGN_LEFT, entry->module->name);
	grid_printf(grid, ALIGN_LEFT, "%ju %s", (uintmax_t)entry->samples[0],
		    entry->samples[0] == 1 ? "sample" : "samples");
	if (entry->module->note && *entry_name(entry) == '[')
		grid_add(grid, ALIGN_LEFT, entry->module->note);
	grid_end_line(grid);
}

void text_print_functions(const struct report *report, const struct row *row, FILE *out)
{
	AUTO(profile) struct profile *profile = report_functions(report, row);

	if (!profile)
		return;
	FOR_EACH_PASS (grid, FUNCTION_INDENT, out)
		FOR_EACH (entry, &profile->entries)
			add_function(&grid, &report->snapshot->sampling, profile, entry);
}

static void print_table(const struct report *report, add_cells *add_values, FILE *out)
{
	FOR_EACH_PASS (grid, 0, out) {
		add_line(&grid, report, NULL, add_values);
		FOR_EACH (row, &report->table->rows) {
			add_line(&grid, report, *row, add_values);
			if (add_values == add_metrics && grid.pass == GRID_PRINTING)
				text_print_functions(report, *row, out);
		}
	}
}

void text_print_metrics(const struct report *report, FILE *out)
{
	print_table(report, add_metrics, out);
}

void text_print_counts(const struct report *report, FILE *out)
{
	print_table(report, add_counts, out);
}
