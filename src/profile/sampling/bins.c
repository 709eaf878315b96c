#include "bins.h"

#include "base/map.h"

enum { MAX_BINS_BYTES = 32 << 20, ANY_CPU = -1 };

struct entry {
	int32_t pid, tid;
	int32_t cpu, event;
	uint64_t stack_hash; // the key ends here
	uint64_t count, weight;
	uint16_t depth;
	bool cut, in_command;
	struct frame frames[];
};

struct bins {
	struct map *entries;
	size_t bytes;
};

static void free_entry(void *item)
{
	struct entry *entry = item;

	stack_release(entry->frames, entry->depth);
	free(entry);
}

struct bins *bins_create(void)
{
	struct bins *bins = NEW(struct bins);

	bins->entries = map_create(MAP_TRIPLE, free_entry);
	return bins;
}

void bins_destroy(struct bins *bins)
{
	if (bins)
		map_destroy(bins->entries);
	free(bins);
}

void bins_clear(struct bins *bins)
{
	map_clear(bins->entries);
	bins->bytes = 0;
}

// Most samples have no callers, and need no general hash.
static uint64_t hash_stack(const struct stack *stack)
{
	const struct frame *first = stack->frames;

	if (stack->depth == 1 && !stack->cut)
		return (uintptr_t)first->module * 0x9e3779b97f4a7c15ULL + first->offset;
	return hash_bytes(first, stack->depth * sizeof *first, stack->cut);
}

bool bins_add(struct bins *bins, const struct ring_record *sample, unsigned event,
	      const struct stack *stack, bool in_command)
{
	size_t frame_bytes = stack->depth * sizeof *stack->frames;
	struct entry key = {
		sample->pid,	   sample->tid,
		sample->cpu,	   (int32_t)event,
		hash_stack(stack), .depth = stack->depth,
		.cut = stack->cut, .in_command = in_command,
	};
	struct entry *entry = map_find(bins->entries, &key);

	if (entry || bins->bytes > MAX_BINS_BYTES) {
		stack_release(stack->frames, stack->depth);
		if (!entry)
			return false;
	} else {
		entry = xmemdup(&key, sizeof key, sizeof key + frame_bytes);
		memcpy(entry->frames, stack->frames, frame_bytes);
		map_add(bins->entries, entry);
		bins->bytes += sizeof key + frame_bytes;
	}
	entry->count++;
	entry->weight += sample->sample.period;
	return true;
}

// A way to a record. A stand-in has its kind, negated, as the pid; a tid of 0 is any thread.
struct route {
	int32_t pid, tid;
	int64_t cpu; // the key ends here
	uint32_t record;
};

struct filing {
	struct snapshot *snapshot;
	struct map *routes;
	int command_pid;
	bool everything;
};

static void add_routes(struct filing *filing, int pid, int tid, uint32_t index, bool replace)
{
	int cpus[] = { ANY_CPU, filing->snapshot->records.items[index].cpu };

	for (int i = 0; i <= filing->snapshot->per_cpu; i++) {
		struct route route = { pid, tid, cpus[i], index };

		if (replace || !map_find(filing->routes, &route))
			map_add(filing->routes, xmemdup(&route, sizeof route, sizeof route));
	}
}

static void index_records(struct filing *filing)
{
	for (uint32_t i = 0; i < filing->snapshot->records.count; i++) {
		const struct record *record = &filing->snapshot->records.items[i];
		const struct process *process = record->process;

		if (process_is_standin(process)) {
			add_routes(filing, -(int)process->kind, 0, i, false);
			continue;
		}
		if (record->tid)
			add_routes(filing, process->pid, record->tid, i, !record->exited);
		add_routes(filing, process->pid, 0, i, !record->tid);
	}
}

static const struct route *find_route(const struct filing *filing, int pid, int tid, int cpu)
{
	const struct route *route = NULL;

	if (filing->snapshot->per_cpu)
		route = map_find(filing->routes, &(struct route){ pid, tid, cpu });
	return route ? route : map_find(filing->routes, &(struct route){ pid, tid, ANY_CPU });
}

// The idle task and tasks outside our pid namespace both have pid 0. Only the clock can be told
// to skip the first, so for other events kernel mode is taken to be idle time.
static const struct route *route_to_standin(const struct filing *filing, const struct entry *entry)
{
	const char *event = filing->snapshot->sampling.events[entry->event].name;
	const struct route *route = NULL;

	if (entry->pid == 0) {
		if (entry->frames[entry->depth - 1].module->kernel && !strstr(event, "-clock"))
			return find_route(filing, -PROCESS_IDLE, 0, entry->cpu);
		route = find_route(filing, -PROCESS_OUTSIDE, 0, entry->cpu);
	}
	route = route ? route : find_route(filing, -PROCESS_UNACCOUNTED, 0, entry->cpu);
	return route ? route : find_route(filing, -PROCESS_OVERFLOW, 0, entry->cpu);
}

static const struct route *route_entry(const struct filing *filing, const struct entry *entry)
{
	const struct route *route = NULL;

	if (entry->pid > 0) {
		route = find_route(filing, entry->pid, entry->tid, entry->cpu);
		route = route ? route : find_route(filing, entry->pid, 0, entry->cpu);
	}
	// The task engine lists a descendant's threads under the command's process.
	if (!route && entry->in_command)
		route = find_route(filing, filing->command_pid, entry->tid, entry->cpu);
	if (!route && entry->in_command)
		route = find_route(filing, filing->command_pid, 0, entry->cpu);
	return !route && filing->everything ? route_to_standin(filing, entry) : route;
}

static bool file_entry(void *item, void *context)
{
	const struct filing *filing = context;
	const struct entry *entry = item;
	const struct route *route = route_entry(filing, entry);

	if (route)
		snapshot_add_sample(filing->snapshot,
				    &(struct sample){ route->record, entry->cpu, entry->event,
						      entry->cut, entry->depth, entry->count,
						      entry->weight, entry->frames });
	return true;
}

void bins_file(struct bins *bins, struct snapshot *snapshot, int command_pid, bool everything)
{
	if (map_count(bins->entries) == 0)
		return;

	AUTO(map) struct map *routes = map_create(MAP_PAIR, free);
	struct filing filing = { snapshot, routes, command_pid, everything };

	index_records(&filing);
	map_retain(bins->entries, file_entry, &filing);
	bins_clear(bins);
}
