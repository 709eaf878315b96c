// Tries each family of names in turn, the cheapest first.
#include "spelling.h"

#include "kernel/kernel.h"

#include "base/format.h"
#include "base/text.h"
#include <errno.h>

#include <ctype.h>

bool name_is_plain(const char *name)
{
	for (const char *c = name; *c; c++)
		if (!text_is_name_character(*c) && *c != '-' && (*c != '.' || c == name))
			return false;
	return *name;
}

char *directory_find(const char *directory, const char *name)
{
	char **entries = kernel_list("%s", directory), *found = NULL;

	for (char **entry = entries; entry && *entry && !found; entry++)
		if (strcasecmp(*entry, name) == 0)
			found = xstrdup(*entry);
	freeargv(entries);
	return found;
}

enum lookup encoding_refuse(struct encoding *out, enum reason reason, const char *format, ...)
{
	FORMAT_INTO(out->why, format);
	out->missing = reason;
	return LOOKUP_FOUND;
}

bool encode_generic(const struct machine *machine, unsigned kind, const char *name,
		    struct encoding *out)
{
	uint32_t type;
	uint64_t config;

	if (!generic_find(name, &type, &config))
		return false;
	out->attr = type == PERF_TYPE_SOFTWARE
			    ? (struct perf_event_attr){ .type = type, .config = config }
			    : machine_generic(machine, kind, type, config);
	return true;
}

static bool encode_raw(const struct core_pmu *pmu, const char *name, struct encoding *out)
{
	if (tolower((unsigned char)*name) != 'r')
		return false;

	const char *digits = name + (strncasecmp(name, "r0x", 3) == 0 ? 3 : 1);
	size_t length = strspn(digits, "0123456789abcdefABCDEF");
	if (length == 0 || digits[length] || length - strspn(digits, "0") > 16)
		return false;
	out->attr.type = pmu->type;
	out->attr.config = strtoull(digits, NULL, 16);
	return true;
}

// libpfm4 encodes for one PMU, which may be another kind of core's or none of the cores'.
static void place_vendor_event(const struct machine *machine, unsigned kind, struct encoding *out)
{
	uint32_t type = out->attr.type;
	bool known = type == PERF_TYPE_RAW || attr_is_software(&out->attr);

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE) {
		out->attr.config = machine_generic(machine, kind, type, out->attr.config).config;
		return;
	}
	for (unsigned other = 0; other < machine->kind_count; other++) {
		if (machine->kinds[other].type == type) {
			known = true;
			out->elsewhere = other != kind;
		}
	}
	if (!known)
		encoding_refuse(out, REASON_UNSUPPORTED,
				"it is counted outside the cores, so not for each task");
}

static enum lookup refuse_modifier(const char *name, struct error *err)
{
	AUTO_FREE char *head = xstrndup(name, strcspn(name, ":"));

	if (!is_generic(head))
		return LOOKUP_UNKNOWN;
	fail_usage(err, "unknown modifier in '%s'", name);
	error_suggest(err, "use :u for user mode, :k for kernel mode or :uk for both");
	return LOOKUP_FAILED;
}

static enum lookup encode_kernel_name(const struct machine *machine, unsigned kind,
				      const char *name, struct encoding *out, struct error *err)
{
	if (encode_generic(machine, kind, name, out) ||
	    encode_raw(&machine->kinds[kind], name, out))
		return LOOKUP_FOUND;
	return sysfs_encode(machine, kind, name, out, err) ?:
		       refuse_modifier(name, err)	   ?:
							     tracepoint_encode(name, out);
}

// A name from another CPU's manual is no slip, least of all where no name could be counted.
static enum lookup excuse_other_cpu(const struct machine *machine, const char *name,
				    struct encoding *out, struct error *err)
{
	if (!vendor_knows(name))
		return LOOKUP_UNKNOWN;
	if (machine->hardware_errno) {
		out->missing =
			probe_explain(machine, &out->attr, machine->hardware_errno, out->why);
		return LOOKUP_FOUND;
	}
	fail_usage(err, "the event '%s' is known for other CPUs, but not for this one", name);
	err->errnum = ENOENT;
	return LOOKUP_FAILED;
}

bool event_encode(const struct machine *machine, unsigned kind, const struct spelling *spelling,
		  struct encoding *out, struct error *err)
{
	const char *name = spelling->name;

	*out = (struct encoding){ .scale = 1 };
	enum lookup result = encode_kernel_name(machine, kind, name, out, err);
	attr_set_level(&out->attr, spelling->level);
	if (!result && (result = vendor_encode(name, spelling->level, out, err)) == LOOKUP_FOUND)
		place_vendor_event(machine, kind, out);
	if (!result)
		result = excuse_other_cpu(machine, name, out, err)
				 ?: tracepoint_excuse(name, out, err);
	if (!result) {
		fail_usage(err, "unknown event '%s'", name);
		err->errnum = ENOENT;
	}
	out->attr.exclude_guest = spelling->host_only && !spelling->guest_only;
	out->attr.exclude_host = spelling->guest_only && !spelling->host_only;
	return result == LOOKUP_FOUND;
}
