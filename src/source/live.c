// This machine as a source: a plan, an engine that counts it, and a sampler.
#include "base/text.h"
#include "count/engine.h"
#include "live_idle.h"
#include "live_notices.h"
#include "live_targets.h"
#include "profile/sampler.h"
#include "stopwatch.h"

#include <sys/resource.h>

struct live {
	struct source source;
	struct live_setup setup;
	struct engine_setup engine_setup;
	struct circumstances circumstances;
	struct request request; // owns its strings
	struct planner *planner;
	struct plan *plan;
	struct engine *engine;
	struct sampler *sampler; // NULL until sampling is asked for
	struct family *family;	 // NULL without -p
	struct idle *idle;
	struct snapshot *pending; // or NULL; the interval that a change of plan has ended
	struct stopwatch stopwatch;
	bool ended;
};

static bool same_counting(const struct request *a, const struct request *b)
{
	return text_equal(a->set, b->set) && text_equal(a->events, b->events) &&
	       a->level == b->level;
}

static bool same_sampling(const struct request *a, const struct request *b)
{
	if (!a->sample || !b->sample)
		return a->sample == b->sample;
	return text_equal(a->sample_events, b->sample_events) && a->frequency == b->frequency &&
	       a->call_graph == b->call_graph && a->level == b->level;
}

static bool configure_sampler(struct live *live, const struct request *request, struct error *err)
{
	struct sample_event events[MAX_SAMPLE_EVENTS];
	const char *list = request->sample_events ? request->sample_events : "cpu-clock";
	int count = request->sample ? planner_sample_events(live->planner, list, events,
							    COUNT_OF(events), err)
				    : 0;

	if (count > 0 && !live->sampler)
		live->sampler = sampler_create(live->setup.selection, live->setup.command_pid, err);
	if (count < 0 || !live->sampler)
		return count == 0;
	return sampler_configure(live->sampler, events, count, request, err);
}

static struct snapshot *end_interval(struct live *live)
{
	struct snapshot *snapshot = snapshot_create(live->plan->schema);

	stopwatch_lap(&live->stopwatch, snapshot);
	snprintf(snapshot->engine, sizeof snapshot->engine, "%s", live->engine->ops->name);
	return snapshot;
}

// A task that could not be read would pass for exited, and then be counted again as a new one.
// Without -p, the bpf engine wants only names from /proc.
static bool check_reads(const struct live *live, struct error *err)
{
	bool only_names = live->engine && live->engine->ops == &bpf_engine && !live->family;

	return only_names || proc_check_reads(err);
}

static enum source_step live_next(struct source *source, struct snapshot **out, struct error *err)
{
	struct live *live = (struct live *)source;

	if (live->pending) {
		*out = TAKE(live->pending);
		return SOURCE_SNAPSHOT;
	}
	if (live->ended)
		return SOURCE_END;
	if (live->family)
		family_drop_ended(live->family);

	AUTO(snapshot) struct snapshot *snapshot = end_interval(live);

	notices_add_first(&live->circumstances, live->plan, &live->request, snapshot);
	if (!live->engine->ops->collect(live->engine, &live->request, snapshot, err))
		return SOURCE_FAILED;
	live->ended = live->family && !family_follow(live->family, snapshot);
	if (!check_reads(live, err))
		return SOURCE_FAILED;
	idle_add_records(live->idle, &live->request, live->family, snapshot);
	notices_add_last(&live->circumstances, live->plan, &live->setup, snapshot);
	if (live->sampler)
		sampler_collect(live->sampler, &live->request, snapshot);
	tasks_end_interval(live->engine_setup.tasks);
	*out = TAKE(snapshot);
	return SOURCE_SNAPSHOT;
}

static bool move_to_plan(struct live *live, struct plan *plan, struct error *err)
{
	const struct engine_ops *ops = live->engine->ops;
	struct snapshot *last = NULL;
	struct error ignored; // the next refresh will meet it again

	if (ops->prepare && !ops->prepare(live->engine, plan, err))
		return false;
	live_next(&live->source, &last, &ignored);
	live->pending = last;
	if (!ops->replan(live->engine, plan, err))
		return false;
	if (!ops->prepare)
		// Nothing was counted while its events were opened.
		stopwatch_start(&live->stopwatch);
	return true;
}

static bool live_configure(struct source *source, const struct request *request, struct error *err)
{
	struct live *live = (struct live *)source;
	bool resample = !same_sampling(&live->request, request);
	AUTO(plan) struct plan *plan = NULL;
	struct error ignored; // what worked a moment ago is being put back

	if (!same_counting(&live->request, request) &&
	    !(plan = plan_create(live->planner, request, err)))
		return false;
	if ((resample && !configure_sampler(live, request, err)) ||
	    (plan && !move_to_plan(live, plan, err))) {
		if (resample)
			configure_sampler(live, &live->request, &ignored);
		return false;
	}
	if (plan) {
		plan_destroy(live->plan);
		live->plan = TAKE(plan);
	}
	request_keep(&live->request, request);
	return true;
}

static bool live_has_ended(struct source *source)
{
	return ((struct live *)source)->ended;
}

static const struct schema *live_schema(struct source *source)
{
	return ((struct live *)source)->plan->schema;
}

static int live_descriptor(struct source *source)
{
	const struct live *live = (struct live *)source;

	return live->sampler ? sampler_descriptor(live->sampler) : -1;
}

static bool live_pump(struct source *source)
{
	struct live *live = (struct live *)source;

	return live->sampler && sampler_pump(live->sampler);
}

static uint64_t live_tend(struct source *source)
{
	const struct live *live = (struct live *)source;
	struct engine *engine = live->engine;
	uint64_t counting_ns = engine->ops->tend ? engine->ops->tend(engine) : UINT64_MAX;
	uint64_t sampling_ns = live->sampler ? sampler_tend(live->sampler) : UINT64_MAX;

	return MIN(counting_ns, sampling_ns);
}

static void live_offer_sets(struct source *source, struct offers *out)
{
	planner_offer_sets(((struct live *)source)->planner, out);
}

static void live_offer_events(struct source *source, struct offers *out)
{
	planner_offer_events(((struct live *)source)->planner, "", out);
}

static void live_close(struct source *source)
{
	struct live *live = (struct live *)source;

	snapshot_release(live->pending);
	sampler_destroy(live->sampler);
	if (live->engine)
		live->engine->ops->close(live->engine);
	idle_destroy(live->idle);
	family_close(live->family);
	plan_destroy(live->plan);
	planner_destroy(live->planner);
	tasks_destroy(live->engine_setup.tasks);
	free(live->engine_setup.named.items);
	request_clear(&live->request);
	free(live);
}

static const struct source_ops live_ops = {
	.next = live_next,
	.has_ended = live_has_ended,
	.configure = live_configure,
	.schema = live_schema,
	.descriptor = live_descriptor,
	.pump = live_pump,
	.tend = live_tend,
	.offer_sets = live_offer_sets,
	.offer_events = live_offer_events,
	.close = live_close,
};

static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static bool find_targets(struct live *live, struct error *err)
{
	const struct live_setup *setup = &live->setup;
	struct engine_setup *engine = &live->engine_setup;

	if (!targets_check(setup->selection, err) || !(engine->tasks = tasks_create(err)))
		return false;
	live->idle = idle_create(engine->tasks, setup);
	if (setup->command_pid || !setup->selection->pids.count)
		return true;
	live->family = family_open(engine->tasks, setup->selection, &live->circumstances.host,
				   &engine->named, err);
	return live->family;
}

static bool make_plan(struct live *live, struct error *err)
{
	if (!(live->planner = planner_create(err)) ||
	    !(live->plan = plan_create(live->planner, &live->request, err)))
		return false;
	live->circumstances.is_virtual = live->plan->hardware_errno && host_is_virtual();
	return true;
}

static bool open_engine(struct live *live, struct error *err)
{
	struct circumstances *run = &live->circumstances;

	if (live->setup.engine != ENGINE_TASK)
		live->engine = bpf_engine.open(&live->engine_setup, live->plan, err);
	if (!live->engine && live->setup.engine == ENGINE_BPF) {
		*err = diagnose_bpf(&run->host, err);
		return error_prefix(err, "cannot use the bpf engine");
	}
	if (!live->engine && live->setup.engine == ENGINE_AUTO)
		run->bpf_failure = *err;
	if (!live->engine)
		live->engine = task_engine.open(&live->engine_setup, live->plan, err);
	return live->engine;
}

struct source *live_open(const struct live_setup *setup, const struct request *request,
			 struct error *err)
{
	struct live *live = NEW(struct live);
	AUTO(source) struct source *source = &live->source;

	*live = (struct live){
		.source = { &live_ops },
		.setup = *setup,
		.engine_setup = { .selection = setup->selection,
				  .command_pid = setup->command_pid,
				  .per_cpu = setup->per_cpu,
				  .only_cpus = setup->only_cpus,
				  .total = setup->total },
		.circumstances.host = host_read(),
	};
	request_keep(&live->request, request);
	raise_descriptor_limit();

	bool opened = find_targets(live, err) && make_plan(live, err) &&
		      configure_sampler(live, request, err) && open_engine(live, err);

	if (!check_reads(live, err) || !opened)
		return NULL;
	stopwatch_start(&live->stopwatch);
	return TAKE(source);
}
