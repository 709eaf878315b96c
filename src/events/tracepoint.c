// Tracepoints, "system:name", whose numbers only tracefs knows.
#include "spelling.h"

#include "kernel/kernel.h"
#include "kernel/values.h"

#include <errno.h>
#include <fnmatch.h>

static const char *const mount_points[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };

// The first mount point that can be read. Else NULL, with the errno of the usual one.
static const char *find_tracefs(void)
{
	int errnum = 0;

	for (size_t i = 0; i < COUNT_OF(mount_points); i++) {
		AUTO_FREE char *header = kernel_read("%s/events/header_page", mount_points[i]);

		if (header)
			return mount_points[i];
		errnum = errnum ?: errno;
	}
	errno = errnum;
	return NULL;
}

// Splits "system:name" in place and returns the name; NULL for any other form.
static char *split(char *text)
{
	char *name = text;

	strsep(&name, ":");
	return name && *text && *name && !strchr(name, ':') ? name : NULL;
}

// -1 if there is no such tracepoint.
static long long read_id(const char *tracefs, const char *system, const char *name)
{
	AUTO_FREE char *events = xasprintf("%s/events", tracefs);
	AUTO_FREE char *true_system = directory_find(events, system);

	if (!true_system)
		return -1;

	AUTO_FREE char *directory = xasprintf("%s/%s", events, true_system);
	AUTO_FREE char *true_name = directory_find(directory, name);
	return true_name ? kernel_read_integer(-1, "%s/%s/id", directory, true_name) : -1;
}

enum lookup tracepoint_encode(const char *name, struct encoding *out)
{
	AUTO_FREE char *system = xstrdup(name);
	const char *event = split(system), *tracefs = event ? find_tracefs() : NULL;
	long long id = tracefs ? read_id(tracefs, system, event) : -1;

	if (id < 0)
		return LOOKUP_UNKNOWN;
	out->attr.type = PERF_TYPE_TRACEPOINT;
	out->attr.config = id;
	return LOOKUP_FOUND;
}

enum lookup tracepoint_excuse(const char *name, struct encoding *out, struct error *err)
{
	AUTO_FREE char *system = xstrdup(name);

	if (!split(system) || find_tracefs())
		return LOOKUP_UNKNOWN;
	if (errno == EACCES || errno == EPERM)
		return encoding_refuse(out, REASON_DENIED, "tracepoints need leave to read %s",
				       mount_points[0]);
	fail_usage(err,
		   "'%s' is no event of this CPU, and tracepoints cannot be looked up: "
		   "tracefs is not mounted",
		   name);
	error_suggest(err, "as root, run: mount -t tracefs nodev %s", mount_points[0]);
	return LOOKUP_FAILED;
}

void tracepoint_offer(struct offers *out)
{
	const char *tracefs = find_tracefs();

	if (!tracefs) {
		offers_add(out, "SYSTEM:NAME", "Kernel tracepoints, such as sched:sched_switch",
			   "tracepoint",
			   errno == ENOENT ? "tracefs is not mounted" : "tracefs cannot be read");
		return;
	}

	AUTO_FREE char *list = kernel_read("%s/available_events", tracefs);
	for (char *rest = list; rest && *rest;)
		offers_add(out, strsep(&rest, "\n"), "Kernel tracepoint", "tracepoint", NULL);
}

void tracepoint_match(const char *pattern, struct offers *out)
{
	AUTO_OFFERS struct offers all = { 0 };

	if (strchr(pattern, ':') && strpbrk(pattern, "*?["))
		tracepoint_offer(&all);
	FOR_EACH (offer, &all)
		if (!offer->refusal && fnmatch(pattern, offer->name, FNM_CASEFOLD) == 0)
			offers_add(out, offer->name, "", "", NULL);
}
