// Numbers the grouped openings as counters, and writes each metric's terms over them.
#include "draft.h"

#include "model/formula.h"

#include <inttypes.h>

static char *describe(const struct perf_event_attr *attr)
{
	char *text = xasprintf("type %u, config %#" PRIx64, attr->type, (uint64_t)attr->config);

	if (attr->config1) {
		AUTO_FREE char *start = text;

		text = xasprintf("%s, config1 %#" PRIx64, start, (uint64_t)attr->config1);
	}
	return text;
}

static bool has_twin_on(const struct draft *draft, const struct planned_counter *counters,
			unsigned twin, unsigned kind)
{
	for (size_t i = 0; i < draft->schema->counters.count; i++)
		if (counters[i].twin == twin && draft->schema->counters.items[i].kind == kind)
			return true;
	return false;
}

// The same event in the same group on an earlier kind of core; else a number of its own.
static unsigned find_twin(const struct draft *draft, const struct planned_counter *counters,
			  const struct opening *opening, unsigned group)
{
	const struct schema *schema = draft->schema;

	for (size_t i = 0; i < schema->counters.count; i++)
		if (draft->counter_groups.items[i] == group &&
		    strcmp(schema->counters.items[i].event, opening->name) == 0 &&
		    !has_twin_on(draft, counters, counters[i].twin, opening->kind))
			return counters[i].twin;
	return schema->counters.count;
}

static void add_counter(struct draft *draft, struct planned_counter *counters, unsigned index,
			unsigned group, unsigned number)
{
	const struct opening *opening = &draft->resolver.openings.items[index];
	bool software = attr_is_software(&opening->attr);

	counters[draft->schema->counters.count] =
		(struct planned_counter){ .attr = opening->attr,
					  .group = number,
					  .twin = find_twin(draft, counters, opening, group),
					  .any_cpu = software,
					  .bound = opening->bound };
	*ARRAY_ADD(&draft->counter_openings) = index;
	*ARRAY_ADD(&draft->counter_groups) = group;
	*ARRAY_ADD(&draft->schema->counters) =
		(struct counter){ .event = xstrdup(opening->name),
				  .encoding = describe(&opening->attr),
				  .kind = opening->kind,
				  .hardware = !software };
}

struct planned_counter *draft_place_counters(struct draft *draft)
{
	size_t total = 0;
	unsigned number = 0;

	FOR_EACH (group, &draft->groups)
		total += group->count;

	struct planned_counter *counters = xcalloc(total, sizeof *counters);
	FOR_EACH (bundle, &draft->groups) {
		unsigned group = bundle - draft->groups.items;

		for (unsigned kind = 0; kind < MAX_CORE_KINDS; kind++) {
			size_t before = draft->schema->counters.count;

			FOR_EACH (member, bundle)
				if (draft->resolver.openings.items[*member].kind == kind)
					add_counter(draft, counters, *member, group, number);
			number += draft->schema->counters.count > before;
		}
	}
	return counters;
}

// The first of the groups that hold the most of what the use needs.
static unsigned home_group(const struct draft *draft, const struct use *use)
{
	struct bundle needed = draft_openings_of(draft, use);
	size_t most = 0;
	unsigned home = 0;

	for (unsigned group = 0; group < draft->groups.count; group++) {
		size_t held = 0;

		FOR_EACH (opening, &needed)
			held += bundle_has(&draft->groups.items[group], *opening);
		if (held > most) {
			most = held;
			home = group;
		}
	}
	free(needed.items);
	return home;
}

static size_t counter_of(const struct draft *draft, unsigned opening, unsigned home)
{
	size_t found = 0;

	for (size_t i = draft->counter_openings.count; i-- > 0;) {
		if (draft->counter_openings.items[i] != opening)
			continue;
		if (draft->counter_groups.items[i] == home)
			return i;
		found = i;
	}
	return found;
}

static char *write_part(const struct draft *draft, const char *part, unsigned home)
{
	struct error ignored; // linking the schema reports it
	AUTO(formula) struct formula *formula = formula_parse(part, &ignored);
	char counters[FORMULA_MAX_NAMES][16];
	const char *names[FORMULA_MAX_NAMES];

	if (!formula)
		return xstrdup(part);
	for (size_t i = 0; i < formula_name_count(formula); i++) {
		names[i] = formula_name(formula, i);
		if (*names[i] != 'e')
			continue;
		snprintf(counters[i], sizeof counters[i], "c%zu",
			 counter_of(draft, strtoul(names[i] + 1, NULL, 10), home));
		names[i] = counters[i];
	}
	return formula_substitute(formula, names);
}

static bool same_parts(const struct term *term, char *const parts[MAX_CORE_KINDS])
{
	for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
		if (strcmp(term->parts[kind].text ?: "", parts[kind] ?: "") != 0)
			return false;
	return true;
}

// The index of the quantity's term as read from the group `home`. Only its first is listed.
static unsigned term_of(struct draft *draft, const struct quantity *quantity, unsigned home)
{
	char *parts[MAX_CORE_KINDS] = { 0 };
	bool listed = false;

	for (int kind = 0; kind < MAX_CORE_KINDS && !quantity->missing; kind++)
		if (quantity->parts[kind])
			parts[kind] = write_part(draft, quantity->parts[kind], home);
	FOR_EACH (term, &draft->schema->terms) {
		if (strcmp(term->name, quantity->name) != 0)
			continue;
		listed = true;
		if (same_parts(term, parts)) {
			for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
				free(parts[kind]);
			return term - draft->schema->terms.items;
		}
	}

	struct term *term = ARRAY_ADD(&draft->schema->terms);
	*term = (struct term){
		.name = xstrdup(quantity->name),
		.key = listed ? NULL : xstrdup(quantity->key),
		.label = xstrdup(quantity->label),
		.sample_event =
			quantity->single && !quantity->missing ? xstrdup(quantity->spelling) : NULL,
		.missing = quantity->missing,
		.why = xstrdup(quantity->why),
	};
	for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
		term->parts[kind].text = parts[kind];
	return draft->schema->terms.count - 1;
}

void draft_make_terms(struct draft *draft)
{
	for (unsigned i = 0; i < draft->quantities.count; i++) {
		const struct quantity *quantity = draft->quantities.items[i];

		if (quantity->used || quantity->listed)
			term_of(draft, quantity,
				home_group(draft, &(struct use){ .quantities = { &i, 1, 1 } }));
	}
	FOR_EACH (use, &draft->uses) {
		if (use->metric < 0)
			continue;

		unsigned home = home_group(draft, use);
		struct metric *metric = &draft->schema->metrics.items[use->metric];
		FOR_EACH (index, &use->quantities) {
			unsigned term = term_of(draft, draft->quantities.items[*index], home);

			*ARRAY_ADD(&metric->terms) = term;
		}
	}
}
