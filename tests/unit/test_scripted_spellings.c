// Events as people type them.
#include "scripted/trial.h"
#include "support/test.h"

static struct perf_event_attr attr_of(const char *spelling)
{
	AUTO_TRIAL struct trial trial = trial_start((struct request){ .events = spelling });

	assert_int_equal(trial.plan->schema->counters.count, 1);
	assert_string_equal(
		trial.plan->schema->metrics.items[trial.plan->schema->metrics.count - 1].name,
		spelling);
	return trial.plan->counters[0].attr;
}

static void assert_refused(const char *events, const char *part)
{
	char line[ERROR_LINE_SIZE];
	struct error err;

	assert_null(trial_plan((struct request){ .events = events }, &err));
	assert_true(err.usage);
	assert_contains(error_line(&err, line), part);
}

static void mount_tracefs(void)
{
	scripted_file("", "/sys/kernel/tracing/events/header_page");
	scripted_file("316", "/sys/kernel/tracing/events/sched/sched_switch/id");
	scripted_file("317", "/sys/kernel/tracing/events/sched/sched_waking/id");
	scripted_file("sched:sched_switch\nsched:sched_waking",
		      "/sys/kernel/tracing/available_events");
}

TEST(each_form_has_perfs_encoding)
{
	static const struct {
		const char *spelling;
		uint32_t type;
		uint64_t config;
		bool user, kernel;
	} cases[] = {
		{ "Cycles", 0, 0, true, true },
		{ "BRANCH-INSTRUCTIONS:U", 0, 4, true, false },
		{ "branch-misses:k", 0, 5, false, true },
		{ "instructions:u:k", 0, 1, true, true },
		{ "cycles:upp", 0, 0, true, false },
		{ "task-clock", 1, 1, true, true },
		{ "L1-dcache-load-misses", 3, 0x10000, true, true },
		{ "llc-stores", 3, 0x102, true, true },
		{ "dTLB-prefetch-misses", 3, 0x10203, true, true },
		{ "branch-load-misses", 3, 0x10005, true, true },
		{ "r1000001A0", 4, 0x1000001a0, true, true },
		{ "cpu/event=0x1a0,umask=0x1e/u", 4, 0x100001ea0, true, false },
		{ "CPU/Event=60, inv, cmask=2,name=x/:k", 4, 0x280003c, false, true },
		{ "cpu/config=0x76/", 4, 0x76, true, true },
		{ "cpu/r76/", 4, 0x76, true, true },
		{ "instructions/name=x,period=9/u", 0, 1, true, false },
		{ "page-faults/period=1/", 1, 2, true, true },
		{ "l2_misses:u", 4, 0xde43, true, false },
		{ "Sched:Sched_Switch", 2, 316, true, true },
		{ "perf::PERF_COUNT_SW_PAGE_FAULTS:u=1", 1, 2, true, false },
	};

	scripted_start(&scripted_zen4);
	mount_tracefs();
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct perf_event_attr attr = attr_of(cases[i].spelling);

		assert_int_equal(attr.type, cases[i].type);
		assert_int_equal(attr.config, cases[i].config);
		assert_int_equal(!attr.exclude_user, cases[i].user);
		assert_int_equal(!attr.exclude_kernel, cases[i].kernel);
		assert_false(attr.exclude_guest);
	}
}

TEST(a_wrong_event_gets_its_cause)
{
	char long_name[300] = { [0 ... 298] = 'x' };

	scripted_start(&scripted_zen4);
	assert_refused("cylces", "unknown event 'cylces'; did you mean cycles?");
	assert_refused("L1-dcache-load-mises", "did you mean L1-dcache-load-misses");
	assert_refused("cycles:x", "unknown modifier");
	assert_refused("r12345678901234567", "unknown event");
	assert_refused("cycles/umask=1/", "no field 'umask'");
	assert_refused("topdown-retiring", "known for other CPUs");
	assert_refused("cpu/evnt=1/", "no field 'evnt'");
	assert_refused("cpu/umask=0x100/", "too large");
	assert_refused("cpu/event=one/", "needs a number");
	assert_refused("cpu/event=1", "write it like");
	assert_refused("nosuch/event=1/", "no PMU 'nosuch'");
	assert_refused("{cycles,instructions", "braces");
	assert_refused("{cycles,{instructions}}", "braces");
	assert_refused(" , ", "empty");
	assert_refused(long_name, "longer than 255");
	assert_refused("sched:sched_switch", "tracefs is not mounted");
	mount_tracefs();
	assert_refused("sched:sched_swich", "did you mean sched:sched_switch");
}

static void assert_layout(const char *events, const char *expected)
{
	AUTO_TRIAL struct trial trial = trial_start((struct request){ .events = events });
	AUTO_FREE char *layout = plan_layout(trial.plan);

	assert_string_equal(layout, expected);
}

TEST(a_pattern_stands_for_each_tracepoint_that_it_matches)
{
	scripted_start(&scripted_zen4);
	assert_refused("sched:*", "tracefs is not mounted");
	mount_tracefs();
	assert_layout("Sched:*", "sched:sched_switch sched:sched_waking");
	assert_layout("*:sched_w?king:k", "sched:sched_waking:k");
	assert_refused("irq:*", "unknown event 'irq:*'");
}

TEST(perfs_letters_for_a_group_are_accepted)
{
	scripted_start(&scripted_zen4);
	assert_layout("{r1,r2}:W,{r3,r4}:Su", "r1 r2|r3:u r4:u");
}

TEST(without_a_pmu_any_vendors_name_is_missing_for_that_reason)
{
	static const char *const names[] = { "INST_RETIRED", "INST_RETIRED:ANY_P:u",
					     "inst_retired.any", "slots" };

	scripted_start(&(struct scripted_machine){ 0 });
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		AUTO_TRIAL struct trial trial = trial_second((struct request){ 0, names[i] });

		assert_int_equal(trial_event(&trial, names[i]).missing, REASON_UNSUPPORTED);
		assert_contains(trial_term(&trial, names[i])->why, "no hardware counters");
	}
	assert_refused("INST_RETIRDE", "unknown event");
}

TEST(a_tracepoint_in_the_kernel_is_not_0_in_user_mode)
{
	scripted_start(&scripted_zen4);
	mount_tracefs();

	AUTO_TRIAL struct trial trial = trial_second((struct request){ 0, "sched:sched_switch:u" });
	assert_int_equal(trial_event(&trial, "sched:sched_switch:u").missing, REASON_DENIED);
}

TEST(an_event_of_a_socket_is_listed_and_refused_but_never_opened)
{
	struct offers offers = { 0 };
	struct error err;

	scripted_start(&scripted_zen4);
	scripted_file("23", "/sys/bus/event_source/devices/power/type");
	scripted_file("0", "/sys/bus/event_source/devices/power/cpumask");
	scripted_file("event=0x02", "/sys/bus/event_source/devices/power/events/energy-pkg");

	AUTO(planner) struct planner *planner = planner_create(&err);
	size_t attempts = scripted_attempts();
	planner_offer_events(planner, "ENERGY-PKG", &offers);
	assert_int_equal(offers.count, 1);
	assert_contains(offers.items[0].refusal, "not for each task");
	offers_clear(&offers);

	AUTO(plan)
	struct plan *plan = plan_create(planner, &(struct request){ 0, "power/energy-pkg/" }, &err);
	assert_contains(plan->schema->terms.items[0].why, "not for each task");
	assert_int_equal(scripted_attempts(), attempts);
}

TEST(sample_events_are_encoded_for_each_kind_of_core)
{
	struct sample_event events[3];
	struct error err;

	scripted_start(&scripted_alderlake);

	AUTO(planner) struct planner *planner = planner_create(&err);
	assert_int_equal(planner_sample_events(planner, "cycles,llc_misses,cs", events, 3, &err),
			 3);
	assert_int_equal(events[0].attrs[1].attr.config, 10ULL << 32);
	assert_true(ranges_contain(&events[0].attrs[1].cpus, 7));
	assert_int_equal(events[1].attrs[0].attr.config, 0x20d1);
	assert_int_equal(events[1].attrs[1].attr.config, 0x80d1);
	assert_int_equal(events[2].attr_count, 1);
	assert_int_equal(planner_sample_events(planner, "dtlb_walks", events, 3, &err), -1);
	assert_int_equal(planner_sample_events(planner, "cs,cs", events, 1, &err), -1);
}
