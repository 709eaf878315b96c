// From a request to the events to open: sets and CPU files are read, names are encoded, each
// event is tried on this machine, and those that work are put in groups.
#pragma once

#include "base/ranges.h"
#include "model/request.h"

#include <linux/perf_event.h>

// This machine's PMUs and CPU family, and what opening events has taught about them.
struct planner;

struct planner *planner_create(struct error *err);
void planner_destroy(struct planner *planner); // accepts NULL
DEFINE_CLEANUP(planner, planner_destroy)

// What CPU files are matched against, such as "GenuineIntel-6-8F-8".
const char *planner_cpu_id(const struct planner *planner);
// The name in the CPU file that matched; NULL if none did, and generic events are used.
const char *planner_cpu_family(const struct planner *planner);

struct planned_counter {
	// Type, config and exclusions are set. Whoever opens it adds disabled, inherit,
	// read_format.
	struct perf_event_attr attr;
	unsigned group; // a group's counters are neighbours, with the leader first
	// Counters with one `twin` are one event of one group on different kinds of core.
	unsigned twin;
	bool any_cpu; // a software event or tracepoint, which counts on every kind of core
	bool bound;   // it cannot leave its leader, as with topdown-* under slots
};

struct plan {
	struct schema *schema;			 // linked; its level is the one that was allowed
	struct planned_counter *counters;	 // one for each counter of the schema
	struct ranges kind_cpus[MAX_CORE_KINDS]; // empty where all cores are alike
	// Why hardware events are missing: 0, or what the kernel said to `cycles`, such as ENOENT.
	int hardware_errno;
	int software_errno; // likewise for a software event on ourselves
	int kernel_errno;   // likewise for counting in kernel mode
};

// An event that the machine lacks or refuses is no failure: its terms are marked missing.
struct plan *plan_create(struct planner *planner, const struct request *request, struct error *err);
// For explaining, not counting: a set with even those metrics that this CPU would go without.
struct plan *plan_create_whole(struct planner *planner, const char *set, struct error *err);
void plan_destroy(struct plan *plan); // accepts NULL
DEFINE_CLEANUP(plan, plan_destroy)

// The index of the kind of core that `cpu` is.
unsigned plan_kind_of(const struct plan *plan, int cpu);

// Splits a group that never runs into two smaller ones, parting as few ratios as it can.
// Only `group` numbers change, so snapshots keep their layout. False if it cannot be split.
bool plan_split_group(struct plan *plan, unsigned group);

// An event to sample by, encoded for each kind of core that has it.
struct sample_event {
	char name[64];
	bool kernel_only; // it never happens in user mode
	unsigned attr_count;
	struct {
		struct perf_event_attr attr;
		struct ranges cpus; // borrowed from the planner; empty for all
	} attrs[MAX_CORE_KINDS];
};

// Reads a list as given to --sample-event into at most `room` events. Returns their number, or -1.
int planner_sample_events(struct planner *planner, const char *list, struct sample_event *out,
			  size_t room, struct error *err);

// Every set, the user's own too; and every event whose name or description holds `pattern`.
void planner_offer_sets(struct planner *planner, struct offers *out);
void planner_offer_events(struct planner *planner, const char *pattern, struct offers *out);

// The name of a set that has a metric of this name or title, to be freed; NULL if none has.
char *planner_set_of_metric(struct planner *planner, const char *metric);

// A set's schema over counters that the caller supplies, with no kernel involved. `quantities`
// lists names such as "instructions"; counter i counts the i-th. All others are unsupported,
// with `why` as the cause. It is returned unlinked.
struct schema *schema_over_quantities(const char *set, const char *const *quantities, size_t count,
				      const char *why, struct error *err);
