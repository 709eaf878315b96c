// Events as people type them for perf and pfmon, and their encodings on this machine.
#pragma once

#include "machine.h"
#include "model/request.h"

enum { MAX_SPELLING_BYTES = 255, MAX_LISTED_EVENTS = 100 };

struct listed_event {
	char *spelling;
	unsigned braces; // 0, or the number of its {group}
};

struct event_list {
	struct listed_event *items;
	size_t count, capacity;
};

// Splits "a,{b,c}:u,cpu/event=1,umask=2/". A group's modifiers are added to each of its members,
// and a pattern of tracepoints gives way to those that it matches.
MUST_USE bool event_list_parse(struct event_list *list, const char *text, struct error *err);
void event_list_clear(struct event_list *list);

// A spelling without its modifiers.
struct spelling {
	char name[MAX_SPELLING_BYTES + 1];
	enum level level; // that of the modifiers, or else the one given
	bool host_only, guest_only;
};

MUST_USE bool spelling_parse(struct spelling *spelling, const char *text, enum level level,
			     struct error *err);

struct encoding {
	struct perf_event_attr attr;
	double scale;
	bool elsewhere;	     // it names another kind of core
	enum reason missing; // set if it is known without opening that it cannot be counted
	char why[WHY_SIZE];
};

// Fails with a usage error, whose errnum is ENOENT if the name is well formed but unknown here.
MUST_USE bool event_encode(const struct machine *machine, unsigned kind,
			   const struct spelling *spelling, struct encoding *out,
			   struct error *err);

// The rest is what each family of names contributes to event_encode() and to the list of events.

enum lookup { LOOKUP_UNKNOWN, LOOKUP_FOUND, LOOKUP_FAILED };

// The kernel's generic hardware, cache and software events.
bool generic_find(const char *name, uint32_t *type, uint64_t *config);
bool is_generic(const char *name);
bool encode_generic(const struct machine *machine, unsigned kind, const char *name,
		    struct encoding *out);
void generic_offer(struct offers *out);

// "pmu/terms/", or a bare name in the `events` directory of a core PMU.
enum lookup sysfs_encode(const struct machine *machine, unsigned kind, const char *name,
			 struct encoding *out, struct error *err);
void sysfs_offer(const struct machine *machine, struct offers *out);

enum lookup tracepoint_encode(const char *name, struct encoding *out);
// For a name that nothing knows: LOOKUP_UNKNOWN unless tracefs, which could tell, is out of reach.
enum lookup tracepoint_excuse(const char *name, struct encoding *out, struct error *err);
void tracepoint_offer(struct offers *out);
// The tracepoints that a pattern such as "sched:*" stands for; none if it is no such pattern.
void tracepoint_match(const char *pattern, struct offers *out);

// libpfm4's vendor names. Sets the exclusions too, since its own modifiers may change them.
enum lookup vendor_encode(const char *name, enum level level, struct encoding *out,
			  struct error *err);
// True if some CPU, not necessarily this one, has an event of that name.
bool vendor_knows(const char *name);
void vendor_offer(struct offers *out);

// True if `name` can be one component of a path.
bool name_is_plain(const char *name);
// The entry of a kernel directory that equals `name` in any letter case, to be freed; or NULL.
char *directory_find(const char *directory, const char *name);
PRINTF_LIKE(3)
enum lookup encoding_refuse(struct encoding *out, enum reason reason, const char *format, ...);
