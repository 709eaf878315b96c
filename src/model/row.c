// The values of a row, worked out from its tally.
#include "table_state.h"

#include "model/formula.h"

#include <math.h>

enum { LEAST_EVIDENCE_NS = 20000000 };

static double seconds_ns(const struct table *table, const struct row *row)
{
	const struct entry *entry = entry_of(row);

	if (entry->interval_ns > 0)
		return (double)entry->interval_ns / row->cpus;
	return (double)table->snapshot->interval_ns;
}

static struct value stored_fact(const struct table *table, const struct row *row, size_t fact)
{
	if (fact == FACT_SECONDS)
		return value_of(seconds_ns(table, row));
	if (fact == FACT_TASKS)
		return value_of(row->tasks);
	if (fact == FACT_EXITS)
		return value_of(row->exits);
	if (fact == FACT_CPUS)
		return value_of(row->cpu ? row->cpus : table->state->cpus);
	return tally_builtin(row->tally, fact);
}

struct value row_fact(const struct table *table, const struct row *row, size_t fact)
{
	struct value value = stored_fact(table, row, fact);

	// Dividing keeps 980,000,000 ns at 0.98; multiplying by 1e-9 does not.
	value.number /= round(1 / facts[fact].unit);
	return value;
}

struct value row_counter(const struct table *table, const struct row *row, size_t counter)
{
	return tally_counter(row->tally, table->snapshot, counter);
}

struct reading row_reading(const struct row *row, size_t counter)
{
	return row->tally->counters[counter].raw;
}

struct value row_evaluate(const struct table *table, const struct row *row,
			  const struct expression *expression)
{
	struct value operands[FORMULA_MAX_NAMES];
	size_t count = formula_name_count(expression->formula);
	bool has_builtin = false;

	for (size_t i = 0; i < count; i++) {
		struct operand operand = expression->operands[i];

		operands[i] = row_operand(table, row, operand);
		has_builtin |= operand.kind == OPERAND_FACT && operand.index < BUILTIN_COUNT;
	}
	for (size_t i = 0; has_builtin && i < count; i++)
		if (expression->operands[i].kind == OPERAND_TERM)
			operands[i].number *= tally_time_ratio(row->tally);
	return formula_evaluate(expression->formula, operands);
}

static bool needs_pmu(const struct schema *schema, const struct expression *part)
{
	for (size_t i = 0; part->formula && i < formula_name_count(part->formula); i++)
		if (part->operands[i].kind == OPERAND_COUNTER &&
		    schema->counters.items[part->operands[i].index].hardware)
			return true;
	return false;
}

// Each kind of core is scaled by the time spent on that kind alone. A kind whose group missed its
// turn is estimated from the others; one that lacks the quantity only lowers the coverage.
static struct value add_kinds(const struct table *table, const struct row *row,
			      const struct term *term)
{
	const struct schema *schema = table->snapshot->schema;
	double all_ns = 0, counted_ns = 0, missed_ns = 0, covered_ns = 0, sum = 0;
	enum reason reason = REASON_NONE;

	for (unsigned kind = 0; kind < schema->kinds.count; kind++) {
		double time_ns = (double)tally_time_on_kind(row->tally, schema, kind);

		all_ns += time_ns;
		if (time_ns == 0 || !term->parts[kind].formula)
			continue;

		struct value part = row_evaluate(table, row, &term->parts[kind]);
		reason = MAX(reason, part.missing);
		missed_ns += part.missing == REASON_NOT_COUNTED ? time_ns : 0;
		if (part.missing)
			continue;
		sum += part.number;
		counted_ns += time_ns;
		covered_ns += time_ns * part.coverage;
	}
	if (counted_ns == 0)
		return value_missing(reason ? reason : REASON_UNSUPPORTED);
	return (struct value){ sum * (1 + missed_ns / counted_ns), (float)(covered_ns / all_ns) };
}

static bool ran_on_a_pmu(const struct schema *schema, const struct row *row)
{
	for (unsigned kind = 0; kind < schema->kinds.count; kind++)
		if (tally_time_on_kind(row->tally, schema, kind) > 0)
			return true;
	return false;
}

struct value row_term(const struct table *table, const struct row *row, size_t index)
{
	const struct schema *schema = table->snapshot->schema;
	const struct term *term = &schema->terms.items[index];
	const struct expression *part = term->parts;

	if (term->missing)
		return value_missing(term->missing);
	while (!part->formula)
		part++;
	if (schema->kinds.count > 1 && needs_pmu(schema, part) && ran_on_a_pmu(schema, row))
		return add_kinds(table, row, term);
	return row_evaluate(table, row, part);
}

struct value row_operand(const struct table *table, const struct row *row, struct operand operand)
{
	const struct schema *schema = table->snapshot->schema;

	switch (operand.kind) {
	case OPERAND_FACT:
		return row_fact(table, row, operand.index);
	case OPERAND_COUNTER:
		return row_counter(table, row, operand.index);
	case OPERAND_TERM:
		return row_term(table, row, operand.index);
	default:
		return row_evaluate(table, row, &schema->metrics.items[operand.index].expression);
	}
}

struct value row_metric(const struct table *table, const struct row *row, size_t index)
{
	const struct metric *metric = &table->snapshot->schema->metrics.items[index];
	struct value value = row_evaluate(table, row, &metric->expression);

	if (table->state->totals && metric->total_title)
		value.number *= row_fact(table, row, FACT_SECONDS).number;
	return isfinite(value.number) ? value : value_missing(REASON_IDLE);
}

struct value row_coverage(const struct table *table, const struct row *row)
{
	const struct schema *schema = table->snapshot->schema;
	struct value least = value_missing(REASON_UNSUPPORTED);
	bool one_missed = false;

	for (size_t i = 0; i < schema->terms.count; i++) {
		struct value term = row_term(table, row, i);

		one_missed |= term.missing == REASON_NOT_COUNTED && !schema->terms.items[i].missing;
		if (!term.missing && (least.missing || term.coverage < least.number))
			least = (struct value){ term.coverage, term.coverage };
		else if (term.missing && least.missing)
			least.missing = MIN(least.missing, term.missing);
	}
	return one_missed && !least.missing ? (struct value){ 0 } : least;
}

enum grade row_grade(const struct table *table, const struct row *row, size_t metric)
{
	const struct metric *about = &table->snapshot->schema->metrics.items[metric];

	return metric_grade(about, row_evaluate(table, row, &about->expression));
}

// A rule's own floor is on CPU time, of which little may have been counted.
static bool has_evidence(const struct row *row, struct value verdict)
{
	return verdict.coverage >= 1 ||
	       (double)row->tally->builtin[BUILTIN_CPU_NS] * verdict.coverage >= LEAST_EVIDENCE_NS;
}

const struct hint *row_hint(const struct table *table, const struct row *row)
{
	if (table->by <= BY_CGROUP && row->process && process_is_standin(row->process) &&
	    row->process->kind != PROCESS_CHILDREN)
		return NULL;
	FOR_EACH (hint, &table->snapshot->schema->hints) {
		struct value verdict = row_evaluate(table, row, &hint->condition);

		if (value_is_true(verdict) && has_evidence(row, verdict))
			return hint;
	}
	return NULL;
}
