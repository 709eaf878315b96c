#include "model/schema.h"

#include "model/formula.h"

const char *const level_names[LEVEL_COUNT] = { "all", "user", "kernel" };
const char *const level_titles[LEVEL_COUNT] = { "user+kernel", "user only", "kernel only" };

const struct fact facts[FACT_COUNT] = {
	[BUILTIN_CPU_NS] = { "cpu_seconds", 1e-9, "time on a CPU" },
	[BUILTIN_USER_NS] = { "user_seconds", 1e-9, "time in user mode, sampled at each tick" },
	[BUILTIN_KERNEL_NS] = { "kernel_seconds", 1e-9,
				"time in the kernel, sampled at each tick" },
	[BUILTIN_WAIT_NS] = { "wait_seconds", 1e-9, "time ready to run but waiting for a CPU" },
	[BUILTIN_FAULTS] = { "faults", 1, "page faults, minor and major" },
	[BUILTIN_MAJOR_FAULTS] = { "major_faults", 1, "page faults that waited for a disk" },
	[BUILTIN_SWITCHES] = { "switches", 1, "context switches" },
	[BUILTIN_PREEMPTIONS] = { "preemptions", 1, "context switches that were forced" },
	[BUILTIN_MIGRATIONS] = { "migrations", 1, "moves to another CPU" },
	[FACT_SECONDS] = { "seconds", 1e-9, "the length of the interval" },
	[FACT_TASKS] = { "tasks", 1, "threads in the row" },
	[FACT_CPUS] = { "cpus", 1, "CPUs that the row covers" },
	[FACT_EXITS] = { "exits", 1, "threads in the row that have ended" },
};

int fact_find(const char *name)
{
	for (int i = 0; i < FACT_COUNT; i++)
		if (strcasecmp(facts[i].name, name) == 0)
			return i;
	return -1;
}

struct schema *schema_create(void)
{
	struct schema *schema = NEW(struct schema);

	schema->references = 1;
	return schema;
}

struct schema *schema_share(const struct schema *schema)
{
	struct schema *shared = (struct schema *)schema;

	shared->references++;
	return shared;
}

void expression_clear(struct expression *expression)
{
	free(expression->text);
	formula_destroy(expression->formula);
	free(expression->operands);
	*expression = (struct expression){ 0 };
}

void schema_each_string(struct schema *schema, void (*visit)(char **string, bool optional))
{
#define VISIT(optional, ...)                                                                       \
	for (char ***each = (char **[]){ __VA_ARGS__, NULL }; *each; each++)                       \
	visit(*each, optional)

	VISIT(false, &schema->host, &schema->cpu_model, &schema->set, &schema->description);
	visit(&schema->simulation, true);
	FOR_EACH (kind, &schema->kinds)
		visit(&kind->name, false);
	FOR_EACH (counter, &schema->counters) {
		VISIT(false, &counter->event, &counter->encoding);
	}
	FOR_EACH (term, &schema->terms) {
		VISIT(false, &term->name, &term->label, &term->why);
		VISIT(true, &term->key, &term->sample_event);
	}
	FOR_EACH (metric, &schema->metrics) {
		VISIT(false, &metric->name, &metric->title, &metric->unit, &metric->help,
		      &metric->usual, &metric->advice);
		VISIT(true, &metric->total_title, &metric->bar, &metric->sample_event);
	}
	FOR_EACH (hint, &schema->hints) {
		VISIT(false, &hint->name, &hint->help);
		visit(&hint->sample_event, true);
	}
#undef VISIT
}

static void free_string(char **string, bool optional)
{
	(void)optional;
	free(*string);
}

void schema_release(struct schema *schema)
{
	if (!schema || --schema->references > 0)
		return;
	schema_each_string(schema, free_string);
	FOR_EACH (term, &schema->terms)
		for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
			expression_clear(&term->parts[kind]);
	FOR_EACH (metric, &schema->metrics) {
		expression_clear(&metric->expression);
		free(metric->terms.items);
	}
	FOR_EACH (hint, &schema->hints)
		expression_clear(&hint->condition);
	free(schema->kinds.items);
	free(schema->counters.items);
	free(schema->terms.items);
	free(schema->metrics.items);
	free(schema->hints.items);
	free(schema);
}

int schema_find_metric(const struct schema *schema, const char *name)
{
	int titled = -1;

	for (int i = 0; i < (int)schema->metrics.count; i++) {
		if (strcasecmp(schema->metrics.items[i].name, name) == 0)
			return i;
		if (titled < 0 && strcasecmp(schema->metrics.items[i].title, name) == 0)
			titled = i;
	}
	return titled;
}

const char *metric_title(const struct metric *metric, bool totals)
{
	return totals && metric->total_title ? metric->total_title : metric->title;
}

enum grade metric_grade(const struct metric *metric, struct value value)
{
	double direction = metric->alarm < metric->warning ? -1 : 1;

	if (!metric->graded || value.missing)
		return GRADE_FINE;
	if (direction * value.number >= direction * metric->alarm)
		return GRADE_ALARM;
	return direction * value.number >= direction * metric->warning ? GRADE_WARNING : GRADE_FINE;
}
