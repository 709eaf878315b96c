// --format csv: RFC 4180, with one header and a line for each row of each table.
#include "base/format.h"
#include "base/text.h"
#include "report.h"

enum { ABSENT = -1 };

// The first table fixes the columns. A recording may go on with another set, so a column finds its
// metric or term by name, and those that have no column go into the last one.
struct column {
	char *name;
	bool is_term;
	int index; // in the current schema, or ABSENT
};

struct csv {
	struct schema *schema;
	ARRAY(struct column) columns;
	size_t fixed; // the columns beyond these are not in the header
};

static const char *const first_titles[] = { "time", "seconds", "set", "simulation" };
static const char *const last_titles[] = { "coverage", "builtin_coverage", "hint", "others" };

// Spreadsheets run a cell that starts like a formula even when it is quoted.
static void print_text(const char *text, FILE *out)
{
	char first = text[strspn(text, " ")];
	bool formula = first && strchr("=+-@", first), quoted = formula || strpbrk(text, "\",;");

	if (!quoted) {
		fputs(text, out);
		return;
	}
	fputs(formula ? "\"'" : "\"", out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputc('"', out);
}

static void add_text(const char *text, FILE *out)
{
	fputc(',', out);
	print_text(text, out);
}

PRINTF_LIKE(2) static void add_formatted(FILE *out, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_NEW(format);

	add_text(text, out);
}

static void add_value(struct value value, bool whole, FILE *out)
{
	fputc(',', out);
	fputs(value_text(value, whole, (char[VALUE_TEXT_SIZE]){ 0 }), out);
}

static void add_coverage(struct value value, FILE *out)
{
	value.number = coverage_rounded(value);
	add_value(value, false, out);
}

static void bind_column(struct csv *csv, const char *name, bool is_term, size_t index)
{
	FOR_EACH (column, &csv->columns) {
		if (column->is_term == is_term && strcmp(column->name, name) == 0) {
			column->index = (int)index;
			return;
		}
	}
	*ARRAY_ADD(&csv->columns) = (struct column){ xstrdup(name), is_term, (int)index };
}

static void drop_columns(struct csv *csv, size_t keep)
{
	while (csv->columns.count > keep)
		free(csv->columns.items[--csv->columns.count].name);
}

static void bind_columns(struct csv *csv, const struct schema *schema)
{
	drop_columns(csv, csv->fixed);
	FOR_EACH (column, &csv->columns)
		column->index = ABSENT;
	for (size_t i = 0; i < schema->metrics.count; i++)
		bind_column(csv, schema->metrics.items[i].name, false, i);
	for (size_t i = 0; i < schema->terms.count; i++)
		if (schema->terms.items[i].key)
			bind_column(csv, schema->terms.items[i].key, true, i);
	schema_release(csv->schema);
	csv->schema = schema_share(schema);
}

static bool is_taken(const struct report *report, const char *name)
{
	FOR_EACH_FIELD (field, report)
		if (strcmp(field->key, name) == 0)
			return true;
	return fact_find(name) >= 0 ||
	       text_to_choice(name, first_titles, COUNT_OF(first_titles)) >= 0 ||
	       text_to_choice(name, last_titles, COUNT_OF(last_titles)) >= 0;
}

static void print_header(const struct csv *csv, const struct report *report, FILE *out)
{
	for (size_t i = 0; i < COUNT_OF(first_titles); i++)
		fprintf(out, "%s%s", i ? "," : "", first_titles[i]);
	FOR_EACH_FIELD (field, report)
		add_text(field->key, out);
	for (size_t i = 0; i < BUILTIN_COUNT; i++)
		add_text(facts[i].name, out);
	FOR_EACH (column, &csv->columns) {
		if (column->is_term) {
			add_formatted(out, "%s.count", column->name);
			add_formatted(out, "%s.coverage", column->name);
		} else {
			add_formatted(out, is_taken(report, column->name) ? "%s.metric" : "%s",
				      column->name);
		}
	}
	for (unsigned i = 1; i <= report->setup->symbols; i++)
		fprintf(out, ",function.%u,module.%u,percent.%u", i, i, i);
	for (size_t i = 0; i < COUNT_OF(last_titles); i++)
		add_text(last_titles[i], out);
	fputs("\r\n", out);
}

static void add_datum(struct datum datum, FILE *out)
{
	fputc(',', out);
	if (datum.kind == DATUM_TEXT)
		print_text(datum.text, out);
	else if (datum.kind == DATUM_NUMBER)
		fprintf(out, "%lld", datum.number);
	else if (datum.kind == DATUM_FLAG)
		fputs(datum.number ? "true" : "false", out);
}

static struct value column_value(const struct column *column, const struct report *report,
				 const struct row *row)
{
	if (column->index == ABSENT)
		return value_missing(REASON_NOT_COUNTED);
	return (column->is_term ? row_term : row_metric)(report->table, row, column->index);
}

static void add_functions(const struct report *report, const struct row *row, FILE *out)
{
	AUTO(profile) struct profile *profile = report_functions(report, row);

	for (size_t i = 0; i < report->setup->symbols; i++) {
		if (!profile || i >= profile->entries.count) {
			fputs(",,,", out);
			continue;
		}
		const struct profile_entry *entry = &profile->entries.items[i];
		add_text(entry_name(entry), out);
		add_text(entry->module->name, out);
		add_value(entry_share(profile, entry, 0), false, out);
	}
}

static void add_others(const struct csv *csv, const struct report *report, const struct row *row,
		       FILE *out)
{
	AUTO_FREE char *others = NULL;

	for (size_t i = csv->fixed; i < csv->columns.count; i++) {
		const struct column *column = &csv->columns.items[i];
		char number[VALUE_TEXT_SIZE];

		others = reconcat(
			others, others ? others : "", others ? " " : "", column->name,
			column->is_term ? ".count=" : "=",
			value_text(column_value(column, report, row), column->is_term, number),
			NULL);
	}
	add_text(others ? others : "", out);
}

static struct value least_covered_fact(const struct report *report, const struct row *row)
{
	struct value least = row_fact(report->table, row, BUILTIN_CPU_NS);

	for (size_t i = 0; i < BUILTIN_COUNT; i++) {
		struct value fact = row_fact(report->table, row, i);

		if (!fact.missing && (least.missing || fact.coverage < least.coverage))
			least = fact;
	}
	return least;
}

static void print_row(const struct csv *csv, const struct report *report, const struct row *row,
		      FILE *out)
{
	const struct hint *hint = row_hint(report->table, row);

	FOR_EACH_FIELD (field, report)
		add_datum(field->get(report, row), out);
	for (size_t i = 0; i < BUILTIN_COUNT; i++)
		add_value(row_fact(report->table, row, i), facts[i].unit == 1, out);
	for (size_t i = 0; i < csv->fixed; i++) {
		const struct column *column = &csv->columns.items[i];
		struct value value = column_value(column, report, row);

		add_value(value, column->is_term, out);
		if (column->is_term)
			add_coverage(value, out);
	}
	add_functions(report, row, out);
	add_coverage(row_coverage(report->table, row), out);
	add_coverage(least_covered_fact(report, row), out);
	add_text(hint ? hint->name : "", out);
	add_others(csv, report, row, out);
}

static void write_csv(void *state, const struct report *report, FILE *out)
{
	struct csv *csv = state;
	const char *simulation = report->schema->simulation;
	bool first = !csv->schema;
	AUTO_FREE char *model = simulation ? concat(SIMULATED, simulation, NULL) : xstrdup("");
	AUTO_FREE char *times = xasprintf("%.3f,%.12g", report->snapshot->time,
					  (double)report->snapshot->interval_ns / 1e9);

	if (csv->schema != report->schema)
		bind_columns(csv, report->schema);
	if (first) {
		csv->fixed = csv->columns.count;
		print_header(csv, report, out);
	}
	FOR_EACH (row, &report->table->rows) {
		fputs(times, out);
		add_text(report->schema->set, out);
		add_text(model, out);
		print_row(csv, report, *row, out);
		fputs("\r\n", out);
	}
}

static bool finish_csv(void *state, __attribute__((unused)) struct error *err)
{
	struct csv *csv = state;

	drop_columns(csv, 0);
	free(csv->columns.items);
	schema_release(csv->schema);
	return true;
}

const struct writer csv_writer = { sizeof(struct csv), write_csv, finish_csv };
