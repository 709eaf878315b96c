// A schema in the making: composed from a set and -e, then grouped, then finished.
#pragma once

#include "events/plan.h"
#include "quantity.h"

// Indexes of quantities that should be counted together.
struct use {
	struct bundle quantities;
	int metric;	// whose they are; -1 for a {group}
	bool countable; // false if it is missing whatever is counted
	bool loose;	// any counters of them will do
};

struct bundles {
	struct bundle *items;
	size_t count, capacity;
};

struct draft {
	struct resolver resolver;
	struct definitions *set;
	bool set_borrowed; // from the planner
	struct schema *schema;
	bool keep_optional; // metrics stay even where this CPU lacks them
	ARRAY(struct quantity *) quantities;
	ARRAY(struct use) uses;
	ARRAY(const char *) pending; // metrics whose formulas are being bound
	struct bundles groups;	     // of openings; each has all kinds of core
	ARRAY(unsigned) counter_openings, counter_groups;
};

#define AUTO_DRAFT __attribute__((cleanup(draft_clear)))
void draft_clear(struct draft *draft);

// Fills in the metrics, hints, quantities and uses. Either of `set` and `events` may be NULL.
MUST_USE bool draft_compose(struct draft *draft, const char *set, const char *events,
			    struct error *err);
// True if it has quantities and none can be counted; *why is then the first one's cause.
bool draft_is_blank(const struct draft *draft, const char **why);
void draft_group(struct draft *draft);
// Makes the schema's counters, and returns what to open for each.
struct planned_counter *draft_place_counters(struct draft *draft);
void draft_make_terms(struct draft *draft);

// The index of the quantity that formulas call `name`; -1 if there is none yet.
int draft_find_quantity(const struct draft *draft, const char *name);
// The openings of all quantities of a use; free its items.
struct bundle draft_openings_of(const struct draft *draft, const struct use *use);

enum purpose {
	PURPOSE_COLUMN,	 // the set asks for it
	PURPOSE_OPERAND, // another metric names it
	PURPOSE_HINT,	 // a hint names it, so it takes the counters as they come
};

// Adds a metric of the set or the shared files, after those that it names, unless it is there.
MUST_USE bool draft_add_metric(struct draft *draft, const char *name, enum purpose purpose,
			       struct error *err);
// Adds the shared ratios whose sides were all given, and the hints that need no further event.
MUST_USE bool draft_add_ratios(struct draft *draft, struct error *err);
MUST_USE bool draft_add_hints(struct draft *draft, struct error *err);
