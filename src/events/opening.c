// Tries single events, and keeps one opening for each that works.
#include "quantity.h"

#include "base/format.h"

enum { SLOTS_CONFIG = 0x0400, FIRST_TOPDOWN_UMASK = 0x80, LAST_TOPDOWN_UMASK = 0x87 };

bool bundle_has(const struct bundle *bundle, unsigned opening)
{
	FOR_EACH (member, bundle)
		if (*member == opening)
			return true;
	return false;
}

void bundle_add(struct bundle *bundle, unsigned opening)
{
	if (!bundle_has(bundle, opening))
		*ARRAY_ADD(bundle) = opening;
}

void bundle_add_all(struct bundle *bundle, const struct bundle *more)
{
	FOR_EACH (member, more)
		bundle_add(bundle, *member);
}

void resolver_clear(struct resolver *resolver)
{
	FOR_EACH (opening, &resolver->openings) {
		free(opening->identity);
		free(opening->name);
	}
	free(resolver->openings.items);
}

void quantity_refuse(struct quantity *quantity, enum reason reason, const char *format, ...)
{
	if (reason <= quantity->missing)
		return;
	quantity->missing = reason;
	FORMAT_INTO(quantity->why, format);
}

static void classify(const struct machine *machine, struct opening *opening)
{
	uint64_t config = opening->attr.config, umask = config >> 8;

	if (strncmp(machine->id, "GenuineIntel", 12) != 0 ||
	    opening->attr.type != machine->kinds[opening->kind].type)
		return;
	opening->slots = config == SLOTS_CONFIG;
	opening->bound =
		!(config & 0xff) && umask >= FIRST_TOPDOWN_UMASK && umask <= LAST_TOPDOWN_UMASK;
}

static struct opening leader_of(const struct opening *bound)
{
	struct opening slots = { .kind = bound->kind, .attr = bound->attr, .slots = true };

	slots.attr.config = SLOTS_CONFIG;
	return slots;
}

// The PMU has one of each top-down event, so all spellings of those are one opening.
static int find_opening(const struct openings *openings, const struct opening *wanted,
			const char *identity)
{
	FOR_EACH (opening, openings)
		if (opening->kind == wanted->kind &&
		    memcmp(&opening->attr, &wanted->attr, sizeof wanted->attr) == 0 &&
		    (wanted->slots || wanted->bound ||
		     strcasecmp(opening->identity, identity) == 0))
			return (int)(opening - openings->items);
	return -1;
}

static unsigned keep_opening(struct openings *openings, struct opening opening, const char *name)
{
	int index = find_opening(openings, &opening, name);

	if (index >= 0)
		return index;
	opening.identity = xstrdup(name);
	opening.name = concat(name,
			      opening.attr.exclude_kernel ? ":u"
			      : opening.attr.exclude_user ? ":k"
							  : "",
			      NULL);
	*ARRAY_ADD(openings) = opening;
	return openings->count - 1;
}

static bool opens(const struct machine *machine, const struct opening *opening,
		  struct quantity *quantity)
{
	struct perf_event_attr pair[] = { leader_of(opening).attr, opening->attr };
	int errnum = opening->bound ? probe_group(pair, 2) : probe_group(&opening->attr, 1);
	char why[WHY_SIZE];

	if (errnum == 0)
		return true;

	enum reason reason = probe_explain(machine, &opening->attr, errnum, why);
	const char *kind = opening->kind ? machine_kind_title(machine, opening->kind) : "";
	quantity_refuse(quantity, reason, "%s%s%s", why, *kind ? " on each " : "", kind);
	return false;
}

bool happens_in_kernel(const struct perf_event_attr *attr, const char *name)
{
	if (attr->type == PERF_TYPE_TRACEPOINT)
		return strncasecmp(name, "syscalls:", 9) != 0 &&
		       strncasecmp(name, "probe_", 6) != 0;
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

static char *replace_kernel_event(const struct machine *machine, struct quantity *quantity,
				  const struct perf_event_attr *attr)
{
	if (attr->type == PERF_TYPE_SOFTWARE && attr->config != PERF_COUNT_SW_CGROUP_SWITCHES) {
		bool switches = attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES;

		quantity->single = false;
		return xstrdup(facts[switches ? BUILTIN_SWITCHES : BUILTIN_MIGRATIONS].name);
	}
	quantity_refuse(quantity, REASON_DENIED, "it happens only in kernel mode, which %s",
			machine->kernel_errno
				? "needs CAP_PERFMON or kernel.perf_event_paranoid below 2"
				: "this level leaves out");
	return NULL;
}

char *opening_try(struct resolver *resolver, struct quantity *quantity, unsigned kind,
		  const char *name, const struct encoding *encoding)
{
	const struct machine *machine = &resolver->planner->machine;
	struct opening opening = { .kind = kind, .attr = encoding->attr };

	if (encoding->missing) {
		quantity_refuse(quantity, encoding->missing, "%s", encoding->why);
		return NULL;
	}
	if (opening.attr.exclude_kernel && happens_in_kernel(&opening.attr, name))
		return replace_kernel_event(machine, quantity, &opening.attr);
	classify(machine, &opening);
	if (find_opening(&resolver->openings, &opening, name) < 0 &&
	    !opens(machine, &opening, quantity))
		return NULL;
	if (opening.bound)
		bundle_add(&quantity->openings,
			   keep_opening(&resolver->openings, leader_of(&opening), "slots"));

	unsigned index = keep_opening(&resolver->openings, opening, name);
	bundle_add(&quantity->openings, index);
	quantity->single &= !opening.bound && !opening.slots;
	return encoding->scale == 1 ? xasprintf("e%u", index)
				    : xasprintf("(e%u * %.12f)", index, encoding->scale);
}
