// What this machine is, from sysfs and /proc/cpuinfo, and what it says when events are opened.
#pragma once

#include "base/ranges.h"
#include "model/schema.h"

#include <linux/perf_event.h>

#define PMU_DIRECTORY "/sys/bus/event_source/devices"

enum { WHY_SIZE = 256, MAX_GROUP_EVENTS = 24 };

// The PMU of one kind of core.
struct core_pmu {
	char *name; // "cpu", "cpu_atom"; "" if the machine has none
	uint32_t type;
	struct ranges cpus; // empty where all cores are alike
	unsigned counters;  // general ones; 0 if unknown
};

struct machine {
	char *model; // "AMD EPYC 9654"; NULL if the kernel gives no name
	char *id;    // what CPU files match: "GenuineIntel-6-8F-8", "Arm-41-D49-r0p3"
	bool smt;
	unsigned kind_count; // at least 1
	struct core_pmu kinds[MAX_CORE_KINDS];
	int hardware_errno, software_errno, kernel_errno; // as in struct plan
};

// Reads the identity and the PMUs; opens nothing.
void machine_identify(struct machine *machine);
void machine_clear(struct machine *machine);
// "P-core"; "" where all cores are alike.
const char *machine_kind_title(const struct machine *machine, unsigned kind);
// False if there is no PMU of that name.
bool machine_pmu_type(const char *pmu, uint32_t *type);

// One of the kernel's generic hardware or cache events, aimed at a kind of core.
struct perf_event_attr machine_generic(const struct machine *machine, unsigned kind, uint32_t type,
				       uint64_t config);
void attr_set_level(struct perf_event_attr *attr, enum level level);

// Fills in the errnos and the numbers of counters.
void probe_machine(struct machine *machine);
// Opens the events as one group on ourselves and closes them. Returns 0 or the kernel's errno.
int probe_group(const struct perf_event_attr *attrs, size_t count);
// True if the event opens and runs, yet stays at 0 over code that loads, stores and branches.
bool probe_is_silent(const struct perf_event_attr *attr);
// Puts into words why the kernel refused an event with `errnum`.
enum reason probe_explain(const struct machine *machine, const struct perf_event_attr *attr,
			  int errnum, char why[WHY_SIZE]);

static inline bool attr_is_software(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT;
}
