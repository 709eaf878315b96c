// Binds the names in a schema's formulas to what they stand for.
#include "model/schema.h"

#include "base/text.h"
#include "model/formula.h"

enum { MAX_DECIMALS = 9 };

// What a formula may name.
struct scope {
	const struct schema *schema;
	const struct metric *metric; // or NULL; its own terms come first
	size_t metric_count;	     // only earlier metrics, so there can be no cycle
	bool counters;		     // a term's part: counters, not terms
	// The columns of typed events are named as typed, so "page-faults" is no subtraction.
	const char *const *odd_names;
};

static bool found(struct operand *operand, int kind, size_t index)
{
	*operand = (struct operand){ kind, (unsigned)index };
	return true;
}

static bool resolve_in_set(const struct scope *scope, const char *name, struct operand *operand)
{
	const struct schema *schema = scope->schema;

	for (size_t i = 0; scope->metric && i < scope->metric->terms.count; i++)
		if (strcasecmp(schema->terms.items[scope->metric->terms.items[i]].name, name) == 0)
			return found(operand, OPERAND_TERM, scope->metric->terms.items[i]);
	for (size_t i = 0; i < scope->metric_count; i++)
		if (strcasecmp(schema->metrics.items[i].name, name) == 0)
			return found(operand, OPERAND_METRIC, i);
	for (size_t i = 0; i < schema->terms.count; i++)
		if (strcasecmp(schema->terms.items[i].name, name) == 0)
			return found(operand, OPERAND_TERM, i);
	return false;
}

static bool resolve(const struct scope *scope, const char *name, struct operand *operand)
{
	long long counter, last = (long long)scope->schema->counters.count - 1;

	if (scope->counters && *name == 'c' && text_to_integer(name + 1, 0, last, &counter))
		return found(operand, OPERAND_COUNTER, counter);
	if (!scope->counters && resolve_in_set(scope, name, operand))
		return true;
	return fact_find(name) >= 0 && found(operand, OPERAND_FACT, fact_find(name));
}

bool schema_refuse_name(const struct schema *schema, const char *name, struct error *err)
{
	const char *names[MAX_METRICS];
	size_t count = 0;

	FOR_EACH (metric, &schema->metrics)
		if (!metric->hidden && count < MAX_METRICS)
			names[count++] = metric->name;
	fail_usage(err, "set %s has no metric '%.64s'", schema->set, name);
	return error_suggest_choices(err, "it has %s", names, count);
}

static bool link_in(struct expression *expression, const struct scope *scope, struct error *err)
{
	const char *text = expression->text ? expression->text : "";

	formula_destroy(expression->formula);
	expression->formula = scope->odd_names ? formula_parse_naming(text, scope->odd_names, err)
					       : formula_parse(text, err);
	if (!expression->formula)
		return false;

	size_t count = formula_name_count(expression->formula);
	free(expression->operands);
	expression->operands = xcalloc(count, sizeof *expression->operands);
	for (size_t i = 0; i < count; i++) {
		const char *name = formula_name(expression->formula, i);

		if (!resolve(scope, name, &expression->operands[i]))
			return schema_refuse_name(scope->schema, name, err);
	}
	return true;
}

bool expression_link(struct expression *expression, const struct schema *schema, struct error *err)
{
	const char *names[MAX_METRICS + 1] = { 0 };
	struct scope scope = { schema, .metric_count = schema->metrics.count, .odd_names = names };

	for (size_t i = 0; i < MIN(schema->metrics.count, MAX_METRICS); i++)
		names[i] = schema->metrics.items[i].name;
	return link_in(expression, &scope, err);
}

static bool link_term(const struct schema *schema, struct term *term, struct error *err)
{
	bool has_part = false;

	if ((unsigned)term->missing >= REASON_COUNT)
		return fail_usage(err, "its reason is unknown");
	for (int kind = 0; kind < MAX_CORE_KINDS; kind++) {
		if (!term->parts[kind].text)
			continue;
		has_part = true;
		if (!link_in(&term->parts[kind], &(struct scope){ schema, .counters = true }, err))
			return false;
	}
	if (!has_part && !term->missing)
		term->missing = REASON_UNSUPPORTED;
	return true;
}

// steps[i] is the number of formulas that evaluating metric i runs.
static bool link_metric(struct schema *schema, size_t index, size_t *steps, struct error *err)
{
	struct metric *metric = &schema->metrics.items[index];

	FOR_EACH (term, &metric->terms)
		if (*term >= schema->terms.count)
			return fail_usage(err, "there is no term %u", *term);
	if (!link_in(&metric->expression, &(struct scope){ schema, metric, index }, err))
		return false;

	if (!*metric->title)
		string_set(&metric->title, metric->name);
	metric->decimals = MAX(0, MIN(metric->decimals, MAX_DECIMALS));
	steps[index] = 1;
	for (size_t i = 0; i < formula_name_count(metric->expression.formula); i++) {
		struct operand operand = metric->expression.operands[i];

		steps[index] += operand.kind == OPERAND_METRIC ? steps[operand.index] : 1;
	}
	return steps[index] <= MAX_EVALUATION_STEPS ||
	       fail_usage(err, "it needs more than %d other formulas", MAX_EVALUATION_STEPS);
}

static bool check_limits(const struct schema *schema, struct error *err)
{
	const struct {
		const char *what;
		size_t count, most;
	} limits[] = {
		{ "kinds of core", schema->kinds.count, MAX_CORE_KINDS },
		{ "counters", schema->counters.count, MAX_COUNTERS },
		{ "terms", schema->terms.count, MAX_TERMS },
		{ "metrics", schema->metrics.count, MAX_METRICS },
		{ "hints", schema->hints.count, MAX_HINTS },
	};

	for (size_t i = 0; i < COUNT_OF(limits); i++)
		if (limits[i].count > limits[i].most)
			return fail_usage(err, "set %s has %zu %s, and the limit is %zu",
					  schema->set, limits[i].count, limits[i].what,
					  limits[i].most);
	FOR_EACH (counter, &schema->counters)
		if (counter->kind >= schema->kinds.count)
			return fail_usage(err, "%s is on an unknown kind of core", counter->event);
	return (unsigned)schema->level < LEVEL_COUNT || fail_usage(err, "the level is unknown");
}

static void clean_string(char **string, bool optional)
{
	if (!*string && optional)
		return;

	char *clean = text_clean(*string);
	free(*string);
	*string = clean;
}

bool schema_link(struct schema *schema, struct error *err)
{
	size_t steps[MAX_METRICS] = { 0 };

	if (schema->kinds.count == 0)
		(void)ARRAY_ADD(&schema->kinds);
	schema_each_string(schema, clean_string);
	if (!check_limits(schema, err))
		return false;
	FOR_EACH (term, &schema->terms)
		if (!link_term(schema, term, err))
			return error_prefix(err, "quantity %s", term->name);
	for (size_t i = 0; i < schema->metrics.count; i++)
		if (!link_metric(schema, i, steps, err))
			return error_prefix(err, "metric %s", schema->metrics.items[i].name);
	FOR_EACH (hint, &schema->hints)
		if (!expression_link(&hint->condition, schema, err))
			return error_prefix(err, "hint %s", hint->name);
	return true;
}
