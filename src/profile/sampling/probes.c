#include "probes.h"

#include "base/map.h"
#include "kernel/kernel.h"
#include "site.h"

#include <errno.h>
#include <sys/resource.h>

enum { MAX_DESCRIPTORS = 1 << 15, MANY_CPUS = 32 };
enum {
	RING_BYTES = 512 << 10,
	MAX_RING_BYTES = 4 << 20,
	SAMPLE_BYTES = 48,
	STACK_SAMPLE_BYTES = 384
};

static void free_watch(void *item)
{
	struct watch *watch = item;

	FOR_EACH (fd, &watch->fds)
		kernel_event_close(*fd);
	free(watch->fds.items);
	free(watch);
}

static bool is_of_other_watch(void *item, void *watch)
{
	return ((struct member *)item)->watch != watch;
}

// What was refused is the task, so that says nothing about the events.
static bool abandon(struct probes *probes, struct watch *watch)
{
	int errnum = errno;

	probes->last_source = NULL;
	if (watch->fds.count > 0)
		map_retain(probes->sources, is_of_other_watch, watch);
	free_watch(watch);
	for (unsigned i = 0; i < probes->setup.event_count; i++)
		probes->setup.events[i].refusal.errnum = 0;
	errno = errnum;
	return false;
}

bool probes_watch(struct probes *probes, int tid, bool from_exec)
{
	struct watch *watch = NEW(struct watch);

	*watch = (struct watch){ .id = ++probes->last_watch_id, .tid = tid };
	FOR_EACH (ring, &probes->rings.all)
		if (!site_open(probes, watch, ring, from_exec))
			return abandon(probes, watch);
	map_add(probes->watches, watch);
	watch_add_member(probes->followed, tid, watch, 0);
	probes->descriptors += watch->fds.count;
	return true;
}

// The counting engine draws on the same limit, and matters more.
static size_t descriptor_budget(void)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	return MIN(limit.rlim_cur / 4, MAX_DESCRIPTORS);
}

// Room for half a second of samples, and for the records of a fork storm.
static size_t ring_size(const struct probe_setup *setup)
{
	size_t sample_bytes = setup->call_graph ? STACK_SAMPLE_BYTES : SAMPLE_BYTES;
	size_t wanted = sample_bytes * setup->frequency * setup->event_count / 2;
	size_t size = sysconf(_SC_NPROCESSORS_ONLN) > MANY_CPUS ? RING_BYTES / 4 : RING_BYTES;

	while (size < MIN(wanted, MAX_RING_BYTES))
		size *= 2;
	return size;
}

bool probes_open(struct probes *probes, const struct probe_setup *setup, int epoll_fd,
		 struct error *err)
{
	size_t size = ring_size(setup);

	*probes = (struct probes){ .setup = *setup, .descriptor_budget = descriptor_budget() };
	probes->per_cpu = rings_open(&probes->rings, -1, size, epoll_fd, err);
	// The usual size would take all of a user's locked memory, and leave none for other tools.
	if (!probes->per_cpu &&
	    !rings_open(&probes->rings, 0, size == RING_BYTES ? size / 2 : size, epoll_fd, err))
		return false;

	probes->watches = map_create(MAP_WORD, free_watch);
	probes->sources = map_create(MAP_WORD, free);
	probes->followed = map_create(MAP_WORD, free);
	for (unsigned i = 0; i < setup->event_count; i++)
		for (unsigned kind = 0; kind < setup->events[i].event.attr_count; kind++)
			site_make_sampling(probes, &probes->setup.events[i].event.attrs[kind].attr);
	if (!probes->per_cpu || probes_watch(probes, -1, false))
		return true;
	fail(err, errno, "cannot sample the CPUs");
	probes_close(probes);
	return false;
}

void probes_close(struct probes *probes)
{
	map_destroy(probes->watches);
	map_destroy(probes->sources);
	map_destroy(probes->followed);
	rings_close(&probes->rings);
	*probes = (struct probes){ 0 };
}

struct watch *probes_find_watch(const struct probes *probes, int tid)
{
	const struct member *thread = map_find(probes->followed, &(uint64_t){ tid });

	return thread ? thread->watch : NULL;
}

static bool follow(struct probes *probes, struct watch *watch, const struct ring_record *record)
{
	const struct watch *chosen = probes_find_watch(probes, record->tid);

	if (chosen && chosen != watch)
		return false;
	if (record->type == RING_EXIT)
		map_remove(probes->followed, &(uint64_t){ record->tid });
	else if (!chosen)
		watch_add_member(probes->followed, record->tid, watch, 0);
	if (record->type == RING_FORK)
		watch_add_member(probes->followed, record->child.tid, watch, 0);
	watch->idle_intervals = 0;
	return true;
}

int probes_accept(struct probes *probes, const struct ring_record *record)
{
	const struct member *source = probes->last_source;

	if (!source || source->key != record->source)
		source = probes->last_source = map_find(probes->sources, &record->source);
	if (!source || (!probes->per_cpu && !follow(probes, source->watch, record)))
		return -1;
	return (int)source->event;
}

size_t probes_room(const struct probes *probes)
{
	size_t each = probes->rings.all.count * probes->setup.event_count;
	size_t budget = MAX(probes->descriptor_budget, each);

	return (budget - MIN(probes->descriptors, budget)) / each;
}

struct retirement {
	struct probes *probes;
	unsigned idle_intervals;
};

static bool member_stays(void *item, void *context)
{
	const struct retirement *retirement = context;

	return ((struct member *)item)->watch->idle_intervals < retirement->idle_intervals;
}

static bool watch_stays(void *item, void *context)
{
	const struct retirement *retirement = context;
	const struct watch *watch = item;

	if (watch->idle_intervals < retirement->idle_intervals)
		return true;
	retirement->probes->descriptors -= watch->fds.count;
	return false;
}

void probes_retire(struct probes *probes, unsigned idle_intervals)
{
	struct retirement retirement = { probes, idle_intervals };

	probes->last_source = NULL;
	map_retain(probes->sources, member_stays, &retirement);
	map_retain(probes->followed, member_stays, &retirement);
	map_retain(probes->watches, watch_stays, &retirement);
}

static bool age_watch(void *item, void *context)
{
	(void)context;
	((struct watch *)item)->idle_intervals++;
	return true;
}

void probes_end_interval(struct probes *probes)
{
	map_retain(probes->watches, age_watch, NULL);
}
