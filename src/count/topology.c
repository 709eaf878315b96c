#include "count/topology.h"

#include "base/ranges.h"
#include "base/text.h"
#include "kernel/kernel.h"
#include "kernel/values.h"

#include <errno.h>
#include <limits.h>

#define SYSTEM "/sys/devices/system"

// The kernel's core_id repeats across sockets, dies and clusters, so cores are told by siblings.
static int find_core(struct topology *topology, int cpu)
{
	struct ranges siblings =
		kernel_read_ranges(SYSTEM "/cpu/cpu%d/topology/thread_siblings_list", cpu);
	int core = -1;

	FOR_EACH (place, &topology->places)
		if (ranges_contain(&siblings, place->cpu))
			core = place->core;
	ranges_clear(&siblings);
	return core >= 0 ? core : topology->core_count++;
}

static int find_socket(int cpu)
{
	long long socket =
		kernel_read_integer(0, SYSTEM "/cpu/cpu%d/topology/physical_package_id", cpu);

	return (int)MAX(socket, 0);
}

static void find_nodes(struct topology *topology)
{
	char **names = kernel_list(SYSTEM "/node");
	long long node;

	for (char **name = names; name && *name; name++) {
		if (strncmp(*name, "node", 4) != 0 ||
		    !text_to_integer(*name + 4, 0, INT_MAX, &node))
			continue;
		struct ranges cpus = kernel_read_ranges(SYSTEM "/node/%s/cpulist", *name);
		FOR_EACH (place, &topology->places)
			if (ranges_contain(&cpus, place->cpu))
				place->node = (int)node;
		ranges_clear(&cpus);
	}
	freeargv(names);
}

static void mark_online(struct topology *topology, int cpu)
{
	FOR_EACH (place, &topology->places) {
		if (place->cpu == cpu) {
			place->online = true;
			return;
		}
	}
	struct cpu_place place = { cpu, find_core(topology, cpu), find_socket(cpu), 0, true };
	*ARRAY_ADD(&topology->places) = place;
}

bool topology_update(struct topology *topology, struct error *err)
{
	char *text = kernel_read_online_cpus();
	size_t known = topology->places.count;

	if (!text)
		return topology->online || fail(err, errno, "cannot read " SYSTEM "/cpu/online");
	bool same = topology->online && strcmp(text, topology->online) == 0;
	free(topology->online);
	topology->online = text;
	if (same)
		return true;

	struct ranges online = { 0 };
	struct error ignored;

	if (!ranges_parse(&online, text, &ignored))
		ranges_clear(&online);
	FOR_EACH (place, &topology->places)
		place->online = false;
	FOR_EACH (range, &online)
		for (int cpu = range->first; cpu <= range->last; cpu++)
			mark_online(topology, cpu);
	ranges_clear(&online);
	if (topology->places.count > known)
		find_nodes(topology);
	return true;
}

void topology_clear(struct topology *topology)
{
	free(topology->places.items);
	free(topology->online);
	*topology = (struct topology){ 0 };
}
