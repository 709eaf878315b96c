// Quantities, such as l1d_misses, resolved to formulas over events that were tried on this machine.
#pragma once

#include "definitions.h"
#include "spelling.h"

struct planner {
	struct machine machine;
	struct definitions *definitions; // the CPU's files, then the shared ones
	char raw_refusal[WHY_SIZE];	 // set if the CPU file's events open but count nothing
	struct definitions *piped_set;	 // kept for later plans, since a pipe is read only once
	char *piped_name;
};

// An event that opens on one kind of core.
struct opening {
	char *identity; // its name without modifiers
	char *name;
	unsigned kind;
	struct perf_event_attr attr;
	bool slots, bound; // Intel's `slots`, and the topdown-* events that need it as leader
};

// Indexes of openings, each once.
struct bundle {
	unsigned *items;
	size_t count, capacity;
};

bool bundle_has(const struct bundle *bundle, unsigned opening);
void bundle_add(struct bundle *bundle, unsigned opening);
void bundle_add_all(struct bundle *bundle, const struct bundle *more);

struct openings {
	struct opening *items;
	size_t count, capacity;
};

struct resolver {
	const struct definitions *definitions;
	const struct planner *planner; // NULL where the caller supplies the counters
	const char *const *supplied;
	size_t supplied_count;
	const char *supplied_why;
	enum level level;
	struct openings openings;
};

void resolver_clear(struct resolver *resolver);

struct quantity {
	char *name, *key, *label;
	char *spelling;	      // an event or a portable quantity, with any modifiers
	const char *portable; // or NULL; the portable quantity that it is
	enum level level;
	enum reason missing;
	char why[WHY_SIZE];
	char *parts[MAX_CORE_KINDS]; // over e0, e1, ...: indexes of openings
	struct bundle openings;
	bool single; // one event on each kind of core, so it can be sampled
	bool listed; // in [events] or -e
	bool typed;  // given with -e
	bool used;   // by a metric
};

// The caller sets the name and the key. What this machine lacks is marked missing, not refused.
struct quantity *quantity_resolve(struct resolver *resolver, const char *spelling,
				  struct error *err);
struct quantity *quantity_resolve_portable(struct resolver *resolver, const char *name,
					   struct error *err);
void quantity_destroy(struct quantity *quantity); // accepts NULL
DEFINE_CLEANUP(quantity, quantity_destroy)
// True for the names that the shared files and this CPU's define.
bool quantity_is_known(const struct definitions *definitions, const char *name);

// Tries the event on ourselves. Returns the text that stands for it in a part, to be freed, or
// NULL after marking the quantity missing.
char *opening_try(struct resolver *resolver, struct quantity *quantity, unsigned kind,
		  const char *name, const struct encoding *encoding);
PRINTF_LIKE(3)
void quantity_refuse(struct quantity *quantity, enum reason reason, const char *format, ...);

// Adds the nearest known names to the error about an unknown event. Returns false.
bool suggest_events(const struct planner *planner, const char *wrong, struct error *err);
// The set that was read from this path, if it is a pipe; else NULL.
struct definitions *planner_piped_set(const struct planner *planner, const char *path);
// A resolver for the level that the kernel allows in place of `level`.
struct resolver planner_resolver(const struct planner *planner, enum level level);

// Such events open with kernel mode left out, and then read 0 for ever.
bool happens_in_kernel(const struct perf_event_attr *attr, const char *name);
