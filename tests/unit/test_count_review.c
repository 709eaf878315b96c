// What is made of readings once they are in: the watchdog's verdicts, and time on hybrid CPUs.
#include "../../src/count/hybrid.h"
#include "count/watchdog.h"
#include "support/test.h"

enum { MS = 1000000, CYCLES = 0, INSTRUCTIONS = 1, MISSES = 2 };

// Cycles, instructions and cache misses in one group, on each kind of core.
static struct plan *make_plan(unsigned kinds)
{
	static const struct {
		const char *name;
		uint64_t config;
	} events[] = { { "cycles", PERF_COUNT_HW_CPU_CYCLES },
		       { "instructions", PERF_COUNT_HW_INSTRUCTIONS },
		       { "cache-misses", PERF_COUNT_HW_CACHE_MISSES } };
	struct plan *plan = NEW(struct plan);
	struct error err;

	plan->schema = schema_create();
	plan->counters = xcalloc(kinds * COUNT_OF(events), sizeof *plan->counters);
	for (unsigned kind = 0; kind < kinds; kind++) {
		ARRAY_ADD(&plan->schema->kinds);
		for (unsigned i = 0; i < COUNT_OF(events); i++) {
			plan->counters[plan->schema->counters.count] = (struct planned_counter){
				.attr.config = events[i].config, .group = kind, .twin = i
			};
			*ARRAY_ADD(&plan->schema->counters) = (struct counter){
				.event = xstrdup(events[i].name), .kind = kind, .hardware = true
			};
		}
	}
	assert_ok(schema_link(plan->schema, &err), &err);
	return plan;
}

struct interval {
	unsigned ms;
	bool starved;
	uint64_t counts[3];
};

struct verdict {
	bool split;
	unsigned missing; // a bit for each counter
	char notice[160];
};

static struct verdict review(struct watchdog *watchdog, const struct plan *plan,
			     struct interval interval)
{
	AUTO(snapshot) struct snapshot *snapshot = snapshot_create(plan->schema);
	AUTO(process) struct process *process = process_create(&(struct process){ .pid = 1 });
	struct counts *counts = snapshot_add_record(snapshot, process, 1, 1, "busy")->counts;
	uint64_t ns = counts->builtin[BUILTIN_CPU_NS] = (uint64_t)interval.ms * MS;

	for (unsigned i = 0; i < COUNT_OF(interval.counts); i++)
		counts->readings[i] =
			(struct reading){ interval.counts[i], ns, interval.starved ? 0 : ns };
	watchdog_observe(watchdog, counts->readings);

	struct verdict verdict = { watchdog_review(watchdog, snapshot) };

	for (unsigned i = 0; i < COUNT_OF(interval.counts); i++)
		verdict.missing |= (snapshot->counter_states[i].missing != REASON_NONE) << i;
	if (snapshot->notices.count)
		snprintf(verdict.notice, sizeof verdict.notice, "%s",
			 snapshot->notices.items->text);
	return verdict;
}

#define WATCHED                                                                                    \
	AUTO(plan) struct plan *plan = make_plan(1);                                               \
	AUTO(watchdog) struct watchdog *watchdog = watchdog_create(plan)
#define REVIEW(...) review(watchdog, plan, (struct interval){ __VA_ARGS__ })

TEST(a_group_that_misses_one_turn_is_left_whole)
{
	WATCHED;

	for (int round = 0; round < 10; round++) {
		assert_false(REVIEW(40, .starved = true).split);
		assert_false(REVIEW(40, .counts = { 1, 1, 1 }).split);
	}
}

TEST(a_starved_group_is_split_until_it_cannot_be_and_then_reported)
{
	WATCHED;

	assert_true(REVIEW(1000, .starved = true).split);
	assert_true(REVIEW(1000, .starved = true).split);

	struct verdict last = REVIEW(1000, .starved = true);

	assert_false(last.split);
	assert_contains(last.notice, "gets no counter");
	assert_string_equal(REVIEW(1000, .counts = { 1, 1, 1 }).notice, "");
}

TEST(no_misses_and_no_work_are_true_zeros)
{
	WATCHED;

	assert_int_equal(REVIEW(1).missing, 0);
	assert_int_equal(REVIEW(1000, .counts = { 5, 5, 0 }).missing, 0);
	assert_int_equal(REVIEW(1000).missing, 0);
}

TEST(a_pmu_that_counts_nothing_is_labelled_until_it_counts)
{
	WATCHED;
	struct verdict dead = REVIEW(1000);

	assert_int_equal(dead.missing, 1 << CYCLES | 1 << INSTRUCTIONS | 1 << MISSES);
	assert_contains(dead.notice, "count nothing");
	assert_int_equal(REVIEW(1000, .counts[CYCLES] = 5).missing, 1 << INSTRUCTIONS);
	assert_int_equal(REVIEW(1000, .counts[INSTRUCTIONS] = 5).missing, 0);
}

// A task's enabled times after it ran for 1000 ms, with those times on each kind's PMU.
static void assert_shared(unsigned big_ms, unsigned little_ms, unsigned big_share_ms,
			  unsigned little_share_ms)
{
	AUTO(plan) struct plan *plan = make_plan(2);
	struct reading readings[6];

	for (unsigned i = 0; i < COUNT_OF(readings); i++)
		readings[i] = (struct reading){ 1, 1000 * MS, (i < 3 ? big_ms : little_ms) * MS };
	hybrid_share_time(plan, readings);
	assert_int_equal(readings[0].enabled_ns, big_share_ms * MS);
	assert_int_equal(readings[5].enabled_ns, little_share_ms * MS);
}

TEST(time_on_another_kind_of_core_is_not_multiplexing)
{
	assert_shared(970, 30, 970, 30);
	assert_shared(0, 1000, 0, 1000);
	assert_shared(485, 15, 970, 30);
}
