#include "ledger.h"

struct bpf_state {
	struct engine engine;
	struct engine_setup setup;
	struct ledger *ledger;
};

static void close_engine(struct engine *engine)
{
	struct bpf_state *state = (struct bpf_state *)engine;

	ledger_close(state->ledger);
	free(state);
}

// The size of a task's entry depends on the plan, so each plan gets programs and maps of its own.
static bool replan(struct engine *engine, struct plan *plan, struct error *err)
{
	struct bpf_state *state = (struct bpf_state *)engine;
	AUTO(ledger) struct ledger *ledger = ledger_open(&state->setup, plan, state->ledger, err);

	if (!ledger || (state->ledger && !ledger_restart(state->ledger, err)) ||
	    !ledger_restart(ledger, err))
		return false;
	ledger_close(state->ledger);
	state->ledger = TAKE(ledger);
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

	return ledger_collect(state->ledger, snapshot, err);
}

const struct engine_ops bpf_engine = { "bpf", open_engine, replan, collect, close_engine };
