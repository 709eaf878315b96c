#include "views/explain.h"

#include "base/buffer.h"
#include "model/formula.h"

#include <math.h>

enum { COUNT_COLUMNS = 15 };

struct writer {
	FILE *out;
	const struct schema *schema;
	const struct table *table;
	const struct row *row; // or NULL
	bool told_metrics[MAX_METRICS], used_terms[MAX_TERMS], used_facts[FACT_COUNT];
};

static const char *const reason_meanings[REASON_COUNT] = {
	[REASON_IDLE] = "Nothing happened in this interval that it could be a share of.",
	[REASON_NOT_COUNTED] = "Its events were not being counted while this row ran.",
	[REASON_DENIED] = "The kernel does not let this user count it; see pmutop --check.",
	[REASON_UNSUPPORTED] = "This machine cannot count it; see pmutop --check.",
};

static const char *meaning_of(const struct schema *schema, enum reason reason)
{
	if (schema->simulation && reason == REASON_UNSUPPORTED)
		return "The simulator models only instructions, caches and branches, and not time.";
	return reason_meanings[reason];
}

static const char *operand_text(const struct writer *writer, struct operand operand,
				char text[VALUE_TEXT_SIZE])
{
	struct value value = row_operand(writer->table, writer->row, operand);
	int decimals = fabs(value.number) < 1000 && value.number != floor(value.number) ? 3 : 0;

	if (operand.kind == OPERAND_METRIC)
		decimals = writer->schema->metrics.items[operand.index].decimals;
	return value_format(value, decimals, COUNT_COLUMNS, text);
}

// The expression with the row's numbers in place of its names, to be freed.
static char *with_numbers(const struct writer *writer, const struct expression *expression)
{
	char texts[FORMULA_MAX_NAMES][VALUE_TEXT_SIZE];
	const char *numbers[FORMULA_MAX_NAMES];

	for (size_t i = 0; i < formula_name_count(expression->formula); i++)
		numbers[i] = operand_text(writer, expression->operands[i], texts[i]);
	return formula_substitute(expression->formula, numbers);
}

static void write_section(const struct writer *writer, const char *heading, const char *text)
{
	if (*text)
		fprintf(writer->out, "\n%s:\n  %s\n", heading, text);
}

static void write_value(const struct writer *writer, size_t index)
{
	static const char *const verdicts[] = { [GRADE_FINE] = "",
						[GRADE_WARNING] = ", which is worth a look",
						[GRADE_ALARM] = ", which is poor" };
	struct value value = row_metric(writer->table, writer->row, index);
	const struct metric *metric = &writer->schema->metrics.items[index];
	const char *title = table_metric_title(writer->table, index);
	char text[VALUE_TEXT_SIZE];

	value_format(value, metric->decimals, COUNT_COLUMNS, text);
	if (value.missing) {
		fprintf(writer->out, "%s is missing here: %s. %s\n", title, text,
			meaning_of(writer->schema, value.missing));
		return;
	}
	fprintf(writer->out, "%s is %s here%s.", title, text,
		verdicts[row_grade(writer->table, writer->row, index)]);
	if (value.coverage < 0.995)
		fprintf(writer->out,
			" It is an estimate from the %.0f%% of the time that was counted.",
			100 * value.coverage);
	fputc('\n', writer->out);
}

static void write_meaning(const struct writer *writer, size_t index)
{
	const struct metric *metric = &writer->schema->metrics.items[index];

	fprintf(writer->out, "%s (%s%s%s):\n", metric->title, metric->name,
		*metric->unit ? ", " : "", metric->unit);
	if (*metric->help)
		fprintf(writer->out, "  %s\n", metric->help);
	if (writer->row) {
		fputs("  ", writer->out);
		write_value(writer, index);
	}
	if (writer->schema->simulation)
		fprintf(writer->out, "  SIMULATED, not measured: %s.\n",
			writer->schema->simulation);
}

// Also writes the metrics that it is made from, and notes the terms and facts behind them all.
static void write_formula(struct writer *writer, size_t index)
{
	const struct metric *metric = &writer->schema->metrics.items[index];
	const struct expression *expression = &metric->expression;
	char result[VALUE_TEXT_SIZE];

	writer->told_metrics[index] = true;
	fprintf(writer->out, "  %s = %s\n", metric->name, expression->text);
	if (writer->row) {
		AUTO_FREE char *numbers = with_numbers(writer, expression);

		fprintf(writer->out, "  %*s = %s = %s\n", (int)strlen(metric->name), "", numbers,
			operand_text(writer, (struct operand){ OPERAND_METRIC, index }, result));
	}
	for (size_t i = 0; i < formula_name_count(expression->formula); i++) {
		struct operand operand = expression->operands[i];

		if (operand.kind == OPERAND_TERM)
			writer->used_terms[operand.index] = true;
		else if (operand.kind == OPERAND_FACT)
			writer->used_facts[operand.index] = true;
		else if (operand.kind == OPERAND_METRIC && !writer->told_metrics[operand.index])
			write_formula(writer, operand.index);
	}
}

static void write_reading(const struct writer *writer, size_t index)
{
	struct reading reading = row_reading(writer->row, index);

	fprintf(writer->out, "; group %u",
		writer->table->snapshot->counter_states[index].group + 1);
	if (reading.running_ns > 0 && reading.enabled_ns > 0)
		fprintf(writer->out, "; %llu counted, coverage %.0f%%",
			(unsigned long long)reading.count,
			100.0 * (double)reading.running_ns / (double)reading.enabled_ns);
}

static void write_counter(const struct writer *writer, size_t index, const char *name)
{
	const struct counter *counter = &writer->schema->counters.items[index];
	const char *kind = counter->hardware ? writer->schema->kinds.items[counter->kind].name : "";

	fprintf(writer->out, "    %s%sevent %s%s%s: %s", name ? name : "", name ? " is " : "",
		counter->event, *kind ? " on the " : "", kind, counter->encoding);
	if (writer->row)
		write_reading(writer, index);
	fputc('\n', writer->out);
}

static void write_part(const struct writer *writer, const struct expression *part)
{
	size_t count = formula_name_count(part->formula);
	bool is_one_name =
		count == 1 && strcasecmp(part->text, formula_name(part->formula, 0)) == 0;

	if (!is_one_name || part->operands[0].kind != OPERAND_COUNTER)
		fprintf(writer->out, "    = %s\n", part->text);
	for (size_t i = 0; i < count; i++)
		if (part->operands[i].kind == OPERAND_COUNTER)
			write_counter(writer, part->operands[i].index,
				      is_one_name ? NULL : formula_name(part->formula, i));
}

static void write_term(const struct writer *writer, const struct term *term)
{
	bool has_label = *term->label && strcmp(term->label, term->name) != 0;

	fprintf(writer->out, "  %s%s%s\n", term->name, has_label ? ": " : "",
		has_label ? term->label : "");
	if (term->missing)
		fprintf(writer->out, "    %s: %s\n", reason_names[term->missing],
			term->why ? term->why : "");
	for (size_t kind = 0; kind < MAX_CORE_KINDS && !term->missing; kind++)
		if (term->parts[kind].formula)
			write_part(writer, &term->parts[kind]);
}

static void write_sources(const struct writer *writer)
{
	fputs("\nWhat is counted:\n", writer->out);
	for (size_t i = 0; i < writer->schema->terms.count; i++)
		if (writer->used_terms[i])
			write_term(writer, &writer->schema->terms.items[i]);
	for (size_t i = 0; i < FACT_COUNT; i++)
		if (writer->used_facts[i])
			fprintf(writer->out, "  %s: %s (needs no event)\n", facts[i].name,
				facts[i].help);
	if (writer->schema->level != LEVEL_ALL)
		fprintf(writer->out, "  Events are counted in %s mode only.\n",
			level_names[writer->schema->level]);
}

static void write_hint(const struct writer *writer)
{
	const struct hint *hint = writer->row ? row_hint(writer->table, writer->row) : NULL;

	if (!hint)
		return;

	AUTO_FREE char *numbers = with_numbers(writer, &hint->condition);
	fprintf(writer->out, "\nWhy this row has the hint \"%s\":\n  Rule: %s\n  Here: %s\n",
		hint->name, hint->condition.text, numbers);
	if (*hint->help)
		fprintf(writer->out, "  %s\n", hint->help);
}

static void write_range(const struct writer *writer, const struct metric *metric)
{
	const char *side = metric->alarm < metric->warning ? "below" : "above";

	if (*metric->usual || metric->graded)
		fputs("\nUsual range:\n", writer->out);
	if (*metric->usual)
		fprintf(writer->out, "  %s\n", metric->usual);
	if (metric->graded)
		fprintf(writer->out, "  It is marked as a warning %s %g, and as an alarm %s %g.\n",
			side, metric->warning, side, metric->alarm);
}

char *explain_metric(const struct schema *schema, size_t metric, const struct table *table,
		     const struct row *row)
{
	struct buffer text = { 0 };
	struct writer writer = { buffer_stream(&text), schema, table, table ? row : NULL };

	write_meaning(&writer, metric);
	fputs("\nFormula:\n", writer.out);
	write_formula(&writer, metric);
	write_hint(&writer);
	write_range(&writer, &schema->metrics.items[metric]);
	write_section(&writer, "What to try next", schema->metrics.items[metric].advice);
	write_sources(&writer);
	return buffer_take_text(&text);
}
