#include "meter.h"

struct bpf_state {
	struct engine engine;
	struct engine_setup setup;
	struct meter *meter;
};

static void close_engine(struct engine *engine)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	meter_close(state->meter);
	free(state);
}

// The size of a task's entry depends on the plan, so each plan gets programs and maps of its own.
static bool replan(struct engine *engine, struct plan *plan, struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;
	AUTO(meter) struct meter *meter = meter_open(&state->setup, plan, state->meter, err);

	if (!meter || (state->meter && !meter_restart(state->meter, err)) ||
	    !meter_restart(meter, err))
		return false;
	meter_close(state->meter);
	state->meter = TAKE(meter);
	return true;
}

static struct engine *open_engine(const struct engine_setup *setup, struct plan *plan,
				  struct error *err)
{
	struct bpf_state *state = NEW(struct bpf_state);

	*state = (struct bpf_state){ { &bpf_engine }, *setup };
	if (replan(&state->engine, plan, err))
		return &state->engine;
	close_engine(&state->engine);
	return NULL;
}

static bool collect(struct engine *engine, __attribute__((unused)) const struct request *request,
		    struct snapshot *snapshot, struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	return meter_collect(state->meter, snapshot, err);
}

const struct engine_ops bpf_engine = { "bpf", open_engine, replan, collect, close_engine };
