// Turns [hint] sections into a schema's hints.
#include "sections.h"

static bool add_hint(struct draft *draft, const char *name, struct error *err)
{
	struct section section = section_look_up(draft, true, name);
	const struct section *own = section_in(draft->set, true, name);
	struct use use = { .metric = -1, .loose = true };

	FOR_EACH (hint, &draft->schema->hints)
		if (strcasecmp(hint->name, name) == 0)
			return true;
	if ((!own || section.settings[KEY_OPTIONAL].number != 0) &&
	    !section_is_covered(draft, &section, true))
		return true;

	AUTO(formula) struct formula *formula = section_formula(&section, true, err);
	bool bound = formula && section_bind(draft, &section, formula, PURPOSE_HINT, &use, err);
	FOR_EACH (quantity, &use.quantities)
		draft->quantities.items[*quantity]->used = true;
	*ARRAY_ADD(&draft->uses) = use;
	if (bound)
		*ARRAY_ADD(&draft->schema->hints) = (struct hint){
			.name = xstrdup(section.name),
			.help = section_copy(&section, KEY_HELP),
			.sample_event = section_sample_event(draft, &section, &use),
			.condition.text = section_copy(&section, KEY_FORMULA),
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
