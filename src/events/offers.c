// What the user may choose: sets, events to count, and events to sample by.
#include "draft.h"

#include "base/text.h"

#include <fnmatch.h>

static bool is_for_simulation(const struct definitions *set)
{
	const struct setting *live = set ? &set->header.settings[KEY_LIVE] : NULL;

	return live && live->text && live->number == 0;
}

static void offer_set(const struct planner *planner, const struct offer *file, struct offers *out)
{
	AUTO_DRAFT struct draft draft = { planner_resolver(planner, LEVEL_ALL) };
	char line[ERROR_LINE_SIZE];
	const char *why = NULL;
	struct error err;

	if (!draft_compose(&draft, file->name, NULL, &err))
		why = error_line(&err, line);
	else if (!draft_is_blank(&draft, &why))
		why = NULL;
	if (!is_for_simulation(draft.set))
		offers_add(out, file->name, draft.schema->description ?: "", file->origin, why);
}

// The two defaults come first, then the rest by name.
static int by_set_order(const void *first, const void *second)
{
	static const char *const leading[] = { "software", "overview" };
	const struct offer *a = first, *b = second;

	return text_to_choice(b->name, leading, 2) - text_to_choice(a->name, leading, 2)
		       ?: strcasecmp(a->name, b->name);
}

static void list_sets(struct offers *files)
{
	library_list_sets(files);
	qsort(files->items, files->count, sizeof *files->items, by_set_order);
}

void planner_offer_sets(struct planner *planner, struct offers *out)
{
	AUTO_OFFERS struct offers files = { 0 };

	list_sets(&files);
	FOR_EACH (file, &files)
		offer_set(planner, file, out);
}

static bool set_has_metric(struct planner *planner, const char *set, const char *name, bool hidden)
{
	struct error ignored;
	AUTO(plan) struct plan *plan = plan_create_whole(planner, set, &ignored);
	int index = plan ? schema_find_metric(plan->schema, name) : -1;

	return index >= 0 && plan->schema->metrics.items[index].hidden == hidden;
}

char *planner_set_of_metric(struct planner *planner, const char *metric)
{
	AUTO_OFFERS struct offers files = { 0 };

	list_sets(&files);
	for (int hidden = 0; hidden <= 1; hidden++)
		FOR_EACH (file, &files)
			if (set_has_metric(planner, file->name, metric, hidden))
				return xstrdup(file->name);
	return NULL;
}

static void offer_quantities(const struct definitions *definitions, struct offers *out)
{
	for (const struct definitions *file = definitions; file; file = file->base)
		FOR_EACH (binding, &file->bindings)
			if (binding->kind == BINDING_LABEL &&
			    definitions_label(definitions, binding->name) == binding->text &&
			    !is_generic(binding->name))
				offers_add(out, binding->name, binding->text, "portable", NULL);
}

// Returns how many of them, at the front, are few enough to be tried one by one.
static size_t list_events(const struct planner *planner, struct offers *all)
{
	generic_offer(all);
	offer_quantities(planner->definitions, all);

	size_t few = all->count;
	sysfs_offer(&planner->machine, all);
	vendor_offer(all);
	tracepoint_offer(all);
	return few;
}

bool suggest_events(const struct planner *planner, const char *wrong, struct error *err)
{
	AUTO_OFFERS struct offers all = { 0 };

	list_events(planner, &all);
	return suggest_nearest(err, wrong, &all, "see --list-events");
}

static void offer_tried(const struct planner *planner, const struct offer *event,
			struct offers *out)
{
	struct resolver resolver = planner_resolver(planner, LEVEL_ALL);
	struct error err;
	AUTO(quantity) struct quantity *quantity = quantity_resolve(&resolver, event->name, &err);

	offers_add(out, event->name, event->description, event->origin,
		   !quantity	       ? err.cause
		   : quantity->missing ? quantity->why
				       : NULL);
	resolver_clear(&resolver);
}

static void offer_untried(const struct machine *machine, const struct offer *event,
			  struct offers *out)
{
	bool software = strcmp(event->origin, "tracepoint") == 0;
	int errnum = software ? machine->kernel_errno : machine->hardware_errno;
	struct perf_event_attr attr = { .type = software ? PERF_TYPE_TRACEPOINT : PERF_TYPE_RAW };
	char why[WHY_SIZE];

	if (errnum)
		probe_explain(machine, &attr, errnum, why);
	offers_add(out, event->name, event->description, event->origin,
		   event->refusal
			   ?: errnum ? why
				     : NULL);
}

void planner_offer_events(struct planner *planner, const char *pattern, struct offers *out)
{
	AUTO_OFFERS struct offers all = { 0 };
	size_t few = list_events(planner, &all);

	FOR_EACH (event, &all) {
		if (pattern && !strcasestr(event->name, pattern) &&
		    fnmatch(pattern, event->name, FNM_CASEFOLD) != 0 &&
		    !strcasestr(event->description, pattern))
			continue;
		if (event < all.items + few)
			offer_tried(planner, event, out);
		else
			offer_untried(&planner->machine, event, out);
	}
}
