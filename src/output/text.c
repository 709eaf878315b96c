// --format text: a table for each interval, or a report on the whole run.
#include "text_table.h"

#include <locale.h>
#include <time.h>

enum { INDENT = 2 };

struct text {
	locale_t utf8; // so that widths are the same in every locale
	bool started;
};

static void print_heading(const struct report *report, FILE *out)
{
	const struct snapshot *snapshot = report->snapshot;
	const struct schema *schema = report->schema;
	time_t seconds = (time_t)snapshot->time;
	char date[64];

	strftime(date, sizeof date, "%F %T %z", localtime_r(&seconds, &(struct tm){ 0 }));
	fprintf(out, "pmutop  %s%s%s  %s%.2f s  set %s  %s, %s  engine %s\n", schema->host,
		*schema->host ? "  " : "", date, report->setup->total ? "total of " : "",
		(double)snapshot->interval_ns / 1e9, schema->set, report_scope(report),
		level_titles[schema->level], snapshot->engine);
	if (schema->simulation)
		fprintf(out, SIMULATED "%s\n", schema->simulation);
}

static void print_notes(const struct snapshot *snapshot, FILE *out)
{
	const struct sampling *sampling = &snapshot->sampling;

	FOR_EACH (notice, &snapshot->notices)
		fprintf(out, "note: %s\n", notice->text);
	if (snapshot->uncounted_tasks)
		fprintf(out, "note: tasks that ran uncounted: %ju\n",
			(uintmax_t)snapshot->uncounted_tasks);
	if (sampling->lost || sampling->throttled)
		fprintf(out, "note: samples lost: %ju; times throttled: %ju\n",
			(uintmax_t)sampling->lost, (uintmax_t)sampling->throttled);
}

// Why the hottest modules lack names.
static void print_module_notes(const struct report *report, FILE *out)
{
	if (!report->window)
		return;
	AUTO(profile)
	struct profile *modules =
		profile_build(report->window, &(struct profile_query){ .key = PROFILE_MODULE });

	for (size_t i = 0; i < MIN(modules->entries.count, report->setup->symbols); i++) {
		const struct module *module = modules->entries.items[i].module;

		if (module->note)
			fprintf(out, "note: %s: %s\n", module->name, module->note);
	}
}

static void end_value_line(struct grid *grid, struct value value, const char *why)
{
	if (value.missing)
		grid_add(grid, ALIGN_LEFT, why);
	else if (text_coverage_percent(value.coverage) < 100)
		grid_printf(grid, ALIGN_LEFT, "counted %d%% of the time",
			    text_coverage_percent(value.coverage));
	grid_end_line(grid);
}

static void add_builtins(struct grid *grid, const struct report *report, const struct row *row)
{
	for (size_t i = 0; i < BUILTIN_COUNT; i++) {
		struct value value = row_fact(report->table, row, i);

		if (facts[i].unit == 1)
			text_add_count(grid, value);
		else
			text_add_value(grid, value, 3);
		grid_add(grid, ALIGN_LEFT, facts[i].name);
		end_value_line(grid, value, "");
	}
}

static void add_events(struct grid *grid, const struct report *report, const struct row *row)
{
	for (size_t i = 0; i < report->schema->terms.count; i++) {
		const struct term *term = &report->schema->terms.items[i];
		struct value value = row_term(report->table, row, i);

		if (!term->key)
			continue;
		text_add_count(grid, value);
		grid_add(grid, ALIGN_LEFT, term->key);
		if (!value.missing && text_coverage_percent(value.coverage) == 100)
			grid_add(grid, ALIGN_LEFT, "counted 100% of the time");
		end_value_line(grid, value, term->why);
	}
}

static void add_metrics(struct grid *grid, const struct report *report, const struct row *row)
{
	for (size_t i = 0; i < report->schema->metrics.count; i++) {
		const struct metric *metric = &report->schema->metrics.items[i];
		struct value value = row_metric(report->table, row, i);

		if (metric->hidden)
			continue;
		text_add_value(grid, value, metric->decimals);
		grid_add(grid, ALIGN_LEFT, table_metric_title(report->table, i));
		end_value_line(grid, value, "");
	}
}

// `functions_of` is the row, or NULL for the sum.
static void print_summary(const struct report *report, const struct row *row,
			  const struct row *functions_of, FILE *out)
{
	const struct hint *hint = row_hint(report->table, row);

	FOR_EACH_PASS (grid, INDENT, out) {
		add_events(&grid, report, row);
		add_builtins(&grid, report, row);
		grid_end_line(&grid);
		add_metrics(&grid, report, row);
	}
	if (hint)
		fprintf(out, "\n%*shint: %s. %s\n", INDENT, "", hint->name, hint->help);
	if (report->window && report->snapshot->samples.count) {
		fprintf(out, "\n%*shot functions:\n", INDENT, "");
		text_print_functions(report, functions_of, out);
	}
}

static void print_only_row(const struct report *report, const struct row *row, FILE *out)
{
	AUTO_FREE char *label = text_row_label(report, row);

	fprintf(out, "\n%s", label);
	FOR_EACH_FIELD (field, report) {
		struct datum datum = field->get(report, row);

		if (field->title && datum.kind == DATUM_NUMBER)
			fprintf(out, "  %s %lld", field->key, datum.number);
		else if (field->title && datum.kind == DATUM_TEXT && *datum.text)
			fprintf(out, "  %s %s", field->key, datum.text);
	}
	fputc('\n', out);
	print_summary(report, row, row, out);
}

// The sum comes last, where it stays in view.
static void print_all_rows(const struct report *report, FILE *out)
{
	fputc('\n', out);
	text_print_counts(report, out);
	fputc('\n', out);
	text_print_metrics(report, out);
	fprintf(out, "\nsum of %zu rows\n", report->table->rows.count);
	print_summary(report, table_sum(report->table), NULL, out);
}

static void write_text(void *state, const struct report *report, FILE *out)
{
	struct text *text = state;

	if (text->started)
		fputc('\n', out);
	else
		text->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	text->started = true;

	locale_t outside = uselocale(text->utf8);
	print_heading(report, out);
	print_notes(report->snapshot, out);
	print_module_notes(report, out);
	if (report->table->rows.count == 0)
		fputs("no rows\n", out);
	else if (!report->setup->total)
		text_print_metrics(report, out);
	else if (report->table->rows.count == 1)
		print_only_row(report, report->table->rows.items[0], out);
	else
		print_all_rows(report, out);
	uselocale(outside);
}

static bool finish_text(void *state, __attribute__((unused)) struct error *err)
{
	const struct text *text = state;

	if (text->utf8)
		freelocale(text->utf8);
	return true;
}

const struct writer text_writer = { sizeof(struct text), write_text, finish_text };
