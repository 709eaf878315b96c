// The source that runs a command on callgrind's model of caches and a branch predictor.
#include "events/plan.h"
#include "simulate_roster.h"
#include "simulate_valgrind.h"
#include "source/source.h"
#include "stopwatch.h"

#include <limits.h>

struct simulation {
	struct source source;
	struct schema *schema;
	struct spool *spool;
	struct roster *roster;
	char **command;
	char *set; // as it was asked for
	struct stopwatch stopwatch;
	bool wants_threads, wants_call_graph;
};

static struct simulation *simulation_of(struct source *source)
{
	return (struct simulation *)source;
}

static struct schema *make_schema(const char *set, struct error *err)
{
	char host[HOST_NAME_MAX + 1] = "";
	AUTO(schema)
	struct schema *schema = schema_over_quantities(
		set ?: "simulate", quantity_names, QUANTITY_COUNT,
		"the simulator models only instructions, caches and branches", err);

	if (!schema)
		return NULL;
	gethostname(host, sizeof host - 1);
	string_set(&schema->host, host);
	string_set(&schema->cpu_model, "simulated CPU");
	schema->level = LEVEL_USER;
	string_set(&schema->simulation, valgrind_model);
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
		char **encoding = &schema->counters.items[quantity].encoding;

		free(*encoding);
		*encoding = xasprintf("callgrind's %s", quantity_events[quantity]);
	}
	return schema_link(schema, err) ? TAKE(schema) : NULL;
}

static bool check_request(const struct request *request, struct error *err)
{
	if (request->level == LEVEL_KERNEL)
		return fail_usage(err, "the simulator runs only user code, not the kernel");
	if (request->events) {
		fail_usage(err, "events cannot be added to a simulation");
		return error_suggest(err, "choose a set, such as simulate, cache or branch");
	}
	return true;
}

static bool configure(struct source *source, const struct request *request, struct error *err)
{
	struct simulation *simulation = simulation_of(source);
	struct sampled sampled = { 0 };

	if (!check_request(request, err) ||
	    (request->sample && !sampled_parse(&sampled, request->sample_events, err)))
		return false;
	// A new schema starts totals again, so it is made only for another set.
	if (!simulation->schema || strcmp(request->set ?: "", simulation->set) != 0) {
		struct schema *schema = make_schema(request->set, err);

		if (!schema)
			return false;
		schema_release(simulation->schema);
		simulation->schema = schema;
		string_set(&simulation->set, request->set ?: "");
	}
	roster_configure(simulation->roster, &sampled);
	simulation->wants_threads = request->threads;
	simulation->wants_call_graph = request->sample && request->call_graph;
	return true;
}

static enum source_step next(struct source *source, struct snapshot **out,
			     __attribute__((unused)) struct error *err)
{
	struct simulation *simulation = simulation_of(source);
	struct snapshot *snapshot = snapshot_create(simulation->schema);

	snprintf(snapshot->engine, sizeof snapshot->engine, "simulate");
	snprintf(snapshot->scope, sizeof snapshot->scope, "the command");
	snapshot->partial = true;
	stopwatch_lap(&simulation->stopwatch, snapshot);
	roster_report(simulation->roster, simulation->spool, snapshot);
	if (simulation->wants_threads)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "the simulator counts the threads of a process together");
	if (simulation->wants_call_graph)
		snapshot_add_notice(snapshot, NOTICE_SAMPLING,
				    "the simulator keeps no stacks, so there are no callers");
	*out = snapshot;
	return SOURCE_SNAPSHOT;
}

static const struct schema *current_schema(struct source *source)
{
	return simulation_of(source)->schema;
}

static int descriptor(struct source *source)
{
	return spool_descriptor(simulation_of(source)->spool);
}

static bool pump(struct source *source)
{
	roster_read(simulation_of(source)->roster, simulation_of(source)->spool);
	return false;
}

// Nearly every set divides by instructions, so they alone do not make it worth choosing.
static bool has_simulated_term(const struct schema *schema)
{
	FOR_EACH (term, &schema->terms)
		if (!term->missing && fact_find(term->name) < 0 &&
		    strcmp(term->name, quantity_names[QUANTITY_INSTRUCTIONS]) != 0)
			return true;
	return false;
}

// The planner lists the sets, but what this machine can count has no bearing on a simulation.
static void offer_sets(__attribute__((unused)) struct source *source, struct offers *out)
{
	struct error err;
	AUTO(planner) struct planner *planner = planner_create(&err);

	if (planner)
		planner_offer_sets(planner, out);
	FOR_EACH (offer, out) {
		AUTO(schema) struct schema *schema = make_schema(offer->name, &err);
		char line[ERROR_LINE_SIZE];

		if (!schema)
			string_set(&offer->refusal, error_line(&err, line));
		else
			string_set(&offer->refusal,
				   has_simulated_term(schema) ? NULL : "it is not simulated");
	}
}

static void close_simulation(struct source *source)
{
	struct simulation *simulation = simulation_of(source);

	spool_destroy(simulation->spool);
	roster_destroy(simulation->roster);
	schema_release(simulation->schema);
	freeargv(simulation->command);
	free(simulation->set);
	free(simulation);
}

static const struct source_ops simulation_ops = {
	.next = next,
	.configure = configure,
	.schema = current_schema,
	.descriptor = descriptor,
	.pump = pump,
	.offer_sets = offer_sets,
	.close = close_simulation,
};

struct source *simulate_open(char *const *command, const struct request *request, struct error *err)
{
	struct simulation *simulation = NEW(struct simulation);
	AUTO(source) struct source *source = &simulation->source;

	source->ops = &simulation_ops;
	if (!(simulation->roster = roster_create(command[0], err)) ||
	    !configure(source, request, err) || !(simulation->spool = spool_create(err)))
		return NULL;
	simulation->command = valgrind_command(command, spool_directory(simulation->spool), err);
	stopwatch_start(&simulation->stopwatch);
	return simulation->command ? TAKE(source) : NULL;
}

char *const *simulate_command(const struct source *source)
{
	return ((const struct simulation *)source)->command;
}
