#include "probes.h"

#include "base/map.h"
#include "kernel/kernel.h"

#include <errno.h>
#include <sys/resource.h>

enum { MAX_DESCRIPTORS = 1 << 15, MANY_CPUS = 32 };
enum {
	RING_BYTES = 256 << 10,
	MAX_RING_BYTES = 4 << 20,
	SAMPLE_BYTES = 48,
	STACK_SAMPLE_BYTES = 384
};

// Other PMUs accept a wish for precision without acting on it.
#ifdef __x86_64__
enum { BEST_PRECISION = 2 };
#else
enum { BEST_PRECISION = 0 };
#endif

// An event's id in records, or a thread's id, and the watch that it belongs to.
struct member {
	uint64_t key;
	struct watch *watch;
	unsigned event;
};

static void add_member(struct map *map, uint64_t key, struct watch *watch, unsigned event)
{
	struct member *member = NEW(struct member);

	*member = (struct member){ key, watch, event };
	map_add(map, member);
}

static void free_watch(void *item)
{
	struct watch *watch = item;

	FOR_EACH (fd, &watch->fds)
		kernel_event_close(*fd);
	free(watch->fds.items);
	free(watch);
}

// Where an event is to be opened.
struct site {
	struct watch *watch;
	const struct ring *ring;
	bool from_exec;
	bool tracked; // an event here already reports mappings and tasks
};

static void prepare_attr(const struct probes *probes, const struct site *site,
			 struct perf_event_attr *attr)
{
	rings_prepare_attr(attr);
	attr->exclude_callchain_kernel = attr->exclude_kernel;
	attr->inherit = !probes->per_cpu;
	attr->disabled = attr->enable_on_exec = site->from_exec;
	attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task = !site->tracked;
	attr->ksymbol = probes->per_cpu && !site->tracked;
}

static bool open_at(struct probes *probes, struct site *site, struct perf_event_attr attr,
		    unsigned event)
{
	uint64_t id = 0;

	prepare_attr(probes, site, &attr);
	int fd = kernel_event_open(&attr, site->watch->tid, site->ring->cpu, -1);
	if (fd < 0 && errno == EINVAL && attr.ksymbol) { // before Linux 5.1
		attr.ksymbol = false;
		fd = kernel_event_open(&attr, site->watch->tid, site->ring->cpu, -1);
	}
	if (fd < 0)
		return false;
	if (kernel_event_control(fd, PERF_EVENT_IOC_SET_OUTPUT, site->ring->fd) < 0 ||
	    kernel_event_control(fd, PERF_EVENT_IOC_ID, (unsigned long)&id) < 0) {
		kernel_event_close(fd);
		return false;
	}
	*ARRAY_ADD(&site->watch->fds) = fd;
	add_member(probes->sources, id, site->watch, event);
	site->tracked = true;
	return true;
}

// A busy machine wakes us a few times a second, while most processes that ran are still there to
// be looked at; a quiet one does not. A command's processes are often brief, and use one CPU.
static unsigned samples_per_wakeup(const struct probes *probes)
{
	unsigned rate = probes->setup.frequency * probes->setup.event_count;

	return probes->setup.for_command ? rate / 10 : rate * probes->rings.all.count / 4;
}

static void make_sampling(const struct probes *probes, struct perf_event_attr *attr)
{
	const struct probe_setup *setup = &probes->setup;
	bool software = attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT;

	attr->freq = true;
	attr->sample_freq = setup->frequency;
	attr->sample_type = setup->call_graph ? PERF_SAMPLE_CALLCHAIN : 0;
	attr->exclude_idle = attr->type == PERF_TYPE_SOFTWARE; // some PMUs refuse it
	attr->precise_ip = software ? 0 : MAX(attr->precise_ip, BEST_PRECISION);
	attr->wakeup_events = samples_per_wakeup(probes);
}

// Asks for less until the kernel agrees: first less precision, then no kernel mode.
static bool negotiate(struct probes *probes, struct site *site, struct perf_event_attr *attr,
		      unsigned event)
{
	struct perf_event_attr wish = *attr;

	while (!open_at(probes, site, wish, event)) {
		bool denied = errno == EACCES || errno == EPERM;

		if (wish.precise_ip > 0) {
			wish.precise_ip--;
		} else if (denied && !wish.exclude_kernel && !wish.exclude_user &&
			   !probes->setup.events[event].event.kernel_only) {
			wish.exclude_kernel = wish.exclude_hv = true;
			wish.precise_ip = attr->precise_ip;
		} else {
			return false;
		}
	}
	probes->setup.events[event].kernel_refused |= wish.exclude_kernel != attr->exclude_kernel;
	probes->setup.events[event].precise = wish.precise_ip > 0;
	*attr = wish;
	return true;
}

static void open_event(struct probes *probes, struct site *site, unsigned index)
{
	struct probe_event *probe = &probes->setup.events[index];

	for (unsigned kind = 0; kind < probe->event.attr_count; kind++) {
		const struct ranges *cpus = &probe->event.attrs[kind].cpus;

		if (cpus->count > 0 && !ranges_contain(cpus, site->ring->cpu))
			continue;
		if (negotiate(probes, site, &probe->event.attrs[kind].attr, index))
			probe->opened = true;
		else if (errno != ESRCH && errno != ENODEV) // the task or the CPU has gone
			fail(&probe->refusal, errno, "cannot sample %s", probe->event.name);
		return;
	}
}

// A CPU that is not sampled still has to report the mappings that are made on it.
static bool open_site(struct probes *probes, struct site site)
{
	static const struct perf_event_attr tracker = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = true,
		.exclude_hv = true,
	};

	if (selection_has_cpu(probes->setup.selection, site.ring->cpu))
		for (unsigned i = 0; i < probes->setup.event_count; i++)
			open_event(probes, &site, i);
	return site.tracked || open_at(probes, &site, tracker, 0) || errno == ENODEV;
}

static bool is_of_other_watch(void *item, void *watch)
{
	return ((struct member *)item)->watch != watch;
}

// What was refused is the task, so that says nothing about the events.
static bool abandon(struct probes *probes, struct watch *watch)
{
	int errnum = errno;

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
		if (!open_site(probes, (struct site){ watch, ring, from_exec }))
			return abandon(probes, watch);
	map_add(probes->watches, watch);
	add_member(probes->followed, tid, watch, 0);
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
	size_t size = sysconf(_SC_NPROCESSORS_ONLN) > MANY_CPUS ? RING_BYTES / 2 : RING_BYTES;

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
	if (!probes->per_cpu && !rings_open(&probes->rings, 0, size, epoll_fd, err))
		return false;

	probes->watches = map_create(MAP_WORD, free_watch);
	probes->sources = map_create(MAP_WORD, free);
	probes->followed = map_create(MAP_WORD, free);
	for (unsigned i = 0; i < setup->event_count; i++)
		for (unsigned kind = 0; kind < setup->events[i].event.attr_count; kind++)
			make_sampling(probes, &probes->setup.events[i].event.attrs[kind].attr);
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
		add_member(probes->followed, record->tid, watch, 0);
	if (record->type == RING_FORK)
		add_member(probes->followed, record->child.tid, watch, 0);
	watch->idle_intervals = 0;
	return true;
}

int probes_accept(struct probes *probes, const struct ring_record *record)
{
	const struct member *source = map_find(probes->sources, &record->source);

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
