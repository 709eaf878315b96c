// Puts a set and the events of -e together.
#include "draft.h"

#include "base/text.h"

#include <ctype.h>

enum { EVENT_COLUMN_PRIORITY = 45 };

int draft_find_quantity(const struct draft *draft, const char *name)
{
	FOR_EACH (quantity, &draft->quantities)
		if (strcasecmp((*quantity)->name, name) == 0)
			return (int)(quantity - draft->quantities.items);
	return -1;
}

static bool add_set_events(struct draft *draft, struct error *err)
{
	FOR_EACH (binding, &draft->set->bindings) {
		if (binding->kind != BINDING_EVENT)
			continue;
		if (draft->quantities.count == MAX_LISTED_EVENTS) {
			fail_usage(err, "a set holds at most %d events", MAX_LISTED_EVENTS);
			return error_at(err, binding->origin, binding->line);
		}

		struct quantity *quantity = quantity_resolve(&draft->resolver, binding->text, err);
		if (!quantity)
			return error_at(err, binding->origin, binding->line);
		quantity->name = xstrdup(binding->name);
		quantity->key = xstrdup(binding->key);
		quantity->listed = true;
		string_set(&quantity->label,
			   definitions_label(draft->set, binding->name) ?: quantity->label);
		*ARRAY_ADD(&draft->quantities) = quantity;
	}
	return true;
}

static bool is_free_name(const struct draft *draft, const char *name)
{
	return (text_is_name_character(*name) && !isdigit((unsigned char)*name)) &&
	       draft_find_quantity(draft, name) < 0;
}

// An event takes its portable name, which brings it its ratios, only at the level of the others
// that have theirs: user cycles against all instructions would be no IPC.
static char *name_typed_event(const struct draft *draft, const struct quantity *event)
{
	char *name = formula_name_of(event->spelling);
	bool same_level = true;

	FOR_EACH (other, &draft->quantities)
		if (quantity_is_known(draft->resolver.definitions, (*other)->name))
			same_level &= (*other)->level == event->level;
	if (event->portable && same_level && is_free_name(draft, event->portable))
		string_set(&name, event->portable);
	else
		while (!is_free_name(draft, name) || fact_find(name) >= 0 ||
		       quantity_is_known(draft->resolver.definitions, name))
			name = reconcat(name, "event_", name, NULL);
	return name;
}

static int add_typed_event(struct draft *draft, const char *spelling, struct error *err)
{
	FOR_EACH (known, &draft->quantities) {
		if (strcmp((*known)->key, spelling) == 0) {
			(*known)->typed = (*known)->listed = true;
			return (int)(known - draft->quantities.items);
		}
	}

	struct quantity *quantity = quantity_resolve(&draft->resolver, spelling, err);
	if (!quantity)
		return -1;
	quantity->name = name_typed_event(draft, quantity);
	quantity->key = xstrdup(spelling);
	quantity->typed = quantity->listed = true;
	*ARRAY_ADD(&draft->quantities) = quantity;
	return (int)draft->quantities.count - 1;
}

static bool add_typed_events(struct draft *draft, const char *events, struct error *err)
{
	__attribute__((cleanup(event_list_clear))) struct event_list list = { 0 };

	if (!event_list_parse(&list, events, err))
		return false;
	FOR_EACH (event, &list) {
		int index = add_typed_event(draft, event->spelling, err);

		if (index < 0)
			return false;
		if (!event->braces)
			continue;
		if (event == list.items || event[-1].braces != event->braces)
			*ARRAY_ADD(&draft->uses) = (struct use){ .metric = -1, .countable = true };
		bundle_add(&draft->uses.items[draft->uses.count - 1].quantities, index);
	}
	return draft_add_ratios(draft, err);
}

static void add_rate_column(struct draft *draft, unsigned index)
{
	struct quantity *event = draft->quantities.items[index];
	struct use *use = ARRAY_ADD(&draft->uses);
	bool taken = false;

	FOR_EACH (metric, &draft->schema->metrics)
		taken |= strcmp(metric->name, event->key) == 0;
	*use = (struct use){ .metric = (int)draft->schema->metrics.count, .loose = true };
	bundle_add(&use->quantities, index);
	event->used = true;
	*ARRAY_ADD(&draft->schema->metrics) = (struct metric){
		.name = concat(event->key, taken ? "/s" : "", NULL),
		.title = concat(event->key, "/s", NULL),
		.total_title = xstrdup(event->key),
		.unit = xstrdup("/s"),
		.help = xasprintf("The count of %s for each second of the interval.", event->label),
		.sample_event = event->single && !event->missing ? xstrdup(event->spelling) : NULL,
		.expression.text = xasprintf("%s / seconds", event->name),
		.priority = EVENT_COLUMN_PRIORITY,
		.headline = draft->schema->metrics.count < 4,
	};
}

static bool read_set(struct draft *draft, const char *set, struct error *err)
{
	struct schema *schema = draft->schema;

	if (!set) {
		draft->set = NEW(struct definitions);
		schema->set = xstrdup("custom");
		schema->description = xstrdup("Events of your choice");
		return true;
	}
	draft->set = planner_piped_set(draft->resolver.planner, set);
	draft->set_borrowed = draft->set;
	if (draft->set_borrowed)
		schema->set = xstrdup(draft->resolver.planner->piped_name);
	else if (!(draft->set = library_set(set, &schema->set, err)))
		return false;

	const struct setting *settings = draft->set->header.settings;
	string_set(&schema->description, settings[KEY_DESCRIPTION].text);
	if (!draft->set->metrics.count && !draft->set->bindings.count) {
		fail_usage(err, "%s defines no metric and no event", draft->set->origin);
		return error_suggest(err, "see pmutop-sets(5)");
	}
	if (draft->resolver.planner && !draft->keep_optional && settings[KEY_LIVE].text &&
	    settings[KEY_LIVE].number == 0)
		return fail_usage(err, "the set %s is for --simulate only", schema->set);
	return true;
}

// Every set starts with how busy a row is. A simulation has no CPU time to tell that by.
static bool add_load(struct draft *draft, struct error *err)
{
	if (!draft->resolver.supplied)
		return draft_add_metric(draft, LOAD_METRIC, PURPOSE_COLUMN, err);
	return draft_add_metric(draft, SIMULATED_LOAD_METRIC, PURPOSE_COLUMN, err) &&
	       draft_add_metric(draft, LOAD_METRIC, PURPOSE_OPERAND, err);
}

bool draft_compose(struct draft *draft, const char *set, const char *events, struct error *err)
{
	draft->schema = schema_create();
	draft->schema->level = draft->resolver.level;
	if (!read_set(draft, set, err) || !add_set_events(draft, err) || !add_load(draft, err))
		return false;
	FOR_EACH (metric, &draft->set->metrics)
		if (!draft_add_metric(draft, (*metric)->name, PURPOSE_COLUMN, err))
			return false;
	if ((events && !add_typed_events(draft, events, err)) || !draft_add_hints(draft, err))
		return false;
	for (unsigned i = 0; i < draft->quantities.count; i++) {
		const struct quantity *quantity = draft->quantities.items[i];

		if (quantity->typed || (quantity->listed && draft->set->metrics.count == 0))
			add_rate_column(draft, i);
	}
	return true;
}

bool draft_is_blank(const struct draft *draft, const char **why)
{
	*why = NULL;
	FOR_EACH (use, &draft->uses)
		FOR_EACH (index, &use->quantities) {
			const struct quantity *quantity = draft->quantities.items[*index];

			if (quantity->missing)
				*why = *why ?: quantity->why;
			else if (use->countable || quantity->listed)
				return false;
		}
	return *why;
}

void draft_clear(struct draft *draft)
{
	FOR_EACH (quantity, &draft->quantities)
		quantity_destroy(*quantity);
	FOR_EACH (use, &draft->uses)
		free(use->quantities.items);
	FOR_EACH (group, &draft->groups)
		free(group->items);
	free(draft->quantities.items);
	free(draft->uses.items);
	free(draft->groups.items);
	free(draft->pending.items);
	free(draft->counter_openings.items);
	free(draft->counter_groups.items);
	resolver_clear(&draft->resolver);
	if (!draft->set_borrowed)
		definitions_destroy(draft->set);
	schema_release(draft->schema);
	*draft = (struct draft){ 0 };
}
