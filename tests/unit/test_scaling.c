#include "../../src/output/ledger.h"
#include "support/scene.h"
#include "support/test.h"

static struct value system_cycles(const struct snapshot *snapshot)
{
	AUTO(table) struct table *table = SCENE_TABLE(snapshot, .by = BY_SYSTEM);

	return row_term(table, table->rows.items[0], SCENE_CYCLES);
}

static struct counts *add(struct snapshot *snapshot, struct reading cycles)
{
	struct counts *counts =
		SCENE_TASK(snapshot, .pid = (int)snapshot->records.count + 1, .command = "t",
			   .cpu_seconds = (double)cycles.enabled_ns / 1e9)
			->counts;

	counts->readings[SCENE_CYCLES] = cycles;
	return counts;
}

TEST(well_covered_tasks_are_scaled_singly)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 1000, 400000000, 100000000 });
	add(s, (struct reading){ 10, 400000000, 400000000 });
	assert_near(system_cycles(s).number, 4010, 1e-9);
	assert_near(system_cycles(s).coverage, 0.625, 1e-6);
}

TEST(a_group_that_never_ran_is_not_counted)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 0, 400000000, 0 });
	assert_int_equal(system_cycles(s).missing, REASON_NOT_COUNTED);
}

TEST(scaling_does_not_overflow)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 1ULL << 63, 4ULL << 50, 1ULL << 50 });
	assert_near(system_cycles(s).number, ldexp(1, 65), 0);
}

TEST(a_sliver_of_own_tasks_does_not_speak_for_denied_ones)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 5, 1000000, 1000000 });
	add(s, (struct reading){ 0, 900000000, 0 })->events_missing = REASON_DENIED;
	assert_int_equal(system_cycles(s).missing, REASON_DENIED);
}

TEST(time_with_no_event_open_goes_at_the_rows_rate_and_not_at_a_brief_tasks)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 3000, 5000000, 5000000 });
	add(s, (struct reading){ 0, 795000000, 795000000 });
	add(s, (struct reading){ 0, 200000000, 0 })->events_missing = REASON_NOT_COUNTED;
	assert_near(system_cycles(s).number, 3750, 1e-6);
	assert_near(system_cycles(s).coverage, 0.8, 1e-6);
}

TEST(the_events_of_an_uncounted_task_are_in_the_rest_of_the_machine_already)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);
	AUTO(process) struct process *rest = process_create_standin(PROCESS_UNACCOUNTED);

	add(s, (struct reading){ 10, 10000000, 10000000 });
	add(s, (struct reading){ 0, 990000000, 0 })->events_missing = REASON_NOT_COUNTED;
	snapshot_add_record(s, rest, rest->id, 0, NULL)->counts->readings[SCENE_CYCLES] =
		(struct reading){ 990, 1000000000, 1000000000 };
	assert_near(system_cycles(s).number, 1000, 1e-6);
	assert_near(system_cycles(s).coverage, 1, 1e-6);
}

TEST(a_rows_coverage_is_0_if_one_event_had_no_turn)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 0, 1000000, 0 });

	AUTO(table) struct table *table = SCENE_TABLE(s, 0);
	struct value coverage = row_coverage(table, table->rows.items[0]);
	assert_true(!coverage.missing && coverage.number == 0);
}

TEST(a_hint_needs_enough_counted_time)
{
	for (int i = 0; i < 2; i++) {
		AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

		SCENE_TASK(s, .pid = 1, .command = "db", .cpu_seconds = 0.1,
			   .coverage = i ? 0.5 : 0.1, .counts = { 1000, 400, 100, 45, 80, 2 });

		AUTO(table) struct table *table = SCENE_TABLE(s, 0);
		assert_int_equal(row_hint(table, table->rows.items[0]) != NULL, i);
	}
}

TEST(a_partly_counted_quantity_is_never_0)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 1, 940000000, 940000000 });
	add(s, (struct reading){ 1, 60000000, 60000000 })->absent = 1 << BUILTIN_FAULTS;

	AUTO(table) struct table *all = SCENE_TABLE(s, .by = BY_SYSTEM);
	assert_int_equal(scene_value(all, 0, "faults_per_second").missing, REASON_NOT_COUNTED);
}

TEST(a_quantity_that_some_tasks_lack_has_lower_coverage)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	add(s, (struct reading){ 1, 300000000, 300000000 })->builtin[BUILTIN_FAULTS] = 7;
	struct counts *lacking = add(s, (struct reading){ 1, 100000000, 100000000 });
	lacking->absent = 1 << BUILTIN_FAULTS;
	lacking->builtins_missing = REASON_DENIED;

	AUTO(table) struct table *all = SCENE_TABLE(s, .by = BY_SYSTEM);
	AUTO(table) struct table *each = SCENE_TABLE(s, .by = BY_PROCESS);
	assert_near(scene_value(all, 0, "faults_per_second").coverage, 0.75, 1e-6);
	assert_int_equal(scene_value(each, 1, "faults_per_second").missing, REASON_DENIED);
}

// Whatever the mix of long and short tasks and however the turns fall, a steady rate comes back.
TEST(a_steady_rate_is_recovered_from_any_multiplexing)
{
	for (uint64_t round = 0, seed = 1; round < 300; round++) {
		AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);
		uint64_t rate = 1 + test_random(&seed, 5), enabled_sum = 0, running_sum = 0;

		for (uint64_t tasks = 1 + test_random(&seed, 40); tasks > 0; tasks--) {
			uint64_t enabled =
				1000 +
				test_random(&seed, test_random(&seed, 4) ? 3000000 : 900000000);
			uint64_t running =
				test_random(&seed, 3) ? test_random(&seed, enabled + 1) : 0;

			add(s, (struct reading){ running * rate, enabled, running });
			enabled_sum += enabled;
			running_sum += running;
		}

		struct value cycles = system_cycles(s);
		assert_int_equal(cycles.missing, running_sum ? REASON_NONE : REASON_NOT_COUNTED);
		if (running_sum > 0) {
			assert_near(cycles.number / (double)(enabled_sum * rate), 1, 1e-9);
			assert_near(cycles.coverage, (double)running_sum / (double)enabled_sum,
				    1e-6);
		}
	}
}

static struct value system_fact(const struct snapshot *snapshot, size_t fact)
{
	AUTO(table) struct table *table = SCENE_TABLE(snapshot, .by = BY_SYSTEM);

	return row_fact(table, table->rows.items[0], fact);
}

TEST(user_and_kernel_time_add_up_to_the_cpu_time)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);
	uint64_t *builtin = add(s, (struct reading){ 1, 10000000, 10000000 })->builtin;

	builtin[BUILTIN_USER_NS] = 12000000;
	builtin[BUILTIN_KERNEL_NS] = 4000000;
	assert_near(system_fact(s, BUILTIN_USER_NS).number, 0.0075, 1e-9);
	assert_near(system_fact(s, BUILTIN_KERNEL_NS).number, 0.0025, 1e-9);

	builtin[BUILTIN_USER_NS] = builtin[BUILTIN_KERNEL_NS] = 0;
	assert_int_equal(system_fact(s, BUILTIN_USER_NS).missing, REASON_NOT_COUNTED);
	assert_int_equal(system_fact(s, BUILTIN_KERNEL_NS).missing, REASON_NOT_COUNTED);
}

TEST(running_totals_divide_time_without_ticks_like_the_next)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);
	uint64_t *builtin = add(s, (struct reading){ 1, 1000000, 1000000 })->builtin;
	__attribute__((cleanup(ledger_clear))) struct ledger ledger = { 0 };

	for (int interval = 1; interval <= 8; interval++) {
		builtin[BUILTIN_USER_NS] = interval % 4 ? 0 : 4000000;

		AUTO(table) struct table *table = SCENE_TABLE(s, .by = BY_SYSTEM);
		ledger_add(&ledger, table);
	}
	assert_near(ledger.series.items[0]->builtins[BUILTIN_USER_NS].amount, 0.008, 1e-9);
}
