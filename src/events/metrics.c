// Turns [metric] sections into a schema's metrics.
#include "sections.h"

enum { DEFAULT_DECIMALS = 2, DEFAULT_PRIORITY = 50 };

static int find_metric(const struct draft *draft, const char *name)
{
	FOR_EACH (metric, &draft->schema->metrics)
		if (strcasecmp(metric->name, name) == 0)
			return (int)(metric - draft->schema->metrics.items);
	return -1;
}

static bool metric_is_countable(const struct draft *draft, int metric)
{
	FOR_EACH (use, &draft->uses)
		if (use->metric == metric)
			return use->countable;
	return false;
}

// The reason that it will have whatever is counted, or none.
static enum reason certain_reason(const struct draft *draft, const struct formula *formula)
{
	struct value operands[FORMULA_MAX_NAMES];

	for (size_t i = 0; i < formula_name_count(formula); i++) {
		const char *name = formula_name(formula, i);
		int quantity = draft_find_quantity(draft, name), metric = find_metric(draft, name);

		operands[i] = value_of(1);
		if (quantity >= 0)
			operands[i].missing = draft->quantities.items[quantity]->missing;
		else if (metric >= 0 && !metric_is_countable(draft, metric))
			operands[i].missing = REASON_UNSUPPORTED;
	}

	enum reason reason = formula_evaluate(formula, operands).missing;
	return reason > REASON_IDLE ? reason : REASON_NONE;
}

static double number_or(const struct section *section, enum key key, double otherwise)
{
	return section->settings[key].text ? section->settings[key].number : otherwise;
}

static struct metric make_metric(const struct section *section)
{
	const struct setting *settings = section->settings;
	double warning = number_or(section, KEY_WARNING, settings[KEY_ALARM].number);

	return (struct metric){
		.name = xstrdup(section->name),
		.title = section_copy(section, KEY_TITLE),
		.unit = section_copy(section, KEY_UNIT),
		.help = section_copy(section, KEY_HELP),
		.usual = section_copy(section, KEY_USUAL),
		.advice = section_copy(section, KEY_ADVICE),
		.total_title = section_copy(section, KEY_TOTAL_TITLE),
		.bar = section_copy(section, KEY_BAR),
		.expression.text = section_copy(section, KEY_FORMULA),
		.decimals = (int)number_or(section, KEY_DECIMALS, DEFAULT_DECIMALS),
		.priority = (int)number_or(section, KEY_PRIORITY, DEFAULT_PRIORITY),
		.hidden = settings[KEY_HIDDEN].number != 0,
		.headline = settings[KEY_HEADLINE].number != 0,
		.graded = settings[KEY_WARNING].text || settings[KEY_ALARM].text,
		.warning = warning,
		.alarm = number_or(section, KEY_ALARM, warning),
	};
}

static bool is_superseded(const struct draft *draft, const struct section *section)
{
	const char *other = section->settings[KEY_UNLESS].text;

	return other && !draft->keep_optional && find_metric(draft, other) >= 0 &&
	       metric_is_countable(draft, find_metric(draft, other));
}

// With no PMU at all, nothing is known about what the CPU lacks.
static bool is_dropped(const struct draft *draft, const struct section *section, enum reason reason)
{
	const struct planner *planner = draft->resolver.planner;

	return section->settings[KEY_OPTIONAL].number != 0 && reason == REASON_UNSUPPORTED &&
	       !draft->keep_optional && !(planner && planner->machine.hardware_errno);
}

static void keep_metric(struct draft *draft, const struct section *section, enum purpose purpose,
			struct use use)
{
	struct metric metric = make_metric(section);

	metric.sample_event = section_sample_event(draft, section, &use);
	if (purpose != PURPOSE_COLUMN && !section_in(draft->set, false, section->name)) {
		metric.hidden = true;
		metric.headline = false;
	}
	use.metric = (int)draft->schema->metrics.count;
	use.loose = purpose == PURPOSE_HINT;
	FOR_EACH (quantity, &use.quantities)
		draft->quantities.items[*quantity]->used = true;
	*ARRAY_ADD(&draft->schema->metrics) = metric;
	*ARRAY_ADD(&draft->uses) = use;
}

bool draft_add_metric(struct draft *draft, const char *name, enum purpose purpose,
		      struct error *err)
{
	struct section section = section_look_up(draft, false, name);
	struct use use = { 0 };

	if (find_metric(draft, name) >= 0 ||
	    (purpose == PURPOSE_COLUMN && is_superseded(draft, &section)))
		return true;

	AUTO(formula) struct formula *formula = section_formula(&section, false, err);
	*ARRAY_ADD(&draft->pending) = section.name;
	bool bound = formula && section_bind(draft, &section, formula, purpose, &use, err);
	draft->pending.count--;

	enum reason reason = bound ? certain_reason(draft, formula) : REASON_NONE;
	use.countable = !reason;
	if (bound && !(purpose == PURPOSE_COLUMN && is_dropped(draft, &section, reason)))
		keep_metric(draft, &section, purpose, use);
	else
		free(use.quantities.items);
	return bound;
}

bool draft_add_ratios(struct draft *draft, struct error *err)
{
	for (const struct definitions *file = draft->resolver.definitions; file; file = file->base)
		FOR_EACH (each, &file->metrics) {
			struct section section = section_look_up(draft, false, (*each)->name);

			if ((*each)->settings[KEY_AUTOMATIC].number != 0 &&
			    section_is_covered(draft, &section, false) &&
			    !draft_add_metric(draft, section.name, PURPOSE_COLUMN, err))
				return false;
		}
	return true;
}
