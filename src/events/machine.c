#include "machine.h"

#include "kernel/kernel.h"
#include "kernel/values.h"

// The value of the first line "KEY : value", to be freed; NULL if there is none.
static char *cpuinfo_field(const char *cpuinfo, const char *key)
{
	size_t length = strlen(key);

	for (const char *line = cpuinfo; *line && *line != '\n';) {
		const char *end = strchrnul(line, '\n');

		if (strncmp(line, key, length) == 0) {
			const char *colon = line + length + strspn(line + length, " \t");

			if (*colon == ':') {
				colon += 1 + strspn(colon + 1, " \t");
				return xstrndup(colon, end - colon);
			}
		}
		line = end + (*end != '\0');
	}
	return NULL;
}

static unsigned long cpuinfo_number(const char *cpuinfo, const char *key)
{
	AUTO_FREE char *text = cpuinfo_field(cpuinfo, key);

	return text ? strtoul(text, NULL, 0) : 0;
}

static char *cpu_id(const char *cpuinfo)
{
	AUTO_FREE char *vendor = cpuinfo_field(cpuinfo, "vendor_id");
	unsigned long implementer = cpuinfo_number(cpuinfo, "CPU implementer");

	if (vendor)
		return xasprintf("%s-%lu-%02lX-%lu", vendor, cpuinfo_number(cpuinfo, "cpu family"),
				 cpuinfo_number(cpuinfo, "model"),
				 cpuinfo_number(cpuinfo, "stepping"));
	if (implementer)
		return xasprintf("Arm-%02lX-%03lX-r%lup%lu", implementer,
				 cpuinfo_number(cpuinfo, "CPU part"),
				 cpuinfo_number(cpuinfo, "CPU variant"),
				 cpuinfo_number(cpuinfo, "CPU revision"));
	return xstrdup("unknown");
}

bool machine_pmu_type(const char *pmu, uint32_t *type)
{
	long long number = kernel_read_integer(-1, PMU_DIRECTORY "/%s/type", pmu);

	if (number < 0 || number > UINT32_MAX)
		return false;
	*type = number;
	return true;
}

// A core PMU is named "cpu" or lists its `cpus`; the others have a `cpumask` or nothing.
static void add_if_core_pmu(struct machine *machine, const char *name)
{
	AUTO_FREE char *cpus = kernel_read(PMU_DIRECTORY "/%s/cpus", name);
	struct core_pmu pmu = { 0 };
	struct error ignored;

	if ((cpus ? !*cpus : strcmp(name, "cpu") != 0) || !machine_pmu_type(name, &pmu.type))
		return;
	if (cpus && !ranges_parse(&pmu.cpus, cpus, &ignored))
		ranges_clear(&pmu.cpus);
	pmu.name = xstrdup(name);
	machine->kinds[machine->kind_count++] = pmu;
}

static int first_cpu(const struct core_pmu *pmu)
{
	return pmu->cpus.count ? pmu->cpus.items[0].first : 0;
}

static int by_first_cpu(const void *a, const void *b)
{
	return first_cpu(a) - first_cpu(b);
}

static void find_core_pmus(struct machine *machine)
{
	char **names = kernel_list(PMU_DIRECTORY);

	for (char **name = names; name && *name && machine->kind_count < MAX_CORE_KINDS; name++)
		if (strncmp(*name, "uncore_", 7) != 0)
			add_if_core_pmu(machine, *name);
	freeargv(names);
	if (machine->kind_count == 0)
		machine->kinds[machine->kind_count++] =
			(struct core_pmu){ .name = xstrdup(""), .type = PERF_TYPE_RAW };
	qsort(machine->kinds, machine->kind_count, sizeof *machine->kinds, by_first_cpu);
	if (machine->kind_count == 1)
		ranges_clear(&machine->kinds[0].cpus);
}

void machine_identify(struct machine *machine)
{
	AUTO_FREE char *cpuinfo = kernel_read_start("/proc/cpuinfo");
	bool smt = kernel_read_integer(0, "/sys/devices/system/cpu/smt/active") == 1;

	*machine = (struct machine){ .model = cpuinfo_field(cpuinfo ?: "", "model name"),
				     .id = cpu_id(cpuinfo ?: ""),
				     .smt = smt };
	find_core_pmus(machine);
}

void machine_clear(struct machine *machine)
{
	for (unsigned kind = 0; kind < machine->kind_count; kind++) {
		free(machine->kinds[kind].name);
		ranges_clear(&machine->kinds[kind].cpus);
	}
	free(machine->model);
	free(machine->id);
}

const char *machine_kind_title(const struct machine *machine, unsigned kind)
{
	static const char *const titles[][2] = { { "cpu_core", "P-core" },
						 { "cpu_atom", "E-core" },
						 { "cpu_lowpower", "LP-core" } };
	const char *name = machine->kinds[kind].name;

	if (machine->kind_count == 1)
		return "";
	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (strcmp(name, titles[i][0]) == 0)
			return titles[i][1];
	return name;
}

struct perf_event_attr machine_generic(const struct machine *machine, unsigned kind, uint32_t type,
				       uint64_t config)
{
	uint64_t pmu = machine->kind_count > 1 ? machine->kinds[kind].type : 0;

	return (struct perf_event_attr){ .type = type, .config = config | pmu << 32 };
}

void attr_set_level(struct perf_event_attr *attr, enum level level)
{
	attr->size = sizeof *attr;
	attr->exclude_user = level == LEVEL_KERNEL;
	attr->exclude_kernel = level == LEVEL_USER;
	attr->exclude_hv = level != LEVEL_ALL;
}
