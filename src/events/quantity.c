// Expands a quantity through the CPU's files, once for each kind of core.
#include "quantity.h"

#include "base/text.h"
#include "model/formula.h"

#include <errno.h>

enum { MAX_DEPTH = 16, MAX_STEPS = 1024 };

struct expansion {
	struct resolver *resolver;
	const struct planner *planner;
	struct quantity *quantity;
	const struct spelling *modifiers;
	unsigned kind, depth, steps;
	struct error *err;
};

// Each of these leaves *part NULL if the kind adds nothing or the quantity is missing.
static bool expand_name(struct expansion *expansion, const char *name, char **part);

static bool defines(const struct binding *binding, const char *name)
{
	return binding->kind != BINDING_LABEL && strcasecmp(binding->name, name) == 0;
}

bool quantity_is_known(const struct definitions *definitions, const char *name)
{
	for (; definitions; definitions = definitions->base)
		FOR_EACH (binding, &definitions->bindings)
			if (strcasecmp(binding->name, name) == 0)
				return true;
	return false;
}

// The nearest file wins, and within it a section for this kind of core or for SMT.
static const struct binding *find_binding(const struct expansion *expansion, const char *name)
{
	const struct machine *machine = &expansion->planner->machine;
	const struct binding *found = NULL;

	for (const struct definitions *file = expansion->planner->definitions; file && !found;
	     file = file->base) {
		FOR_EACH (binding, &file->bindings) {
			if (!defines(binding, name))
				continue;
			if (!*binding->scope)
				found = binding;
			else if (strcasecmp(binding->scope, machine->kinds[expansion->kind].name) ==
					 0 ||
				 (machine->smt && strcasecmp(binding->scope, "smt") == 0))
				return binding;
		}
	}
	return found;
}

static bool refuse_here(struct expansion *expansion, const char *why)
{
	const struct machine *machine = &expansion->planner->machine;
	char general[WHY_SIZE];
	enum reason reason = REASON_UNSUPPORTED;

	if (machine->hardware_errno)
		reason = probe_explain(machine, &(struct perf_event_attr){ .exclude_kernel = true },
				       machine->hardware_errno, general);
	quantity_refuse(expansion->quantity, reason, "%s", machine->hardware_errno ? general : why);
	return true;
}

static void use_encoding(struct expansion *expansion, const char *name,
			 const struct encoding *encoding, char **part)
{
	if (!encoding->elsewhere && (expansion->kind == 0 || !attr_is_software(&encoding->attr)))
		*part = opening_try(expansion->resolver, expansion->quantity, expansion->kind, name,
				    encoding);
}

// A name that a CPU file gives and this machine does not know is no mistake, only missing.
static bool expand_event(struct expansion *expansion, const struct binding *binding, char **part)
{
	const struct planner *planner = expansion->planner;
	struct spelling spelling;
	struct encoding encoding;

	if (!spelling_parse(&spelling, binding->text, expansion->modifiers->level, expansion->err))
		return false;
	spelling.host_only |= expansion->modifiers->host_only;
	spelling.guest_only |= expansion->modifiers->guest_only;
	if (!event_encode(&planner->machine, expansion->kind, &spelling, &encoding, expansion->err))
		return expansion->err->errnum == ENOENT &&
		       refuse_here(expansion, expansion->err->cause);

	bool generic = is_generic(spelling.name);
	if (*planner->raw_refusal && !generic && !strchr(spelling.name, '/'))
		return refuse_here(expansion, planner->raw_refusal);
	if (encoding.elsewhere)
		return refuse_here(expansion, "one kind of core does not count it");
	use_encoding(expansion, generic ? spelling.name : binding->key, &encoding, part);
	return true;
}

static bool expand_formula(struct expansion *expansion, const char *text, char **part)
{
	AUTO(formula) struct formula *formula = formula_parse(text, expansion->err);
	char *operands[FORMULA_MAX_NAMES] = { 0 };
	bool ok = formula, whole = true;
	size_t count = ok ? formula_name_count(formula) : 0;

	for (size_t i = 0; ok && i < count; i++) {
		ok = expand_name(expansion, formula_name(formula, i), &operands[i]);
		whole &= operands[i] != NULL;
	}
	bool alias = count == 1 && strcasecmp(text, formula_name(formula, 0)) == 0;
	expansion->quantity->single &= alias || count == 0;
	if (ok && whole) {
		AUTO_FREE char *inner = formula_substitute(formula, (const char *const *)operands);

		*part = alias || expansion->depth == 1 ? TAKE(inner) : xasprintf("(%s)", inner);
		if (strlen(*part) > FORMULA_MAX_BYTES)
			ok = fail_usage(expansion->err, "it expands to more than %d bytes",
					FORMULA_MAX_BYTES);
	}
	for (size_t i = 0; i < count; i++)
		free(operands[i]);
	return ok;
}

static bool expand_name(struct expansion *expansion, const char *name, char **part)
{
	const struct binding *binding = find_binding(expansion, name);
	struct error *err = expansion->err;

	if (!binding && !quantity_is_known(expansion->planner->definitions, name))
		return fail_usage(err, "unknown event or quantity '%s'", name);
	if (!binding || strcasecmp(binding->text, "none") == 0)
		return refuse_here(expansion, "pmutop knows no event for it on this CPU");
	if (expansion->depth == MAX_DEPTH || ++expansion->steps > MAX_STEPS)
		return fail_usage(err, "%s is defined by itself, or through too many others", name);
	expansion->depth++;
	bool ok = binding->kind == BINDING_EVENT ? expand_event(expansion, binding, part)
						 : expand_formula(expansion, binding->text, part);
	expansion->depth--;
	if (!ok && expansion->steps > 0) {
		expansion->steps = 0; // only the innermost line is named
		error_at(err, binding->origin, binding->line);
	}
	return ok;
}

static bool expand_typed(struct expansion *expansion, char **part)
{
	const struct spelling *spelling = expansion->modifiers;
	struct encoding encoding;

	if (!event_encode(&expansion->planner->machine, expansion->kind, spelling, &encoding,
			  expansion->err)) {
		if (expansion->err->errnum == ENOENT)
			suggest_events(expansion->planner, spelling->name, expansion->err);
		expansion->err->errnum = 0;
		return false;
	}
	use_encoding(expansion, spelling->name, &encoding, part);
	return true;
}

// The portable quantity that a name stands for: itself, or the one whose fallback it is.
static const char *find_portable(const struct definitions *file, const char *name)
{
	uint32_t type, other_type;
	uint64_t config, other_config;
	bool generic = generic_find(name, &type, &config);

	for (; file; file = file->base) {
		if (generic && file->header.settings[KEY_NAME].text)
			continue;
		FOR_EACH (binding, &file->bindings)
			if (!generic ? strcasecmp(binding->name, name) == 0
				     : binding->kind == BINDING_EVENT &&
					       generic_find(binding->text, &other_type,
							    &other_config) &&
					       other_type == type && other_config == config)
				return binding->name;
	}
	return NULL;
}

static void take_supplied(const struct resolver *resolver, struct quantity *quantity)
{
	int index = quantity->portable && quantity->level == LEVEL_ALL
			    ? text_to_choice(quantity->portable, resolver->supplied,
					     resolver->supplied_count)
			    : -1;

	quantity->single = false;
	if (index >= 0)
		quantity->parts[0] = xasprintf("c%d", index);
	else
		quantity_refuse(quantity, REASON_UNSUPPORTED, "%s", resolver->supplied_why);
}

static bool expand_kinds(struct resolver *resolver, struct quantity *quantity,
			 const struct spelling *spelling, bool portable, struct error *err)
{
	for (unsigned kind = 0; kind < resolver->planner->machine.kind_count; kind++) {
		struct expansion expansion = { resolver, resolver->planner, quantity, spelling,
					       kind,	 .err = err };
		char **part = &quantity->parts[kind];

		if (!(portable ? expand_name(&expansion, quantity->portable, part)
			       : expand_typed(&expansion, part)))
			return false;
	}
	if (quantity->missing)
		quantity->openings.count = 0;
	return true;
}

static char *make_label(const struct resolver *resolver, const struct quantity *quantity)
{
	const char *label = quantity->portable
				    ? definitions_label(resolver->definitions, quantity->portable)
				    : NULL;

	if (label && quantity->level != resolver->level && quantity->level != LEVEL_ALL)
		return xasprintf("%s in %s mode", label, level_names[quantity->level]);
	return xstrdup(label ?: quantity->spelling);
}

// "branches" is both a generic event and a portable quantity, which a CPU file may replace.
static struct quantity *resolve(struct resolver *resolver, const char *text, bool generic_first,
				struct error *err)
{
	AUTO(quantity) struct quantity *quantity = NEW(struct quantity);
	struct spelling spelling;

	if (!spelling_parse(&spelling, text, resolver->level, err))
		return NULL;
	quantity->spelling = xstrdup(text);
	quantity->level = spelling.level;
	quantity->single = true;
	quantity->portable = find_portable(resolver->definitions, spelling.name);
	quantity->label = make_label(resolver, quantity);

	bool portable = quantity->portable && !(generic_first && is_generic(spelling.name));
	if (!resolver->planner)
		take_supplied(resolver, quantity);
	else if (!expand_kinds(resolver, quantity, &spelling, portable, err))
		return NULL;
	return TAKE(quantity);
}

struct quantity *quantity_resolve(struct resolver *resolver, const char *spelling,
				  struct error *err)
{
	return resolve(resolver, spelling, true, err);
}

struct quantity *quantity_resolve_portable(struct resolver *resolver, const char *name,
					   struct error *err)
{
	return resolve(resolver, name, false, err);
}

void quantity_destroy(struct quantity *quantity)
{
	if (!quantity)
		return;
	for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
		free(quantity->parts[kind]);
	free(quantity->name);
	free(quantity->key);
	free(quantity->label);
	free(quantity->spelling);
	free(quantity->openings.items);
	free(quantity);
}
