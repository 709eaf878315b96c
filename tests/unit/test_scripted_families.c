// Each CPU family's codes and arithmetic, against values worked out from the vendor's formulas.
// Rates are events for each nanosecond.
#include "scripted/trial.h"
#include "support/test.h"

#define RAW_RATES(kind, ...) set_raw_rates(kind, (const struct raw_rate[]){ __VA_ARGS__, { 0 } })

struct raw_rate {
	uint64_t config;
	double per_ns;
};

static void set_raw_rates(unsigned kind, const struct raw_rate *rates)
{
	for (; rates->config; rates++)
		scripted_rate(kind, PERF_TYPE_RAW, rates->config, rates->per_ns);
}

// One cycle and two instructions in each nanosecond.
static void start(struct scripted_machine machine, unsigned model)
{
	machine.model = model;
	scripted_start(&machine);
	for (unsigned kind = 0; kind < SCRIPTED_KINDS; kind++) {
		scripted_rate(kind, HARDWARE(CPU_CYCLES), 1);
		scripted_rate(kind, HARDWARE(INSTRUCTIONS), 2);
	}
}

static struct scripted_machine zen(unsigned family)
{
	return (struct scripted_machine){ "AuthenticAMD", family, .kinds = { { "cpu", NULL, 6 } } };
}

static struct scripted_machine neoverse(unsigned revision)
{
	return (struct scripted_machine){ "Arm", .stepping = revision,
					  .kinds = { { "armv8_pmuv3_0", NULL, 6 } } };
}

static void assert_shares(const struct trial *trial, double retiring, double speculation,
			  double frontend, double backend)
{
	assert_value(trial_metric(trial, "retiring_percent"), retiring);
	assert_value(trial_metric(trial, "speculation_percent"), speculation);
	assert_value(trial_metric(trial, "frontend_percent"), frontend);
	assert_value(trial_metric(trial, "backend_percent"), backend);
	assert_int_equal(schema_find_metric(trial->plan->schema, "backend_stall_percent"), -1);
}

static void assert_topdown(double retiring, double speculation, double frontend, double backend)
{
	AUTO_TRIAL struct trial trial = trial_second((struct request){ "topdown" });

	assert_shares(&trial, retiring, speculation, frontend, backend);
}

static void assert_metric(const char *set, const char *metric, double expected)
{
	AUTO_TRIAL struct trial trial = trial_second((struct request){ set });

	assert_value(trial_metric(&trial, metric), expected);
}

// For 0.5 accesses, 0.1 misses in L1, 0.04 in L2 and 0.01 in the last level, and 0.002 and 0.001
// walks for data and code.
static void assert_memory(void)
{
	assert_metric("cache", "l1d_miss_percent", 20);
	assert_metric("cache", "l2_miss_percent", 40);
	assert_metric("cache", "llc_miss_percent", 25);
	assert_metric("cache", "l1d_mpki", 50);
	assert_metric("cache", "l2_mpki", 20);
	assert_metric("cache", "llc_mpki", 5);
	assert_metric("tlb", "dtlb_mpki", 1);
	assert_metric("tlb", "itlb_mpki", 0.5);
}

static void set_intel_caches(void)
{
	RAW_RATES(0, { 0x81d0, 0.5 }, { 0x82d0, 0.2 }, { 0x8d1, 0.1 }, { 0x10d1, 0.04 },
		  { 0x20d1, 0.01 });
}

static void set_intel_shares(void)
{
	RAW_RATES(0, { 0x400, 5 }, { 0x8000, 2 }, { 0x8100, 0.5 }, { 0x8200, 1 }, { 0x8300, 1.5 });
}

TEST(skylake)
{
	struct scripted_machine machine = scripted_skylake;

	for (int smt = 0; smt <= 1; smt++) {
		machine.smt = smt;
		start(machine, 0x55);
		RAW_RATES(0, { 0x19c, 0.6 }, { 0x10e, 1.4 }, { 0x2c2, 1.2 }, { 0x10d, 0.025 },
			  { 0x23c, 0.01 }, { 0x13c, 0.02 });
		// Alone for half of the time, a thread has 3 of the 4 slots.
		if (smt)
			assert_topdown(40, 10, 20, 30);
		else
			assert_topdown(30, 7.5, 15, 47.5);
	}
	set_intel_caches();
	RAW_RATES(0, { 0xe08, 0.0015 }, { 0xe49, 0.0005 }, { 0xe85, 0.001 }, { 0x3c7, 0.1 },
		  { 0x4c7, 0.01 }, { 0x18c7, 0.001 }, { 0x60c7, 0.2 }, { 0x80c7, 0.3 },
		  { 0xfcc7, 0.5 }, { 0x40004a3, 0.3 });
	assert_memory();
	assert_metric("flops", "gflops", 0.1 + 0.02 + 0.004 + 1.6 + 4.8);
	assert_metric("mix", "load_percent", 25);
	assert_metric("mix", "store_percent", 10);
	assert_metric("mix", "simd_percent", 25);
	assert_metric("mix", "backend_stall_percent", 30);
}

TEST(ice_lake)
{
	start(scripted_icelake, 0x6a);
	set_intel_shares();
	RAW_RATES(0, { 0x100d, 0.05 }, { 0x104010d, 0.02 });
	assert_topdown(40, 9, 19, 32);
}

TEST(sapphire_emerald_and_granite_rapids)
{
	static const unsigned models[] = { 0x8f, 0xcf, 0xad, 0xae };

	for (size_t i = 0; i < COUNT_OF(models); i++) {
		start(scripted_icelake, models[i]);
		set_intel_shares();
		set_intel_caches();
		RAW_RATES(0, { 0x10ad, 0.05 }, { 0xe12, 0.0015 }, { 0xe13, 0.0005 },
			  { 0xe11, 0.001 });
		assert_topdown(40, 11, 19, 30);
	}
	assert_memory();
}

TEST(alder_lake_adds_the_slots_of_both_kinds_of_core)
{
	start(scripted_alderlake, 0xb7);
	set_intel_shares();
	RAW_RATES(1, { 0xc2, 1 }, { 0x71, 2 }, { 0x74, 1.5 });

	AUTO_TRIAL struct trial trial = trial_start((struct request){ "topdown" });
	scripted_run(TRIAL_PID, 5, 1000000000);
	trial_read(&trial);
	assert_shares(&trial, 20, 10, 40, 30);
	scripted_run(TRIAL_PID, 0, 750000000);
	scripted_run(TRIAL_PID, 5, 250000000);
	trial_read(&trial);
	assert_shares(&trial, 35, 10, 25, 30);
}

TEST(alder_lake_says_that_flops_are_the_p_cores_only)
{
	start(scripted_alderlake, 0x97);
	RAW_RATES(0, { 0x3c7, 0.5 });

	AUTO_TRIAL struct trial trial = trial_start((struct request){ "flops" });
	scripted_run(TRIAL_PID, 0, 500000000);
	scripted_run(TRIAL_PID, 5, 500000000);
	trial_read(&trial);
	assert_value(trial_metric(&trial, "P-GFLOPS"), 0.25);
	assert_value(trial_metric(&trial, "flops_per_cycle"), 0.5);
}

TEST(zen_caches_and_flops)
{
	static const struct {
		unsigned family, model;
		uint64_t fills, itlb, flops;
	} cpus[] = { { 23, 0x31, 0x5b43, 0x785, 0xf03 },
		     { 25, 0x01, 0x5f43, 0xf85, 0xf03 },
		     { 25, 0x61, 0xdf43, 0xf85, 0x1f03 },
		     { 26, 0x44, 0xdf43, 0xf85, 0xf03 } };

	for (size_t i = 0; i < COUNT_OF(cpus); i++) {
		start(zen(cpus[i].family), cpus[i].model);
		RAW_RATES(0, { 0x729, 0.5 }, { cpus[i].fills, 0.1 },
			  { cpus[i].fills & ~0x100, 0.04 }, { cpus[i].fills & ~0x300, 0.01 },
			  { 0xf045, 0.002 }, { cpus[i].itlb, 0.001 }, { cpus[i].flops, 3 });
		assert_memory();
		assert_metric("flops", "flops_per_cycle", 3);

		AUTO_TRIAL struct trial trial = trial_start((struct request){ 0 });
		assert_string_equal(trial_term(&trial, "cache-misses")->label, "L2 cache misses");
		assert_contains(trial.plan->schema->metrics.items[2].help, "L2");
	}
}

TEST(zen_4_and_5_top_down_runs_beside_the_watchdog)
{
	for (unsigned family = 25; family <= 26; family++) {
		double slots = family == 25 ? 6 : 8;

		start(zen(family), 0x11);
		scripted_steal(1);
		RAW_RATES(0, { 0x1000001a0, 1.2 }, { 0x100001ea0, 1.8 }, { 0xc1, 2.1 },
			  { 0x7aa, 2.4 });
		assert_topdown(210 / slots, 30 / slots, 120 / slots, 180 / slots);
		assert_metric("topdown", "sibling_percent", 100 - 540 / slots);
	}
}

TEST(a_cpu_without_slots_shows_stall_cycles)
{
	start(zen(25), 0x21);
	RAW_RATES(0, { 0xa9, 0.15 });
	assert_metric("topdown", "frontend_stall_percent", 15);

	start(neoverse(0), 0xd0c);
	RAW_RATES(0, { 0x23, 0.1 }, { 0x24, 0.6 });
	assert_metric("topdown", "frontend_stall_percent", 10);
	assert_metric("topdown", "backend_stall_percent", 60);

	AUTO_TRIAL struct trial trial = trial_start((struct request){ "topdown" });
	assert_int_equal(schema_find_metric(trial.plan->schema, "retiring_percent"), -1);
}

// Half of the slots stall, 9 in 10 operations retire, and 1 cycle in 100 has a misprediction.
static void start_neoverse(unsigned part, unsigned revision, double slots, double erratum)
{
	start(neoverse(revision), part);
	RAW_RATES(0, { 0x3f, slots / 2 + erratum }, { 0x3e, slots * 0.2 + erratum },
		  { 0x3d, slots * 0.3 }, { 0x3a, 1.8 }, { 0x3b, 2 }, { 0x10, 0.01 }, { 0x80c0, 1 },
		  { 0x80c1, 0.5 });
}

TEST(neoverse_top_down)
{
	start_neoverse(0xd40, 1, 8, 0);
	assert_topdown(45, 9, 16, 30);
	assert_metric("flops", "gflops", 2.5);
	start_neoverse(0xd4f, 0, 8, 0);
	assert_topdown(45, 9, 19, 27);
	assert_metric("flops", "gflops", 1.5);
	start_neoverse(0xd49, 3, 5, 0);
	assert_topdown(45, 9, 19, 27);
	start_neoverse(0xd49, 2, 5, 1);
	assert_topdown(45, 9, 19, 27);
}

TEST(neoverse_caches_and_branches)
{
	start(neoverse(0), 0xd0c);
	RAW_RATES(0, { 0x04, 0.5 }, { 0x03, 0.1 }, { 0x16, 0.1 }, { 0x17, 0.04 }, { 0x36, 0.04 },
		  { 0x37, 0.01 }, { 0x34, 0.002 }, { 0x35, 0.001 }, { 0x21, 0.4 }, { 0x22, 0.02 });
	assert_memory();
	assert_metric("branch", "branch_miss_percent", 5);
}

TEST(any_other_cpu_gets_the_generic_events)
{
	start(scripted_skylake, 0x3c);
	scripted_rate(0, PERF_TYPE_HW_CACHE, 0, 0.5);
	scripted_rate(0, PERF_TYPE_HW_CACHE, 0x10000, 0.1);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ "cache" });
	assert_value(trial_metric(&trial, "l1d_miss_percent"), 20);
	assert_int_equal(trial_metric(&trial, "l2_miss_percent").missing, REASON_UNSUPPORTED);
	assert_contains(trial_term(&trial, "l2_misses")->why, "no event for it on this CPU");
}

TEST(raw_events_that_count_nothing_are_missing_and_not_0)
{
	struct scripted_machine machine = neoverse(0);

	machine.silent = true;
	start(machine, 0xd0c);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ "cache" });
	assert_int_equal(trial_metric(&trial, "llc_mpki").missing, REASON_UNSUPPORTED);
	assert_contains(trial_term(&trial, "llc_misses")->why, "virtual PMU");
}

TEST(each_model_finds_its_family_and_a_stranger_finds_none)
{
	static const struct {
		struct scripted_machine machine;
		const char *id, *family;
	} cases[] = {
		{ { "GenuineIntel", 6, 0x9e, 13 }, "GenuineIntel-6-9E-13", "Intel Skylake" },
		{ { "GenuineIntel", 6, 0x8c, 1 }, "GenuineIntel-6-8C-1", "Intel Ice Lake" },
		{ { "GenuineIntel", 6, 0xaa, 4 }, "GenuineIntel-6-AA-4", "" },
		{ { "AuthenticAMD", 23, 0x08, 2 }, "AuthenticAMD-23-08-2", "AMD Zen" },
		{ { "AuthenticAMD", 23, 0x71, 0 }, "AuthenticAMD-23-71-0", "AMD Zen 2" },
		{ { "AuthenticAMD", 25, 0x50, 0 }, "AuthenticAMD-25-50-0", "AMD Zen 3" },
		{ { "AuthenticAMD", 25, 0xa0, 2 }, "AuthenticAMD-25-A0-2", "AMD Zen 4" },
		{ { "AuthenticAMD", 26, 0x02, 1 }, "AuthenticAMD-26-02-1", "AMD Zen 5" },
		{ { "AuthenticAMD", 26, 0x50, 0 }, "AuthenticAMD-26-50-0", "" },
		{ { "Arm", 0, 0xd4f, 1 }, "Arm-41-D4F-r0p1", "Arm Neoverse V2" },
		{ { "Arm", 0, 0xd08, 3 }, "Arm-41-D08-r0p3", "" },
	};
	struct error err;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		scripted_start(&cases[i].machine);

		AUTO(planner) struct planner *planner = planner_create(&err);
		assert_string_equal(planner_cpu_id(planner), cases[i].id);
		assert_string_equal(planner_cpu_family(planner) ?: "", cases[i].family);
	}
}
