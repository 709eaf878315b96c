// Per-CPU counters on machines that are large, hybrid, short of counters, or changing.
#include "count/cpus.h"
#include "scripted/trial.h"
#include "support/test.h"

enum { SECOND = 1000000000 };

struct bench {
	struct selection selection;
	struct plan *plan;
	struct cpu_counters *counters;
	struct watchdog *watchdog;
	struct snapshot *snapshot;
};

static void bench_close(struct bench *bench)
{
	snapshot_release(bench->snapshot);
	watchdog_destroy(bench->watchdog);
	cpu_counters_close(bench->counters);
	plan_destroy(bench->plan);
	free(bench);
	assert_int_equal(scripted_open_events(), 0);
}
DEFINE_CLEANUP(bench, bench_close)

static void start(struct scripted_machine machine, const char *online)
{
	machine.online = online;
	scripted_start(&machine);
	scripted_rate(0, HARDWARE(CPU_CYCLES), 3);
	scripted_rate(1, HARDWARE(CPU_CYCLES), 2);
}

static struct bench *bench_open(const char *events)
{
	struct bench *bench = NEW(struct bench);
	struct error err;

	bench->plan = trial_plan((struct request){ .events = events }, &err);
	assert_ok(bench->plan, &err);
	bench->counters = cpu_counters_open(bench->plan, &bench->selection, true, &err);
	assert_ok(bench->counters, &err);
	bench->watchdog = watchdog_create(bench->plan);
	return bench;
}

static void count_a_second(struct bench *bench)
{
	scripted_run_everywhere(SECOND);
	snapshot_release(bench->snapshot);
	bench->snapshot = snapshot_create(bench->plan->schema);
	cpu_counters_collect(bench->counters, bench->watchdog, bench->snapshot);
	if (watchdog_review(bench->watchdog, bench->snapshot))
		cpu_counters_reopen(bench->counters);
}

static const struct cpu_record *record_of(const struct bench *bench, int cpu)
{
	FOR_EACH (record, &bench->snapshot->cpus)
		if (record->cpu == cpu)
			return record;
	return NULL;
}

static struct reading reading_of(const struct bench *bench, int cpu, unsigned counter)
{
	const struct cpu_record *record = record_of(bench, cpu);

	assert_non_null(record);
	return record->counts->readings[counter];
}

static void describe_256_cpus(void)
{
	for (int cpu = 0; cpu < 256; cpu++) {
		char siblings[32];

		snprintf(siblings, sizeof siblings, "%d,%d", cpu % 128, cpu % 128 + 128);
		scripted_file(siblings, "/sys/devices/system/cpu/cpu%d/topology/%s", cpu,
			      "thread_siblings_list");
		scripted_file(cpu % 128 < 64 ? "0" : "1",
			      "/sys/devices/system/cpu/cpu%d/topology/%s", cpu,
			      "physical_package_id");
	}
	scripted_file("0-63,128-191", "/sys/devices/system/node/node0/cpulist");
	scripted_file("64-127,192-255", "/sys/devices/system/node/node2/cpulist");
}

TEST(each_of_256_cpus_has_its_place_and_its_counts)
{
	start(scripted_zen4, "0-255");
	describe_256_cpus();
	AUTO(bench) struct bench *bench = bench_open("cycles");

	count_a_second(bench);
	assert_int_equal(scripted_open_events(), 256);
	assert_int_equal(bench->snapshot->cpus.count, 256);
	FOR_EACH (record, &bench->snapshot->cpus) {
		assert_int_equal(record->core, record->cpu % 128);
		assert_int_equal(record->socket, record->core / 64);
		assert_int_equal(record->node, record->socket * 2);
		assert_int_equal(record->counts->readings[0].count, 3ULL * SECOND);
	}
}

TEST(a_hybrid_cpu_counts_only_its_own_kind)
{
	start(scripted_alderlake, "0-7");
	AUTO(bench) struct bench *bench = bench_open("cycles");

	count_a_second(bench);
	assert_int_equal(record_of(bench, 5)->kind, 1);
	assert_int_equal(reading_of(bench, 1, 0).count, 3ULL * SECOND);
	assert_int_equal(reading_of(bench, 5, 1).count, 2ULL * SECOND);
	assert_int_equal(reading_of(bench, 1, 1).enabled_ns, 0);
	assert_int_equal(reading_of(bench, 5, 0).enabled_ns, 0);
}

TEST(a_group_is_split_when_a_counter_is_stolen)
{
	start(scripted_zen4, "0-1");
	AUTO(bench) struct bench *bench = bench_open("{cycles,r1,r2,r3,r4,r5}");

	scripted_steal(1);
	count_a_second(bench);
	assert_int_equal(reading_of(bench, 1, 0).running_ns, 0);
	count_a_second(bench);
	assert_near(reading_of(bench, 1, 0).running_ns, SECOND / 2.0, SECOND / 50.0);
	assert_near(reading_of(bench, 1, 5).running_ns, SECOND / 2.0, SECOND / 50.0);
	assert_int_not_equal(bench->snapshot->counter_states[0].group,
			     bench->snapshot->counter_states[5].group);
}

TEST(cpus_may_be_sparse_come_late_and_go)
{
	start(scripted_zen4, "0,4-5");
	AUTO(bench) struct bench *bench = bench_open("cycles");

	scripted_set_online("0,2,4");
	count_a_second(bench);
	assert_int_equal(reading_of(bench, 5, 0).running_ns, 0);
	count_a_second(bench);
	assert_null(record_of(bench, 1));
	assert_int_equal(reading_of(bench, 2, 0).count, 3ULL * SECOND);
	assert_true(record_of(bench, 5)->offline);
	assert_int_equal(record_of(bench, 5)->counts->events_missing, REASON_NOT_COUNTED);
	assert_int_equal(scripted_open_events(), 3);
}

TEST(a_cpu_that_went_and_came_back_unseen_is_a_gap_and_then_counts)
{
	start(scripted_zen4, "0-1");
	AUTO(bench) struct bench *bench = bench_open("cycles");

	scripted_set_online("0");
	scripted_set_online("0-1");
	count_a_second(bench);
	assert_int_equal(reading_of(bench, 1, 0).enabled_ns, SECOND);
	assert_int_equal(reading_of(bench, 1, 0).running_ns, 0);
	count_a_second(bench);
	assert_int_equal(reading_of(bench, 1, 0).count, 3ULL * SECOND);
}
