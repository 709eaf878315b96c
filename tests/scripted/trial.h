// One plan counting one task on the scripted machine, through the real groups and table.
#pragma once

#include "count/groups.h"
#include "model/table.h"
#include "scripted.h"

enum { TRIAL_PID = 4711 };

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name

extern const struct scripted_machine scripted_skylake, scripted_icelake, scripted_alderlake,
	scripted_zen4;

struct trial {
	struct plan *plan;
	struct groups *groups;
	struct table *table;
	uint64_t since_ns;
	unsigned threads; // that the task stands for, if not 1
	bool exited;
	uint64_t builtin[BUILTIN_COUNT]; // for the next interval; CPU time is all of it unless set
};

#define AUTO_TRIAL __attribute__((cleanup(trial_clear)))
void trial_clear(struct trial *trial);

// NULL, with *err filled, if the request is refused.
struct plan *trial_plan(struct request request, struct error *err);
// Plans and opens. A refusal fails the test.
struct trial trial_start(struct request request);
// Ends the interval in which the test called scripted_run(TRIAL_PID, ...).
void trial_read(struct trial *trial);
// Starts, runs one second on CPU 0, and reads.
struct trial trial_second(struct request request);

struct value trial_metric(const struct trial *trial, const char *name);
struct value trial_event(const struct trial *trial, const char *key);
const struct term *trial_term(const struct trial *trial, const char *key);
// "cycles instructions|branches": the counters, with a bar between groups. To be freed.
char *plan_layout(const struct plan *plan);

#define assert_value(actual, expected)                                                             \
	do {                                                                                       \
		struct value value_ = (actual);                                                    \
		assert_string_equal(reason_names[value_.missing], "");                             \
		assert_near(value_.number, expected, 1e-6 * fabs((double)(expected)) + 1e-6);      \
	} while (0)
