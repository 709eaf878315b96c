// Turns [metric] and [hint] sections into a schema's, resolving the names in their formulas.
#include "draft.h"

#include "model/formula.h"

enum { DEFAULT_DECIMALS = 2, DEFAULT_PRIORITY = 50 };

static const struct section *section_in(const struct definitions *file, bool hint, const char *name)
{
	return sections_find(hint ? &file->hints : &file->metrics, name);
}

static void fill_in(struct section *merged, const struct section *section)
{
	if (!section)
		return;
	if (!merged->name)
		*merged = *section;
	for (size_t key = 0; key < KEY_COUNT; key++)
		if (!merged->settings[key].text)
			merged->settings[key] = section->settings[key];
}

// The set's section over the CPU's and the shared one, unless it has a formula of its own.
// The result borrows its strings, and has no name if there is no such section.
static struct section look_up(const struct draft *draft, bool hint, const char *name)
{
	struct section merged = { 0 };

	fill_in(&merged, section_in(draft->set, hint, name));
	if (merged.settings[KEY_FORMULA].text)
		return merged;
	for (const struct definitions *file = draft->resolver.definitions; file; file = file->base)
		fill_in(&merged, section_in(file, hint, name));
	return merged;
}

static int find_metric(const struct draft *draft, const char *name)
{
	FOR_EACH (metric, &draft->schema->metrics)
		if (strcasecmp(metric->name, name) == 0)
			return (int)(metric - draft->schema->metrics.items);
	return -1;
}

static bool is_pending(const struct draft *draft, const char *name)
{
	FOR_EACH (pending, &draft->pending)
		if (strcmp(*pending, name) == 0)
			return true;
	return false;
}

static struct formula *parse_formula(const struct section *section, bool hint, struct error *err)
{
	const struct setting *setting = &section->settings[KEY_FORMULA];

	if (!setting->text) {
		fail_usage(err, "%s has no %s, and pmutop has no %s of that name", section->name,
			   hint ? "condition" : "formula", hint ? "hint" : "metric");
		error_at(err, section->origin, section->line);
		return NULL;
	}

	struct formula *formula = formula_parse(setting->text, err);
	if (!formula)
		error_at(err, setting->origin, setting->line);
	return formula;
}

static void offer_names(const struct definitions *file, struct offers *names)
{
	for (; file; file = file->base) {
		FOR_EACH (binding, &file->bindings)
			offers_add(names, binding->name, "", "", NULL);
		FOR_EACH (metric, &file->metrics)
			offers_add(names, (*metric)->name, "", "", NULL);
	}
}

static bool refuse_name(const struct draft *draft, const char *name, struct error *err)
{
	AUTO_OFFERS struct offers names = { 0 };

	if (is_pending(draft, name))
		return fail_usage(err, "%s is defined by itself", name);
	offer_names(draft->set, &names);
	offer_names(draft->resolver.definitions, &names);
	for (int fact = 0; fact < FACT_COUNT; fact++)
		offers_add(&names, facts[fact].name, "", "", NULL);
	fail_usage(err, "unknown name '%s'", name);
	return suggest_nearest(err, name, &names, "add it to [events]");
}

static bool add_portable(struct draft *draft, const char *name, struct error *err)
{
	struct quantity *quantity = quantity_resolve(&draft->resolver, name, err);

	if (!quantity)
		return false;
	quantity->name = xstrdup(name);
	quantity->key = xstrdup(name);
	*ARRAY_ADD(&draft->quantities) = quantity;
	return true;
}

static bool names_metric(const struct draft *draft, const char *name)
{
	return !is_pending(draft, name) && look_up(draft, false, name).name;
}

// The order is: events of the set, metrics, facts, portable quantities.
static bool bind_name(struct draft *draft, const struct setting *formula, const char *name,
		      enum purpose purpose, struct use *use, struct error *err)
{
	if (draft_find_quantity(draft, name) < 0) {
		if (names_metric(draft, name))
			return draft_add_metric(draft, name, MAX(purpose, PURPOSE_OPERAND), err);
		if (fact_find(name) >= 0)
			return true;
		if (!quantity_is_known(draft->resolver.definitions, name)) {
			refuse_name(draft, name, err);
			return error_at(err, formula->origin, formula->line);
		}
		if (!add_portable(draft, name, err))
			return false;
	}
	bundle_add(&use->quantities, draft_find_quantity(draft, name));
	return true;
}

static bool bind_names(struct draft *draft, const struct section *section,
		       const struct formula *formula, enum purpose purpose, struct use *use,
		       struct error *err)
{
	for (size_t i = 0; i < formula_name_count(formula); i++)
		if (!bind_name(draft, &section->settings[KEY_FORMULA], formula_name(formula, i),
			       purpose, use, err))
			return false;
	return true;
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

static char *copy_setting(const struct section *section, enum key key)
{
	const char *text = section->settings[key].text;

	return text && *text ? xstrdup(text) : NULL;
}

static double number_or(const struct section *section, enum key key, double otherwise)
{
	return section->settings[key].text ? section->settings[key].number : otherwise;
}

// `sample` names a quantity or an event. Without it, the formula's first quantity is sampled.
static char *sample_event(const struct draft *draft, const struct section *section,
			  const struct use *use)
{
	const char *name = section->settings[KEY_SAMPLE].text;
	int index = name		    ? draft_find_quantity(draft, name)
		    : use->quantities.count ? (int)use->quantities.items[0]
					    : -1;

	if (index < 0)
		return copy_setting(section, KEY_SAMPLE);

	const struct quantity *quantity = draft->quantities.items[index];
	return quantity->single && !quantity->missing ? xstrdup(quantity->spelling) : NULL;
}

static struct metric make_metric(const struct section *section)
{
	const struct setting *settings = section->settings;
	double warning = number_or(section, KEY_WARNING, settings[KEY_ALARM].number);

	return (struct metric){
		.name = xstrdup(section->name),
		.title = copy_setting(section, KEY_TITLE),
		.unit = copy_setting(section, KEY_UNIT),
		.help = copy_setting(section, KEY_HELP),
		.usual = copy_setting(section, KEY_USUAL),
		.advice = copy_setting(section, KEY_ADVICE),
		.total_title = copy_setting(section, KEY_TOTAL_TITLE),
		.bar = copy_setting(section, KEY_BAR),
		.expression.text = copy_setting(section, KEY_FORMULA),
		.decimals = (int)number_or(section, KEY_DECIMALS, DEFAULT_DECIMALS),
		.priority = (int)number_or(section, KEY_PRIORITY, DEFAULT_PRIORITY),
		.hidden = settings[KEY_HIDDEN].number != 0,
		.headline = settings[KEY_HEADLINE].number != 0,
		.graded = settings[KEY_WARNING].text || settings[KEY_ALARM].text,
		.warning = warning,
		.alarm = number_or(section, KEY_ALARM, 1e300),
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

	metric.sample_event = sample_event(draft, section, &use);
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
	struct section section = look_up(draft, false, name);
	struct use use = { 0 };

	if (find_metric(draft, name) >= 0 ||
	    (purpose == PURPOSE_COLUMN && is_superseded(draft, &section)))
		return true;

	AUTO(formula) struct formula *formula = parse_formula(&section, false, err);
	*ARRAY_ADD(&draft->pending) = section.name;
	bool bound = formula && bind_names(draft, &section, formula, purpose, &use, err);
	draft->pending.count--;

	enum reason reason = bound ? certain_reason(draft, formula) : REASON_NONE;
	use.countable = !reason;
	if (bound && !(purpose == PURPOSE_COLUMN && is_dropped(draft, &section, reason)))
		keep_metric(draft, &section, purpose, use);
	else
		free(use.quantities.items);
	return bound;
}

// True if the formula needs only facts and quantities that the draft already counts.
static bool is_covered(struct draft *draft, const struct section *section, bool countable)
{
	struct error ignored;
	AUTO(formula) struct formula *formula = parse_formula(section, false, &ignored);
	bool covered = true;

	*ARRAY_ADD(&draft->pending) = section->name;
	for (size_t i = 0; covered && formula && i < formula_name_count(formula); i++) {
		const char *name = formula_name(formula, i);
		int index = draft_find_quantity(draft, name);

		if (index >= 0) {
			const struct quantity *quantity = draft->quantities.items[index];

			covered = (quantity->used || quantity->listed) &&
				  !(countable && quantity->missing);
		} else if (names_metric(draft, name)) {
			struct section inner = look_up(draft, false, name);

			covered = is_covered(draft, &inner, countable);
		} else {
			covered = fact_find(name) >= 0;
		}
	}
	draft->pending.count--;
	return covered;
}

bool draft_add_ratios(struct draft *draft, struct error *err)
{
	for (const struct definitions *file = draft->resolver.definitions; file; file = file->base)
		FOR_EACH (each, &file->metrics) {
			struct section section = look_up(draft, false, (*each)->name);

			if ((*each)->settings[KEY_AUTOMATIC].number != 0 &&
			    is_covered(draft, &section, false) &&
			    !draft_add_metric(draft, section.name, PURPOSE_COLUMN, err))
				return false;
		}
	return true;
}

static bool add_hint(struct draft *draft, const char *name, struct error *err)
{
	struct section section = look_up(draft, true, name);
	const struct section *own = section_in(draft->set, true, name);
	struct use use = { .metric = -1, .loose = true };

	FOR_EACH (hint, &draft->schema->hints)
		if (strcasecmp(hint->name, name) == 0)
			return true;
	if ((!own || section.settings[KEY_OPTIONAL].number != 0) &&
	    !is_covered(draft, &section, true))
		return true;

	AUTO(formula) struct formula *formula = parse_formula(&section, true, err);
	bool bound = formula && bind_names(draft, &section, formula, PURPOSE_HINT, &use, err);
	FOR_EACH (quantity, &use.quantities)
		draft->quantities.items[*quantity]->used = true;
	*ARRAY_ADD(&draft->uses) = use;
	if (bound)
		*ARRAY_ADD(&draft->schema->hints) = (struct hint){
			.name = xstrdup(section.name),
			.help = copy_setting(&section, KEY_HELP),
			.sample_event = sample_event(draft, &section, &use),
			.condition.text = copy_setting(&section, KEY_FORMULA),
		};
	return bound;
}

static bool is_shared_hint(const struct draft *draft, const char *name)
{
	for (const struct definitions *file = draft->resolver.definitions; file; file = file->base)
		if (section_in(file, true, name))
			return true;
	return false;
}

static bool add_hints_of(struct draft *draft, const struct definitions *file, struct error *err)
{
	if (!file)
		return true;
	if (!add_hints_of(draft, file->base, err))
		return false;
	FOR_EACH (hint, &file->hints)
		if (!add_hint(draft, (*hint)->name, err))
			return false;
	return true;
}

// The set's new hints come first. One that replaces a shared hint takes that one's place.
bool draft_add_hints(struct draft *draft, struct error *err)
{
	FOR_EACH (hint, &draft->set->hints)
		if (!is_shared_hint(draft, (*hint)->name) && !add_hint(draft, (*hint)->name, err))
			return false;
	return add_hints_of(draft, draft->resolver.definitions, err);
}
