// Groups, levels and scaling.
#include "model/formula.h"
#include "scripted/trial.h"
#include "support/test.h"

#include <errno.h>

static void assert_layout(const struct plan *plan, const char *expected)
{
	AUTO_FREE char *layout = plan_layout(plan);

	assert_string_equal(layout, expected);
}

static void assert_planned(struct request request, const char *expected)
{
	AUTO_TRIAL struct trial trial = trial_start(request);

	assert_layout(trial.plan, expected);
}

static void start_at_paranoid(int paranoid)
{
	struct scripted_machine machine = scripted_zen4;

	machine.paranoid = paranoid;
	scripted_start(&machine);
	scripted_rate(0, HARDWARE(CPU_CYCLES), 1);
	scripted_rate(0, HARDWARE(INSTRUCTIONS), 2);
}

TEST(the_default_is_three_pairs_of_generic_events)
{
	start_at_paranoid(0);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ 0 });
	assert_string_equal(trial.plan->schema->set, "overview");
	assert_string_equal(trial.plan->schema->cpu_model, "Scripted CPU");
	assert_int_equal(trial.plan->schema->kinds.items[0].counters, 6);
	assert_layout(trial.plan,
		      "instructions cycles|cache-misses cache-references|branch-misses branches");
	assert_int_equal(trial.plan->schema->terms.count, 6);
	assert_int_equal(scripted_open_events(), 6);
	assert_value(trial_metric(&trial, "ipc"), 2);
}

TEST(without_a_pmu_the_default_is_software_and_opens_nothing)
{
	scripted_start(&(struct scripted_machine){ 0 });

	AUTO_TRIAL struct trial trial = trial_second((struct request){ 0 });
	assert_string_equal(trial.plan->schema->set, "software");
	assert_layout(trial.plan, "");
	assert_int_equal(trial.plan->hardware_errno, ENOENT);
	assert_int_equal(scripted_attempts(), 2 + 6);

	AUTO_TRIAL struct trial chosen = trial_second((struct request){ "topdown" });
	assert_int_equal(trial_metric(&chosen, "retiring_percent").missing, REASON_UNSUPPORTED);
	assert_contains(trial_term(&chosen, "retiring_slots")->why, "no hardware counters");
}

TEST(one_unsupported_event_blanks_only_its_own_metrics)
{
	start_at_paranoid(0);
	scripted_lack(0, HARDWARE(CACHE_MISSES));

	AUTO_TRIAL struct trial trial = trial_second((struct request){ 0 });
	assert_value(trial_metric(&trial, "ipc"), 2);
	assert_int_equal(trial_metric(&trial, "cache_miss_percent").missing, REASON_UNSUPPORTED);
	assert_value(trial_event(&trial, "cache-references"), 0);
}

TEST(paranoid_2_drops_to_user_mode_and_denies_what_asks_for_the_kernel)
{
	start_at_paranoid(2);

	AUTO_TRIAL struct trial trial =
		trial_start((struct request){ .events = "cycles,cycles:k,cs" });
	trial.builtin[BUILTIN_SWITCHES] = 7;
	scripted_run(TRIAL_PID, 0, 1000);
	trial_read(&trial);
	assert_int_equal(trial.plan->schema->level, LEVEL_USER);
	assert_int_equal(trial.plan->kernel_errno, EACCES);
	assert_value(trial_event(&trial, "cycles"), 750);
	assert_int_equal(trial_event(&trial, "cycles:k").missing, REASON_DENIED);
	assert_value(trial_event(&trial, "cs"), 7);

	AUTO_TRIAL struct trial kernel =
		trial_second((struct request){ "overview", NULL, LEVEL_KERNEL });
	assert_int_equal(trial_metric(&kernel, "ipc").missing, REASON_DENIED);
}

TEST(paranoid_3_leaves_the_built_in_quantities)
{
	start_at_paranoid(3);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ 0 });
	assert_string_equal(trial.plan->schema->set, "software");
	assert_int_equal(trial.plan->software_errno, EACCES);

	AUTO_TRIAL struct trial cache = trial_second((struct request){ "cache" });
	assert_int_equal(trial_metric(&cache, "l2_mpki").missing, REASON_DENIED);
}

TEST(modifiers_override_the_level)
{
	start_at_paranoid(0);

	AUTO_TRIAL struct trial trial =
		trial_second((struct request){ "levels", "cycles:uk", LEVEL_USER });
	assert_value(trial_metric(&trial, "kernel_cycle_percent"), 25);
	assert_value(trial_metric(&trial, "kernel_ipc"), 2);
	assert_value(trial_event(&trial, "cycles:uk"), 1e9);
}

static bool has_ipc(const char *set, const char *events)
{
	AUTO_TRIAL struct trial trial = trial_start((struct request){ set, events });

	return schema_find_metric(trial.plan->schema, "ipc") >= 0;
}

TEST(typed_events_get_their_ratio_only_at_one_level)
{
	start_at_paranoid(0);
	assert_true(has_ipc(NULL, "CPU-CYCLES,instructions"));
	assert_true(has_ipc("software", "{cycles,instructions}:u"));
	assert_true(has_ipc(NULL, "cycles:u,cycles:k,instructions:u"));
	assert_false(has_ipc(NULL, "cycles:u,instructions:k"));
	assert_false(has_ipc(NULL, "cycles"));
	assert_planned((struct request){ "branch", "cycles,branch-misses" },
		       "instructions cycles branches branch-misses");
}

TEST(software_events_stay_out_of_hardware_groups)
{
	scripted_start(&scripted_zen4);
	assert_planned((struct request){ .events = "{r1,page-faults,r2},cs" },
		       "r1 r2|page-faults cs");
}

TEST(a_group_may_fill_the_pmu_and_an_oversized_one_is_parted)
{
	scripted_start(&scripted_zen4);
	assert_planned((struct request){ .events = "{r1,r2,r3,r4,r5,r6}" }, "r1 r2 r3 r4 r5 r6");
	assert_planned((struct request){ .events = "{r1,r2,r3,r4,r5,r6,r7}" },
		       "r1 r2 r3 r4 r5|r6 r7");
}

TEST(slots_leads_the_top_down_events_and_keeps_them_in_a_split)
{
	scripted_start(&scripted_icelake);
	assert_planned((struct request){ .events = "topdown-retiring,cpu/topdown-be-bound/" },
		       "slots topdown-retiring cpu/topdown-be-bound/");

	AUTO_TRIAL struct trial trial =
		trial_start((struct request){ .events = "{r1,topdown-retiring,cpu/slots/,r2}" });
	assert_layout(trial.plan, "slots topdown-retiring r1 r2");
	assert_true(plan_split_group(trial.plan, 0));
	assert_layout(trial.plan, "slots topdown-retiring|r1 r2");
	assert_false(plan_split_group(trial.plan, 0));
}

TEST(a_starved_group_is_not_counted_until_it_is_split_between_its_ratios)
{
	struct error err;

	start_at_paranoid(0);
	scripted_steal(4);

	AUTO_TRIAL struct trial trial = trial_second(
		(struct request){ .events = "{cycles,instructions,branches,branch-misses}" });
	assert_int_equal(trial_metric(&trial, "ipc").missing, REASON_NOT_COUNTED);
	assert_true(plan_split_group(trial.plan, 0));
	assert_layout(trial.plan, "cycles instructions|branches branch-misses");

	groups_close(trial.groups);
	trial.groups = groups_open(trial.plan, (struct group_target){ TRIAL_PID, -1 }, &err);
	scripted_run(TRIAL_PID, 0, 1200000);
	trial_read(&trial);
	assert_value(trial_event(&trial, "instructions"), 2400000);
	assert_near(trial_event(&trial, "instructions").coverage, 0.5, 1e-6);
}

TEST(time_on_the_other_kind_of_core_is_not_multiplexing)
{
	scripted_start(&scripted_alderlake);
	scripted_rate(0, HARDWARE(CPU_CYCLES), 4);
	scripted_rate(1, HARDWARE(CPU_CYCLES), 2);

	AUTO_TRIAL struct trial trial =
		trial_start((struct request){ 0, "cycles,cpu_core/cycles/" });
	scripted_run(TRIAL_PID, 6, 970000000);
	scripted_run(TRIAL_PID, 1, 30000000);
	trial_read(&trial);
	assert_value(trial_event(&trial, "cycles"), 1940e6 + 120e6);
	assert_near(trial_event(&trial, "cycles").coverage, 1, 1e-6);
	assert_value(trial_event(&trial, "cpu_core/cycles/"), 120e6);
	assert_string_equal(trial.plan->schema->kinds.items[plan_kind_of(trial.plan, 6)].name,
			    "E-core");
	assert_int_equal(trial.plan->counters[0].twin, trial.plan->counters[1].twin);
}

TEST(scaling_survives_products_beyond_64_bits)
{
	start_at_paranoid(0);
	scripted_steal(5);

	AUTO_TRIAL struct trial trial =
		trial_start((struct request){ .events = "instructions,r1" });
	scripted_run(TRIAL_PID, 0, 6000000000000000000);
	trial_read(&trial);
	assert_value(trial_event(&trial, "instructions"), 1.2e19);
}

static char *random_list(uint64_t *seed)
{
	static const char *const names[] = { "cycles", "instructions", "branches", "branch-misses",
					     "faults", "r11",	       "r12",	   "r13",
					     "r14",    "r15",	       "r16" };
	char *list = xstrdup("");

	for (int groups = 1 + test_random(seed, 5); groups > 0; groups--) {
		size_t size = 1 + test_random(seed, 8);

		list = reconcat(list, list, "{", NULL);
		while (size--)
			list = reconcat(list, list, names[test_random(seed, COUNT_OF(names))], ",",
					NULL);
		list = reconcat(list, list, "},", NULL);
	}
	return list;
}

// The groups, as bits, from which a metric reads on one kind of core.
static uint64_t groups_read_by(const struct plan *plan, const struct metric *metric, unsigned kind)
{
	uint64_t groups = 0;

	FOR_EACH (term, &metric->terms) {
		const struct expression *part = &plan->schema->terms.items[*term].parts[kind];

		for (size_t i = 0; part->formula && i < formula_name_count(part->formula); i++)
			groups |= 1ULL << plan->counters[part->operands[i].index].group;
	}
	return groups;
}

static void assert_sound(const struct trial *trial)
{
	const struct schema *schema = trial->plan->schema;

	for (unsigned i = 0; i < schema->counters.count; i++) {
		const struct planned_counter *counter = &trial->plan->counters[i];

		assert_false(groups_refused(trial->groups, i));
		if (i > 0 && counter[-1].group == counter->group)
			assert_int_equal(counter[-1].any_cpu, counter->any_cpu);
		else
			assert_true(!counter->bound &&
				    counter->group == (i ? counter[-1].group + 1 : 0));
	}
	FOR_EACH (metric, &schema->metrics)
		for (unsigned kind = 0; !metric->hidden && kind < schema->kinds.count; kind++)
			assert_true(__builtin_popcountll(
					    groups_read_by(trial->plan, metric, kind)) <= 1);
}

TEST(every_group_opens_and_every_ratio_has_one_group)
{
	static const char *const sets[] = { NULL,  "overview", "cache", "branch",
					    "tlb", "topdown",  "mix" };
	const struct scripted_machine *machines[] = { &scripted_skylake, &scripted_icelake,
						      &scripted_alderlake, &scripted_zen4 };
	uint64_t seed = 1;

	for (int round = 0; round < 150; round++) {
		struct scripted_machine machine = *machines[test_random(&seed, COUNT_OF(machines))];
		AUTO_FREE char *events = random_list(&seed);

		machine.kinds[0].counters += test_random(&seed, 3);
		scripted_start(&machine);
		scripted_rate(0, HARDWARE(INSTRUCTIONS), 2);

		AUTO_TRIAL struct trial trial =
			trial_second((struct request){ sets[test_random(&seed, COUNT_OF(sets))],
						       events, test_random(&seed, LEVEL_COUNT) });
		assert_sound(&trial);
		assert_int_equal(scripted_open_events(), trial.plan->schema->counters.count);
	}
}
