#include "profile/sampler.h"

#include "kernel/kernel.h"
#include "kernel/values.h"
#include "sampling/bins.h"
#include "sampling/report.h"
#include "sampling/unsampled.h"

#include <errno.h>
#include <sys/epoll.h>

// Primes, so that samples do not keep step with timers. The whole machine is sampled all the time
// and slowly; a chosen process or a command faster, as far as the number of CPUs allows.
enum { MACHINE_HZ = 97, CHOSEN_HZ = 997, MOST_CPUS_FOR_CHOSEN_HZ = 16 };
// The rings are read while most processes that ran are still there to be looked at: more often
// when processes come and go than when nothing changes.
static const uint64_t CHANGING_BATCH_NS = 250000000, STEADY_BATCH_NS = 500000000;

struct sampler {
	const struct selection *selection;
	int command_pid, epoll_fd;
	bool command_started;
	bool command_inherits; // one watch, opened before its exec, covers all of it
	struct library *library;
	struct bins *bins;
	struct request request; // its strings are not kept
	struct probe_setup setup;
	struct probes probes;
	struct spaces *spaces; // NULL while nothing is open
	struct targets targets;
	struct error failure; // why nothing is open, when something should be
	uint64_t lost, throttled, exits;
	uint64_t batch_due_ns;
};

struct sampler *sampler_create(const struct selection *selection, int command_pid,
			       struct error *err)
{
	AUTO_CLOSE int epoll_fd = epoll_create1(EPOLL_CLOEXEC);

	if (epoll_fd < 0) {
		fail(err, errno, "cannot prepare to sample");
		return NULL;
	}
	struct library *library = library_create(err);
	if (!library)
		return NULL;

	struct sampler *sampler = NEW(struct sampler);
	*sampler = (struct sampler){ selection, command_pid, take_fd(&epoll_fd), .library = library,
				     .bins = bins_create() };
	epoll_ctl(sampler->epoll_fd, EPOLL_CTL_ADD, library_descriptor(library),
		  &(struct epoll_event){ EPOLLIN });
	return sampler;
}

static void stop(struct sampler *sampler)
{
	spaces_destroy(TAKE(sampler->spaces));
	probes_close(&sampler->probes);
	sampler->command_inherits = false;
}

void sampler_destroy(struct sampler *sampler)
{
	if (!sampler)
		return;
	stop(sampler);
	bins_destroy(sampler->bins);
	library_destroy(sampler->library);
	close(sampler->epoll_fd);
	free(sampler);
}

static void start(struct sampler *sampler)
{
	struct probes *probes = &sampler->probes;

	if (!probes_open(probes, &sampler->setup, sampler->epoll_fd, &sampler->failure))
		return;
	sampler->batch_due_ns = kernel_now_ns() + CHANGING_BATCH_NS;
	sampler->spaces = spaces_create(sampler->library, &probes->rings, sampler->command_pid);
	sampler->targets = (struct targets){ probes, sampler->spaces, sampler->command_pid };
	if (probes->per_cpu) {
		FOR_EACH (range, &sampler->selection->pids)
			for (int pid = range->first; pid <= range->last; pid++)
				spaces_prepare(sampler->spaces, pid);
	} else if (sampler->command_pid && !sampler->command_started) {
		sampler->command_inherits = probes_watch(probes, sampler->command_pid, true);
	} else {
		targets_choose_first(&sampler->targets, &sampler->request);
	}
}

static unsigned choose_frequency(const struct sampler *sampler, unsigned wish)
{
	long long cap = kernel_read_integer(0, "/proc/sys/kernel/perf_event_max_sample_rate");
	bool chosen = sampler->command_pid || sampler->selection->pids.count > 0;
	long cpus = MAX(sysconf(_SC_NPROCESSORS_ONLN), MOST_CPUS_FOR_CHOSEN_HZ);

	if (!wish)
		wish = MAX(chosen ? CHOSEN_HZ * MOST_CPUS_FOR_CHOSEN_HZ / cpus : 0, MACHINE_HZ);
	return cap > 0 ? MIN(wish, cap) : wish;
}

// An event that names its own level, as cycles:u does, keeps it.
static struct probe_event at_level(const struct sample_event *event, enum level level)
{
	struct probe_event probe = { *event };

	for (unsigned kind = 0; kind < event->attr_count; kind++) {
		struct perf_event_attr *attr = &probe.event.attrs[kind].attr;

		if (attr->exclude_user || attr->exclude_kernel)
			continue;
		attr->exclude_kernel = level == LEVEL_USER;
		attr->exclude_user = level == LEVEL_KERNEL;
	}
	return probe;
}

bool sampler_configure(struct sampler *sampler, const struct sample_event *events, size_t count,
		       const struct request *request, struct error *err)
{
	if (count > MAX_SAMPLE_EVENTS)
		return fail_usage(err, "at most %d events can be sampled at once",
				  MAX_SAMPLE_EVENTS);
	stop(sampler);
	bins_clear(sampler->bins);
	sampler->lost = sampler->throttled = sampler->exits = 0;
	sampler->request = (struct request){ .attached_pid = request->attached_pid,
					     .selected_pid = request->selected_pid };
	sampler->setup = (struct probe_setup){
		.event_count = count,
		.frequency = choose_frequency(sampler, request->frequency),
		.call_graph = request->call_graph,
		.for_command = sampler->command_pid,
		.selection = sampler->selection,
	};
	for (size_t i = 0; i < count; i++)
		sampler->setup.events[i] = at_level(&events[i], request->level);
	if (count > 0)
		start(sampler);
	return true;
}

int sampler_descriptor(const struct sampler *sampler)
{
	return sampler->epoll_fd;
}

// Spares the work of naming what no row will show. Other selections need the records to tell.
static bool is_left_out(const struct sampler *sampler, const struct ring_record *sample)
{
	const struct selection *selection = sampler->selection;

	return selection->pids.count > 0 && !selection->children &&
	       !ranges_contain(&selection->pids, sample->pid);
}

static void take_sample(struct sampler *sampler, const struct ring_record *sample, unsigned event)
{
	struct stack stack;

	if (is_left_out(sampler, sample))
		return;
	stack_resolve(&stack, sampler->spaces, sampler->library, sample);

	bool in_command = sampler->command_inherits ||
			  (sampler->command_pid && spaces_in_command(sampler->spaces, sample->pid));
	sampler->lost += !bins_add(sampler->bins, sample, event, &stack, in_command);
}

static void take_record(struct sampler *sampler, const struct ring_record *record)
{
	bool of_the_ring = record->type == RING_LOST || record->type == RING_GAP;
	int event = of_the_ring ? 0 : probes_accept(&sampler->probes, record);

	if (event < 0)
		return;
	sampler->exits += record->type == RING_EXIT;
	if (record->type == RING_SAMPLE)
		take_sample(sampler, record, event);
	else if (record->type == RING_LOST)
		sampler->lost += record->lost;
	else if (record->type == RING_THROTTLE)
		sampler->throttled++;
	else
		spaces_apply(sampler->spaces, record);
}

static void take_batch(struct sampler *sampler)
{
	struct ring_record record;

	rings_start_batch(&sampler->probes.rings);
	sampler->batch_due_ns = kernel_now_ns() +
				(sampler->probes.rings.mixed ? CHANGING_BATCH_NS : STEADY_BATCH_NS);
	spaces_start_batch(sampler->spaces, sampler->probes.per_cpu);
	while (rings_next(&sampler->probes.rings, &record))
		take_record(sampler, &record);
}

bool sampler_pump(struct sampler *sampler)
{
	if (sampler->spaces)
		take_batch(sampler);
	return library_pump(sampler->library);
}

uint64_t sampler_tend(struct sampler *sampler)
{
	if (sampler->spaces && kernel_now_ns() >= sampler->batch_due_ns)
		take_batch(sampler);
	return sampler->spaces ? sampler->batch_due_ns : UINT64_MAX;
}

// A CPU that has come online has no ring, and one that was offline for a moment has dead events.
static bool misses_a_cpu(struct sampler *sampler, const struct snapshot *snapshot)
{
	bool missed = false;

	FOR_EACH (cpu, &snapshot->cpus)
		missed |= !cpu->offline && cpu->counts->builtin[BUILTIN_CPU_NS] > 0 &&
			  !rings_cover(&sampler->probes.rings, cpu->cpu, sampler->probes.per_cpu);
	return missed;
}

static void file_samples(struct sampler *sampler, const struct request *request,
			 struct snapshot *snapshot)
{
	bool everything = !sampler->command_pid && !selection_limits_tasks(sampler->selection);
	bool all_watched = sampler->probes.per_cpu || sampler->command_inherits;

	take_batch(sampler);
	bins_file(sampler->bins, snapshot, sampler->command_pid, everything);
	unsampled_add(&(struct unsampled){ &sampler->probes, sampler->library, all_watched,
					   sampler->exits },
		      snapshot);
	if (!all_watched)
		targets_choose(&sampler->targets, request, snapshot);
	report_sampling(&sampler->probes.setup, &snapshot->sampling);
	report_refusals(&sampler->targets, snapshot);
	spaces_end_interval(sampler->spaces);
	if (misses_a_cpu(sampler, snapshot)) {
		stop(sampler);
		start(sampler);
	}
}

void sampler_collect(struct sampler *sampler, const struct request *request,
		     struct snapshot *snapshot)
{
	sampler->command_started = true;
	if (sampler->spaces) {
		file_samples(sampler, request, snapshot);
	} else if (sampler->setup.event_count > 0) {
		report_sampling(&sampler->setup, &snapshot->sampling);
		report_failure(&sampler->failure, snapshot);
	}
	snapshot->sampling.lost = sampler->lost;
	snapshot->sampling.throttled = sampler->throttled;
	sampler->lost = sampler->throttled = sampler->exits = 0;
	library_end_interval(sampler->library);
}
