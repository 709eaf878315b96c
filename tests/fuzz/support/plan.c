#include "show.h"

#include "scripted/trial.h"

static const struct scripted_machine neoverse = { "Arm", .model = 0xd0c,
						  .kinds = { { "armv8_pmuv3_0", NULL, 6 } } };
static const struct scripted_machine no_pmu;

static void start_machine(uint64_t *choice)
{
	static const struct scripted_machine *const machines[] = {
		&scripted_skylake, &scripted_icelake, &scripted_alderlake,
		&scripted_zen4,	   &neoverse,	      &no_pmu,
	};

	scripted_start(machines[fuzz_pick(choice, COUNT_OF(machines))]);
	scripted_file("", "/sys/kernel/tracing/events/header_page");
	scripted_file("7", "/sys/kernel/tracing/events/sched/sched_switch/id");
	scripted_rate(0, HARDWARE(CPU_CYCLES), 3);
	scripted_rate(0, HARDWARE(INSTRUCTIONS), 2);
	setenv("XDG_CONFIG_HOME", fuzz_home(), 1);
}

static void count(struct trial *trial, uint64_t choice)
{
	struct error err;

	trial->groups = groups_open(trial->plan, (struct group_target){ TRIAL_PID, -1 }, &err);
	REQUIRE(trial->groups);
	scripted_run(TRIAL_PID, 0, 10000000);
	trial_read(trial);
	fuzz_show(&trial->table->snapshot, 1, choice);
}

void fuzz_plan(struct request request, uint64_t choice)
{
	struct sample_event events[MAX_SAMPLE_EVENTS];
	struct error err;

	start_machine(&choice);

	AUTO(planner) struct planner *planner = planner_create(&err);
	struct trial trial = { planner ? plan_create(planner, &request, &err) : NULL };

	if (trial.plan)
		count(&trial, choice);
	else
		fuzz_refused(&err);
	if (planner && request.events &&
	    planner_sample_events(planner, request.events, events, COUNT_OF(events), &err) < 0)
		fuzz_refused(&err);
	trial_clear(&trial);
	REQUIRE(scripted_open_events() == 0);
}
