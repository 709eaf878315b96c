#include "census.h"

#include "ration.h"

// A listing also finds what took its pid out of turn, as a restored checkpoint does.
enum { UPDATES_PER_LISTING = 16, LEAST_PROBES = 256 };
// The most that is spent at the start on processes that may well be idle.
enum { THREADS_AT_START = 512, READING_AT_START_NS = 10000000 };
enum { LIFELINE_PARTS = 16, MOST_LIFELINE_CLOCKS = 256 };

struct watched_process *census_find(const struct census *census, int pid)
{
	return map_find(census->processes, &(uint64_t){ pid });
}

static struct watched_process *admit(struct census *census, int pid)
{
	struct watched_process *process = census_find(census, pid);

	if (!process) {
		process = NEW(struct watched_process);
		process->pid = pid;
		map_add(census->processes, process);
	}
	return process;
}

static void admit_listed(struct census *census)
{
	struct pids pids = { 0 };

	proc_list(0, &pids);
	FOR_EACH (pid, &pids)
		admit(census, *pid);
	free(pids.items);
}

// The last field of loadavg; 0 if unknown.
static int read_newest_pid(void)
{
	char text[128];
	const char *field = proc_read(text, sizeof text, "loadavg") ? strrchr(text, ' ') : NULL;

	return field ? (int)strtol(field, NULL, 10) : 0;
}

// Pids are given out in turn, and asking for a clock tells a process from a thread or from nothing.
// Each pid is tried at two updates, since it is given out a little before its process appears.
static void admit_new(struct census *census)
{
	int newest = read_newest_pid(), first = MIN(census->probed_pid, census->newest_pid);
	bool in_turn = first > 0 && newest >= census->newest_pid &&
		       (size_t)(newest - first) < 2 * map_count(census->processes) + LEAST_PROBES;
	uint64_t cpu_ns;

	if (!in_turn || ++census->updates % UPDATES_PER_LISTING == 0)
		admit_listed(census);
	for (int pid = first; in_turn && pid <= newest; pid++)
		if (!census_find(census, pid) && proc_cpu_time(pid, &cpu_ns))
			admit(census, pid);
	census->probed_pid = census->newest_pid;
	census->newest_pid = newest;
}

static bool is_closed(const struct engine_setup *setup)
{
	return setup->selection->pids.count && !setup->selection->children && !setup->command_pid;
}

struct lineup {
	struct watched_process **items;
	size_t count, capacity;
};

static bool line_up(void *item, void *lineup)
{
	struct watched_process *process = item;

	if (process->followed)
		return true;
	process->timed = proc_cpu_time((int)process->pid, &process->clock_ns);
	*ARRAY_ADD((struct lineup *)lineup) = process;
	return true;
}

static int compare_clocks(const void *a, const void *b)
{
	uint64_t first = (*(struct watched_process *const *)a)->clock_ns;
	uint64_t second = (*(struct watched_process *const *)b)->clock_ns;

	return (first < second) - (first > second);
}

// Those that have used the most are the likeliest to run. While they are read, the clocks of the
// others that are running move on.
static void follow_likely(struct census *census, const struct round *round)
{
	struct lineup lineup = { 0 };
	size_t room = THREADS_AT_START;
	uint64_t clock_ns;

	map_retain(census->processes, line_up, &lineup);
	if (lineup.count)
		qsort(lineup.items, lineup.count, sizeof *lineup.items, compare_clocks);

	uint64_t limit_ns = proc_own_cpu_ns() + READING_AT_START_NS;

	FOR_EACH (process, &lineup)
		if (room && proc_own_cpu_ns() < limit_ns)
			room -= watched_follow(*process, round, room, false);
	FOR_EACH (process, &lineup)
		if (!(*process)->followed && proc_cpu_time((int)(*process)->pid, &clock_ns) &&
		    clock_ns != (*process)->clock_ns)
			watched_follow(*process, round, SIZE_MAX, true);
	free(lineup.items);
}

// Their events matter more, so lifelines get only a small part of the descriptors.
static void follow_named(struct census *census, const struct round *round)
{
	const struct engine_setup *setup = round->setup;
	bool wanted = setup->named.count && !round->metering->cpus.count;
	size_t room = wanted ? MIN(ration_descriptors() / LIFELINE_PARTS, MOST_LIFELINE_CLOCKS) : 0;

	FOR_EACH (pid, &setup->named) {
		struct watched_process *process = admit(census, *pid);

		watched_follow(process, round, SIZE_MAX, false);
		if (process->threads.count > room)
			continue;
		room -= process->threads.count;
		FOR_EACH (thread, &process->threads)
			lifeline_add(&process->lifeline, thread->tid);
	}
}

void census_start(struct census *census, const struct round *round)
{
	const struct engine_setup *setup = round->setup;

	census->processes = map_create(MAP_WORD, watched_free);
	census->children = children_create();
	census->probed_pid = census->newest_pid = read_newest_pid();
	if (setup->command_pid) {
		watched_follow(admit(census, setup->command_pid), round, SIZE_MAX, false);
		return;
	}
	follow_named(census, round);
	if (is_closed(setup))
		return;
	admit_listed(census);
	follow_likely(census, round);
}

struct refresh {
	struct children *children;
	const struct round *round;
};

static bool refresh_process(void *process, void *context)
{
	const struct refresh *refresh = context;

	return children_watch(refresh->children, process, refresh->round);
}

void census_refresh(struct census *census, const struct round *round)
{
	if (!is_closed(round->setup))
		admit_new(census);
	children_begin_round(census->children);
	map_retain(census->processes, refresh_process,
		   &(struct refresh){ census->children, round });
}

struct visit {
	void (*visit)(struct watched_process *process, void *context);
	void *context;
};

static bool visit_followed(void *item, void *context)
{
	struct watched_process *process = item;
	const struct visit *visit = context;

	if (process->followed)
		visit->visit(process, visit->context);
	return true;
}

void census_visit(const struct census *census,
		  void (*visit)(struct watched_process *process, void *context), void *context)
{
	map_retain(census->processes, visit_followed, &(struct visit){ visit, context });
}
