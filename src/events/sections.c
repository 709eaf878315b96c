#include "sections.h"

const struct section *section_in(const struct definitions *file, bool hint, const char *name)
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

struct section section_look_up(const struct draft *draft, bool hint, const char *name)
{
	struct section merged = { 0 };

	fill_in(&merged, section_in(draft->set, hint, name));
	if (merged.settings[KEY_FORMULA].text)
		return merged;
	for (const struct definitions *file = draft->resolver.definitions; file; file = file->base)
		fill_in(&merged, section_in(file, hint, name));
	return merged;
}

struct formula *section_formula(const struct section *section, bool hint, struct error *err)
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

char *section_copy(const struct section *section, enum key key)
{
	const char *text = section->settings[key].text;

	return text && *text ? xstrdup(text) : NULL;
}

static bool is_pending(const struct draft *draft, const char *name)
{
	FOR_EACH (pending, &draft->pending)
		if (strcmp(*pending, name) == 0)
			return true;
	return false;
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
	struct quantity *quantity = quantity_resolve_portable(&draft->resolver, name, err);

	if (!quantity)
		return false;
	quantity->name = xstrdup(name);
	quantity->key = xstrdup(name);
	*ARRAY_ADD(&draft->quantities) = quantity;
	return true;
}

static bool names_metric(const struct draft *draft, const char *name)
{
	return !is_pending(draft, name) && section_look_up(draft, false, name).name;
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

// A mistake in a user's `sample` would otherwise show only when someone presses the key.
static bool check_sample(struct draft *draft, const struct section *section, struct error *err)
{
	const struct setting *sample = &section->settings[KEY_SAMPLE];

	if (!sample->text || !*sample->text || draft_find_quantity(draft, sample->text) >= 0 ||
	    is_generic(sample->text))
		return true;

	AUTO(quantity)
	struct quantity *event = quantity_resolve(&draft->resolver, sample->text, err);
	return event || error_at(err, sample->origin, sample->line);
}

bool section_bind(struct draft *draft, const struct section *section, const struct formula *formula,
		  enum purpose purpose, struct use *use, struct error *err)
{
	for (size_t i = 0; i < formula_name_count(formula); i++)
		if (!bind_name(draft, &section->settings[KEY_FORMULA], formula_name(formula, i),
			       purpose, use, err))
			return false;
	return check_sample(draft, section, err);
}

char *section_sample_event(const struct draft *draft, const struct section *section,
			   const struct use *use)
{
	const char *name = section->settings[KEY_SAMPLE].text;
	int index = name		    ? draft_find_quantity(draft, name)
		    : use->quantities.count ? (int)use->quantities.items[0]
					    : -1;

	if (index < 0)
		return section_copy(section, KEY_SAMPLE);

	const struct quantity *quantity = draft->quantities.items[index];
	return quantity->single && !quantity->missing ? xstrdup(quantity->spelling) : NULL;
}

bool section_is_covered(struct draft *draft, const struct section *section, bool countable)
{
	struct error ignored;
	AUTO(formula) struct formula *formula = section_formula(section, false, &ignored);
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
			struct section inner = section_look_up(draft, false, name);

			covered = section_is_covered(draft, &inner, countable);
		} else {
			covered = fact_find(name) >= 0;
		}
	}
	draft->pending.count--;
	return covered;
}
