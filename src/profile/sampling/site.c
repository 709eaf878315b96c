#include "site.h"

#include "base/map.h"
#include "kernel/kernel.h"

#include <errno.h>

// Other PMUs accept a wish for precision without acting on it.
#ifdef __x86_64__
enum { BEST_PRECISION = 2 };
#else
enum { BEST_PRECISION = 0 };
#endif

void watch_add_member(struct map *map, uint64_t key, struct watch *watch, unsigned event)
{
	struct member *member = NEW(struct member);

	*member = (struct member){ key, watch, event };
	map_add(map, member);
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
	watch_add_member(probes->sources, id, site->watch, event);
	site->tracked = true;
	return true;
}

void site_make_sampling(const struct probes *probes, struct perf_event_attr *attr)
{
	const struct probe_setup *setup = &probes->setup;
	bool software = attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT;

	attr->freq = true;
	attr->sample_freq = setup->frequency;
	attr->sample_type = setup->call_graph ? PERF_SAMPLE_CALLCHAIN : 0;
	attr->exclude_idle = attr->type == PERF_TYPE_SOFTWARE; // some PMUs refuse it
	attr->precise_ip = software ? 0 : MAX(attr->precise_ip, BEST_PRECISION);
	// A command's processes are often too brief to wait for the sampler's own clock.
	attr->wakeup_events = setup->for_command ? setup->frequency * setup->event_count / 10 : 0;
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
bool site_open(struct probes *probes, struct watch *watch, const struct ring *ring, bool from_exec)
{
	static const struct perf_event_attr tracker = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = true,
		.exclude_hv = true,
	};
	struct site site = { watch, ring, from_exec };

	if (selection_has_cpu(probes->setup.selection, site.ring->cpu))
		for (unsigned i = 0; i < probes->setup.event_count; i++)
			open_event(probes, &site, i);
	return site.tracked || open_at(probes, &site, tracker, 0) || errno == ENODEV;
}
