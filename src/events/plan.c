#include "draft.h"

#include "base/files.h"

#include <limits.h>

// Hypervisors and emulators open any raw code, and let those that they do not offer read 0.
static void check_witness(struct planner *planner)
{
	const char *witness = NULL;
	struct spelling spelling;
	struct encoding encoding;
	struct error ignored;

	for (const struct definitions *file = planner->definitions; file; file = file->base)
		witness = witness ?: file->header.settings[KEY_WITNESS].text;
	if (witness && !planner->machine.hardware_errno &&
	    spelling_parse(&spelling, witness, LEVEL_USER, &ignored) &&
	    event_encode(&planner->machine, 0, &spelling, &encoding, &ignored) &&
	    !encoding.missing && !encoding.elsewhere && probe_is_silent(&encoding.attr))
		snprintf(planner->raw_refusal, sizeof planner->raw_refusal,
			 "this virtual PMU opens the CPU's own events but counts none of them");
}

struct planner *planner_create(struct error *err)
{
	AUTO(planner) struct planner *planner = NEW(struct planner);

	machine_identify(&planner->machine);
	planner->definitions = library_shared(err);
	if (!planner->definitions ||
	    !library_add_cpu(&planner->definitions, planner->machine.id, err))
		return NULL;
	probe_machine(&planner->machine);
	check_witness(planner);
	return TAKE(planner);
}

void planner_destroy(struct planner *planner)
{
	if (!planner)
		return;
	machine_clear(&planner->machine);
	definitions_destroy(planner->definitions);
	definitions_destroy(planner->piped_set);
	free(planner->piped_name);
	free(planner);
}

const char *planner_cpu_id(const struct planner *planner)
{
	return planner->machine.id;
}

const char *planner_cpu_family(const struct planner *planner)
{
	return planner->definitions->header.settings[KEY_NAME].text;
}

struct resolver planner_resolver(const struct planner *planner, enum level level)
{
	const struct machine *machine = &planner->machine;

	if (level == LEVEL_ALL && machine->kernel_errno && !machine->software_errno)
		level = LEVEL_USER;
	return (struct resolver){ planner->definitions, planner, .level = level };
}

static void describe_machine(const struct planner *planner, struct plan *plan)
{
	const struct machine *machine = &planner->machine;
	char host[HOST_NAME_MAX + 1] = "";

	gethostname(host, sizeof host - 1);
	plan->schema->host = xstrdup(host);
	plan->schema->cpu_model = xstrdup(machine->model ?: planner_cpu_family(planner) ?: machine->id);
	plan->hardware_errno = machine->hardware_errno;
	plan->software_errno = machine->software_errno;
	plan->kernel_errno = machine->kernel_errno;
	for (unsigned kind = 0; kind < machine->kind_count; kind++) {
		*ARRAY_ADD(&plan->schema->kinds) =
			(struct core_kind){ xstrdup(machine_kind_title(machine, kind)),
					    machine->kinds[kind].counters };
		FOR_EACH (range, &machine->kinds[kind].cpus)
			*ARRAY_ADD(&plan->kind_cpus[kind]) = *range;
	}
}

static struct plan *finish(struct draft *draft, struct error *err)
{
	AUTO(plan) struct plan *plan = NEW(struct plan);

	draft_group(draft);
	plan->counters = draft_place_counters(draft);
	draft_make_terms(draft);
	plan->schema = TAKE(draft->schema);
	describe_machine(draft->resolver.planner, plan);
	return schema_link(plan->schema, err) ? TAKE(plan) : NULL;
}

struct definitions *planner_piped_set(const struct planner *planner, const char *path)
{
	struct definitions *set = planner ? planner->piped_set : NULL;

	return set && strcmp(set->origin, path) == 0 ? set : NULL;
}

static bool keep_if_piped(struct planner *planner, const char *set, struct error *err)
{
	if (!set || planner->piped_name || !file_is_pipe(set))
		return true;
	planner->piped_set = library_set(set, &planner->piped_name, err);
	return planner->piped_set;
}

struct plan *plan_create(struct planner *planner, const struct request *request, struct error *err)
{
	AUTO_DRAFT struct draft draft = { planner_resolver(planner, request->level) };
	const char *set = request->set, *why;

	// The name of a plan made from -e alone can be asked for again.
	if (set && request->events && strcmp(set, "custom") == 0)
		set = NULL;

	bool chosen = set || request->events;
	if (!keep_if_piped(planner, set, err) ||
	    !draft_compose(&draft, chosen ? set : "overview", request->events, err))
		return NULL;
	if (!chosen && draft_is_blank(&draft, &why)) {
		draft_clear(&draft);
		draft.resolver = planner_resolver(planner, request->level);
		if (!draft_compose(&draft, "software", NULL, err))
			return NULL;
	}
	return finish(&draft, err);
}

struct plan *plan_create_whole(struct planner *planner, const char *set, struct error *err)
{
	AUTO_DRAFT struct draft draft = { planner_resolver(planner, LEVEL_ALL),
					  .keep_optional = true };

	return draft_compose(&draft, set, NULL, err) ? finish(&draft, err) : NULL;
}

void plan_destroy(struct plan *plan)
{
	if (!plan)
		return;
	schema_release(plan->schema);
	free(plan->counters);
	for (int kind = 0; kind < MAX_CORE_KINDS; kind++)
		ranges_clear(&plan->kind_cpus[kind]);
	free(plan);
}

unsigned plan_kind_of(const struct plan *plan, int cpu)
{
	for (unsigned kind = 1; kind < MAX_CORE_KINDS; kind++)
		if (ranges_contain(&plan->kind_cpus[kind], cpu))
			return kind;
	return 0;
}

struct schema *schema_over_quantities(const char *set, const char *const *quantities, size_t count,
				      const char *why, struct error *err)
{
	AUTO(definitions) struct definitions *shared = library_shared(err);
	AUTO_DRAFT struct draft draft = { { shared, NULL, quantities, count, why, LEVEL_ALL } };

	if (!shared || !draft_compose(&draft, set, NULL, err))
		return NULL;
	for (size_t i = 0; i < count; i++)
		*ARRAY_ADD(&draft.schema->counters) = (struct counter){ xstrdup(quantities[i]) };
	draft_make_terms(&draft);
	return TAKE(draft.schema);
}
