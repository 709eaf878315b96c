// Vendors' event names and unit masks, through libpfm4, which is started on first use.
#include "spelling.h"

#include <fnmatch.h>
#include <perfmon/pfmlib.h>

// pfm_perf_encode_arg_t, whose own header brings a second, clashing copy of perf_event.h.
struct encode_request {
	struct perf_event_attr *attr;
	char **full_name;
	size_t size;
	int index, cpu, flags, padding;
};

// libpfm4 4.13 drops the event number from these, so that they would count something else.
static const struct correction {
	const char *unit_mask;
	uint64_t wrong, right;
} corrections[] = {
	{ "::TOPDOWN:BACKEND_BOUND_SLOTS", 0x0200, 0x02a4 },
	{ "::TOPDOWN:BAD_SPEC_SLOTS", 0x0400, 0x04a4 },
	{ "::TOPDOWN:BR_MISPREDICT_SLOTS", 0x0800, 0x08a4 },
	{ "::TOPDOWN:MEMORY_BOUND_SLOTS", 0x1000, 0x10a4 },
};

static uint64_t corrected(const char *full_name, uint64_t config)
{
	for (size_t i = 0; i < COUNT_OF(corrections); i++)
		if (strstr(full_name, corrections[i].unit_mask) &&
		    (config & 0xffff) == corrections[i].wrong)
			return config | corrections[i].right;
	return config;
}

static enum lookup refuse(const char *name, int code, struct error *err)
{
	if (code == PFM_ERR_NOTFOUND || code == PFM_ERR_INVAL || code == PFM_ERR_NOTSUPP)
		return LOOKUP_UNKNOWN;
	fail_usage(err, "cannot encode '%s': %s", name, pfm_strerror(code));
	error_suggest(err, "see --list-events=%.*s", (int)strcspn(name, ":."), name);
	return LOOKUP_FAILED;
}

enum lookup vendor_encode(const char *name, enum level level, struct encoding *out,
			  struct error *err)
{
	static const int masks[LEVEL_COUNT] = { [LEVEL_ALL] = PFM_PLM0 | PFM_PLM3,
						[LEVEL_USER] = PFM_PLM3,
						[LEVEL_KERNEL] = PFM_PLM0 };
	struct perf_event_attr attr = { 0 };
	AUTO_FREE char *full_name = NULL;
	struct encode_request request = { &attr, &full_name, sizeof request };

	if (pfm_initialize() != PFM_SUCCESS)
		return LOOKUP_UNKNOWN;

	int code = pfm_get_os_event_encoding(name, masks[level], PFM_OS_PERF_EVENT, &request);
	if (code != PFM_SUCCESS)
		return refuse(name, code, err);
	if (attr.exclude_user && attr.exclude_kernel)
		return refuse(name, PFM_ERR_ATTR_VAL, err);
	out->attr = (struct perf_event_attr){ .type = attr.type,
					      .config = corrected(full_name, attr.config),
					      .config1 = attr.config1,
					      .config2 = attr.config2 };
	attr_set_level(&out->attr, attr.exclude_kernel ? LEVEL_USER
				   : attr.exclude_user ? LEVEL_KERNEL
						       : LEVEL_ALL);
	return LOOKUP_FOUND;
}

static bool pmu_has_event(const pfm_pmu_info_t *pmu, const char *name)
{
	for (int index = pmu->first_event; index != -1; index = pfm_get_event_next(index)) {
		pfm_event_info_t event = { .size = sizeof event };

		if (pfm_get_event_info(index, PFM_OS_NONE, &event) == PFM_SUCCESS &&
		    strcasecmp(event.name, name) == 0)
			return true;
	}
	return false;
}

bool vendor_knows(const char *name)
{
	const char *prefix_end = strstr(name, "::"), *start = prefix_end ? prefix_end + 2 : name;
	AUTO_FREE char *event = xstrndup(start, strcspn(start, ":."));

	if (strcasecmp(event, "slots") == 0 || fnmatch("topdown-*", event, FNM_CASEFOLD) == 0)
		return true;
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof pmu };

		if (pfm_get_pmu_info(id, &pmu) == PFM_SUCCESS && pmu.type == PFM_PMU_TYPE_CORE &&
		    pmu_has_event(&pmu, event))
			return true;
	}
	return false;
}

// An event is offered with each of its unit masks, or alone if it has none.
static void offer_event(const pfm_pmu_info_t *pmu, int index, struct offers *out)
{
	pfm_event_info_t event = { .size = sizeof event };
	size_t before = out->count;

	if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
		return;
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof mask };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) != PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;

		AUTO_FREE char *name = xasprintf("%s:%s", event.name, mask.name);
		AUTO_FREE char *description = xasprintf("%s: %s", event.desc, mask.desc);
		offers_add(out, name, description, pmu->name, NULL);
	}
	if (out->count == before)
		offers_add(out, event.name, event.desc, pmu->name, NULL);
}

void vendor_offer(struct offers *out)
{
	if (pfm_initialize() != PFM_SUCCESS)
		return;
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof pmu };

		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
			offer_event(&pmu, index, out);
	}
}
