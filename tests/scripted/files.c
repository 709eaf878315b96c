// The scripted machine's /proc and /sys.
#include "state.h"

#include "base/format.h"
#include "base/ranges.h"
#include "kernel/kernel.h"

#include <errno.h>

#define DEVICES "/sys/bus/event_source/devices"
#define CPUS "/sys/devices/system/cpu"

struct file {
	char *path, *text;
};

static ARRAY(struct file) files;

static struct file *find_file(const char *path)
{
	FOR_EACH (file, &files)
		if (strcmp(file->path, path) == 0)
			return file;
	return NULL;
}

void scripted_file(const char *text, const char *path_format, ...)
{
	AUTO_FREE char *path = FORMAT_NEW(path_format);
	struct file *file = find_file(path);

	if (!file)
		(file = ARRAY_ADD(&files))->path = TAKE(path);
	string_set(&file->text, text);
}

char *kernel_read(const char *path_format, ...)
{
	AUTO_FREE char *path = FORMAT_NEW(path_format);
	const struct file *file = find_file(path);

	errno = ENOENT;
	return file && file->text ? xstrdup(file->text) : NULL;
}

char *kernel_read_start(const char *path)
{
	return kernel_read("%s", path);
}

char *kernel_read_online_cpus(void)
{
	return kernel_read("/sys/devices/system/cpu/online");
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

char **kernel_list(const char *path_format, ...)
{
	AUTO_FREE char *path = FORMAT_NEW(path_format);
	AUTO_FREE char **names = xcalloc(files.count + 1, sizeof *names);
	size_t length = strlen(path), count = 0;

	FOR_EACH (file, &files) {
		if (!file->text || strncmp(file->path, path, length) != 0 ||
		    file->path[length] != '/')
			continue;

		const char *start = file->path + length + 1;
		AUTO_FREE char *name = xstrndup(start, strcspn(start, "/"));
		if (!bsearch(&name, names, count, sizeof *names, by_name)) {
			names[count++] = TAKE(name);
			qsort(names, count, sizeof *names, by_name);
		}
	}
	errno = ENOENT;
	return count ? TAKE(names) : NULL;
}

bool scripted_lists(const char *cpus, int cpu)
{
	struct ranges ranges = { 0 };
	struct error err;
	bool listed = ranges_parse(&ranges, cpus, &err) && ranges_contain(&ranges, cpu);

	ranges_clear(&ranges);
	return listed;
}

bool scripted_is_online(int cpu)
{
	return scripted_lists(find_file(CPUS "/online")->text, cpu);
}

void scripted_set_online(const char *cpus)
{
	scripted_file(cpus, CPUS "/online");
	scripted_freeze_offline();
}

uint32_t scripted_type(const struct scripted_kind *kind)
{
	bool main = strcmp(kind->pmu, "cpu") == 0 || strcmp(kind->pmu, "cpu_core") == 0;

	return main ? PERF_TYPE_RAW : SCRIPTED_OTHER_TYPE;
}

static void describe_pmu(const struct scripted_machine *machine, const struct scripted_kind *kind)
{
	static const char *const topdown[][2] = { { "slots", "event=0x00,umask=0x4" },
						  { "topdown-retiring", "event=0x00,umask=0x80" },
						  { "topdown-bad-spec", "event=0x00,umask=0x81" },
						  { "topdown-fe-bound", "event=0x00,umask=0x82" },
						  { "topdown-be-bound", "event=0x00,umask=0x83" } };
	bool arm = strcmp(machine->vendor, "Arm") == 0;
	bool amd = strcmp(machine->vendor, "AuthenticAMD") == 0;
	AUTO_FREE char *type = xasprintf("%u", scripted_type(kind));

	scripted_file(type, DEVICES "/%s/type", kind->pmu);
	scripted_file(kind->cpus ?: arm ? "0-255" : NULL, DEVICES "/%s/cpus", kind->pmu);
	scripted_file(arm   ? "config:0-15"
		      : amd ? "config:0-7,32-35"
			    : "config:0-7",
		      DEVICES "/%s/format/event", kind->pmu);
	if (!arm) {
		scripted_file("config:8-15", DEVICES "/%s/format/umask", kind->pmu);
		scripted_file("config:23", DEVICES "/%s/format/inv", kind->pmu);
		scripted_file("config:24-31", DEVICES "/%s/format/cmask", kind->pmu);
	}
	for (size_t i = 0; kind->slots && i < COUNT_OF(topdown); i++)
		scripted_file(topdown[i][1], DEVICES "/%s/events/%s", kind->pmu, topdown[i][0]);
}

static void describe_cpu(const struct scripted_machine *machine)
{
	AUTO_FREE char *text =
		strcmp(machine->vendor, "Arm") == 0
			? xasprintf("processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x0\n"
				    "CPU part\t: %#x\nCPU revision\t: %u\n",
				    machine->model, machine->stepping)
			: xasprintf(
				  "processor\t: 0\nvendor_id\t: %s\ncpu family\t: %u\nmodel\t\t: %u\n"
				  "model name\t: Scripted CPU\nstepping\t: %u\n",
				  machine->vendor, machine->family, machine->model,
				  machine->stepping);

	scripted_file(text, "/proc/cpuinfo");
	scripted_file(machine->smt ? "1" : "0", CPUS "/smt/active");
	scripted_file(machine->online, CPUS "/online");
	scripted_file(machine->online, CPUS "/present");
}

void scripted_start(const struct scripted_machine *given)
{
	struct scripted_machine machine = *given;

	machine.vendor = machine.vendor ?: "Unknown";
	machine.online = machine.online ?: "0";
	FOR_EACH (file, &files) {
		free(file->path);
		free(file->text);
	}
	files.count = 0;
	setenv("XDG_CONFIG_HOME", "/nonexistent", 1);
	describe_cpu(&machine);
	scripted_file("1", DEVICES "/software/type");
	for (int kind = 0; kind < SCRIPTED_KINDS && machine.kinds[kind].pmu; kind++)
		describe_pmu(&machine, &machine.kinds[kind]);
	scripted_reset_pmu(&machine);
}
