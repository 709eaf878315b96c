// What a snapshot's numbers mean: the counters, and the terms, metrics and hints made from them.
// It is plain data, so a recording carries it whole. Fill it in, call schema_link(), and from then
// on share it unchanged. It owns its strings; those not marked "or NULL" are never NULL once
// linked.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "model/value.h"

#include <stdint.h>

// The metric that tells how busy a row is, which every schema has.
#define LOAD_METRIC "cpu_percent"
#define SIMULATED_LOAD_METRIC "instructions_per_second"

enum {
	MAX_CORE_KINDS = 3,
	MAX_COUNTERS = 128,
	MAX_TERMS = 512,
	MAX_METRICS = 256,
	MAX_HINTS = 64,
	MAX_EVALUATION_STEPS =
		4096, // formulas that one metric may run, through those that it names
};

enum level { LEVEL_ALL, LEVEL_USER, LEVEL_KERNEL, LEVEL_COUNT };
extern const char *const level_names[LEVEL_COUNT];  // as options and formats spell them
extern const char *const level_titles[LEVEL_COUNT]; // as headings do: "user only"

// Quantities that need no perf event. Times are kept in nanoseconds; formulas see seconds.
enum builtin {
	BUILTIN_CPU_NS,
	BUILTIN_USER_NS, // with the next, sampled at ticks; a row scales the two to its CPU time
	BUILTIN_KERNEL_NS,
	BUILTIN_WAIT_NS, // runnable but not on a CPU
	BUILTIN_FAULTS,	 // minor and major
	BUILTIN_MAJOR_FAULTS,
	BUILTIN_SWITCHES, // voluntary and not
	BUILTIN_PREEMPTIONS,
	BUILTIN_MIGRATIONS,
	BUILTIN_COUNT
};

static inline bool builtin_is_mode(enum builtin builtin)
{
	return builtin == BUILTIN_USER_NS || builtin == BUILTIN_KERNEL_NS;
}

// Names that every formula may use: the built-in quantities, then facts of the row.
enum { FACT_SECONDS = BUILTIN_COUNT, FACT_TASKS, FACT_CPUS, FACT_EXITS, FACT_COUNT };
struct fact {
	const char *name; // cpu_seconds user_seconds kernel_seconds wait_seconds faults
			  // major_faults switches preemptions migrations seconds tasks cpus exits
	double unit;	  // stored number x unit = what a formula sees
	const char *help;
};
extern const struct fact facts[FACT_COUNT];
int fact_find(const char *name); // -1 if there is none

// A formula and, after linking, what each of its names stands for.
struct expression {
	char *text;
	struct formula *formula;
	struct operand *operands;
};
struct operand {
	enum { OPERAND_FACT, OPERAND_COUNTER, OPERAND_TERM, OPERAND_METRIC } kind;
	unsigned index;
};

// One opening of an event, on one kind of core. An event needed in two groups is two counters.
struct counter {
	char *event;	// its spelling: "cycles:u"
	char *encoding; // "type 4, config 0x3c"
	unsigned kind;	// index of its kind of core; 0 for an event that counts on any CPU
	bool hardware;	// takes a place on the PMU
};

// A quantity that adds up over tasks, such as cycles or l1d_misses. Several terms may share a
// name when metrics read that quantity from different groups.
struct term {
	char *name;	     // what formulas call it
	char *key;	     // its key among a row's "events"; NULL on a copy that is not listed
	char *label;	     // what it is on this CPU: "L2 misses"
	char *sample_event;  // the spelling by which to sample it, or NULL
	enum reason missing; // set if it cannot be counted at all
	char *why;	     // the cause of that, in words
	// Its share on each kind of core, over counters (c0, c1, ...) and built-in quantities.
	// The text is NULL for a kind that adds nothing.
	struct expression parts[MAX_CORE_KINDS];
};

struct metric {
	char *name, *title, *unit;
	char *help, *usual, *advice; // for Explain: meaning, usual range, what to try next
	char *total_title;  // or NULL; set on a rate per second that running totals show as a count
	char *bar;	    // or NULL; metrics with one value here stack in one bar of that title
	char *sample_event; // or NULL; the event behind it, for sampling
	// A name is looked up in `terms`, earlier metrics, all terms, then facts.
	struct expression expression;
	ARRAY(unsigned) terms; // indexes of the terms that the planner grouped for it
	int decimals;
	int priority;	       // narrow screens drop the lowest first
	bool hidden;	       // no column, but formulas and machine formats have it
	bool headline;	       // shown for the whole machine in the header
	bool graded;	       // has thresholds
	double warning, alarm; // alarm below warning means that low is bad
};

// The first hint whose condition holds is the row's.
struct hint {
	char *name; // "memory"
	char *help;
	char *sample_event; // or NULL; the event that shows where the cause is
	struct expression condition;
};

struct core_kind {
	char *name;	   // "P-core"; "" where all cores are alike
	unsigned counters; // general counters on its PMU; 0 if unknown or none
};

struct schema {
	unsigned references;
	char *host, *cpu_model;
	char *set, *description;
	char *simulation; // or NULL; for simulated numbers, the model: "callgrind, L1D 32 KiB, ..."
	enum level level;
	ARRAY(struct core_kind) kinds; // at least one once linked
	ARRAY(struct counter) counters;
	ARRAY(struct term) terms;
	ARRAY(struct metric) metrics;
	ARRAY(struct hint) hints;
};

struct schema *schema_create(void);
struct schema *schema_share(const struct schema *schema);
void schema_release(struct schema *schema); // accepts NULL
DEFINE_CLEANUP(schema, schema_release)

// Cleans the strings, compiles the formulas and checks every index and limit.
MUST_USE bool schema_link(struct schema *schema, struct error *err);

// The index of the metric with this name or title, in any letter case; -1 if there is none.
int schema_find_metric(const struct schema *schema, const char *name);

// Compiles expression->text over a linked schema's metrics, terms and facts.
MUST_USE bool expression_link(struct expression *expression, const struct schema *schema,
			      struct error *err);
void expression_clear(struct expression *expression);
// Fails with a usage error that lists the metrics which the schema does have.
bool schema_refuse_name(const struct schema *schema, const char *name, struct error *err);
// Visits every string but the formulas. Optional ones may stay NULL.
void schema_each_string(struct schema *schema, void (*visit)(char **string, bool optional));

// With running totals, a rate has the title of its count.
const char *metric_title(const struct metric *metric, bool totals);

enum grade { GRADE_FINE, GRADE_WARNING, GRADE_ALARM };
enum grade metric_grade(const struct metric *metric, struct value value);
