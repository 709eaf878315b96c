#include "ledger.h"

struct bpf_state {
	struct engine engine;
	struct engine_setup setup;
	struct ledger *ledger, *prepared;
};

static void close_engine(struct engine *engine)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	ledger_close(state->ledger);
	free(state);
}

// The size of a task's entry depends on the plan, so each plan gets programs and maps of its own.
static struct ledger *start_ledger(struct bpf_state *state, struct plan *plan, struct error *err)
{
	AUTO(ledger) struct ledger *ledger = ledger_open(&state->setup, plan, state->ledger, err);

	return ledger && ledger_restart(ledger, err) ? TAKE(ledger) : NULL;
}

static bool prepare(struct engine *engine, struct plan *plan, struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	return (state->prepared = start_ledger(state, plan, err));
}

static bool replan(struct engine *engine, __attribute__((unused)) struct plan *plan,
		   __attribute__((unused)) struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	ledger_close(state->ledger);
	state->ledger = TAKE(state->prepared);
	return true;
}

static struct engine *open_engine(const struct engine_setup *setup, struct plan *plan,
				  struct error *err)
{
	struct bpf_state *state = NEW(struct bpf_state);

	*state = (struct bpf_state){ { &bpf_engine }, *setup };
	if ((state->ledger = start_ledger(state, plan, err)))
		return &state->engine;
	close_engine(&state->engine);
	return NULL;
}

static bool collect(struct engine *engine, __attribute__((unused)) const struct request *request,
		    struct snapshot *snapshot, struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	return ledger_collect(state->ledger, snapshot, err);
}

const struct engine_ops bpf_engine = {
	.name = "bpf",
	.open = open_engine,
	.prepare = prepare,
	.replan = replan,
	.collect = collect,
	.close = close_engine,
};
