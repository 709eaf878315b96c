#include "ration.h"

#include "kernel/kernel.h"

#include <errno.h>
#include <sys/resource.h>

// Each event also takes a kilobyte or two of the kernel's memory.
enum { MAX_DESCRIPTORS = 16384, SPARE_DESCRIPTORS = 12 };

struct claim {
	struct watched_process *process;
	struct watched_thread *thread;
	bool active, attached;
	uint64_t weight;
};

struct claims {
	const struct round *round;
	int attached_pid;
	struct claim *items;
	size_t count, capacity;
};

size_t ration_descriptors(void)
{
	char **open = kernel_list("/proc/self/fd");
	size_t taken = SPARE_DESCRIPTORS + countargv(open);
	struct rlimit limit;

	freeargv(open);
	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur <= taken)
		return 0;
	return MIN((limit.rlim_cur - taken) / 3 * 2, MAX_DESCRIPTORS);
}

// A thread that has its events counts double, so that two much alike do not keep swapping.
static uint64_t weight_of(const struct watched_thread *thread, const struct round *round)
{
	return thread->active_ns == round->now_ns ? thread->recent_ns * (thread->meter ? 2 : 1) : 0;
}

static void add_claims(struct watched_process *process, void *context)
{
	struct claims *claims = context;
	const struct round *round = claims->round;
	int pid = (int)process->pid;
	bool attached = pid == claims->attached_pid;
	bool asked_for = attached || ranges_contain(&round->setup->selection->pids, pid);
	bool countable = process->identity && !process->identity->exited && !process->denied;

	FOR_EACH (thread, &process->threads) {
		bool active = thread_is_active(thread, round);

		if (countable && (active || asked_for))
			*ARRAY_ADD(claims) = (struct claim){ process, thread, active, attached,
							     weight_of(thread, round) };
		else
			meter_close(TAKE(thread->meter));
	}
}

static int compare_claims(const void *a, const void *b)
{
	const struct claim *first = a, *second = b;

	if (first->active != second->active)
		return second->active - first->active;
	if (first->attached != second->attached)
		return second->attached - first->attached;
	if (first->weight != second->weight)
		return first->weight < second->weight ? 1 : -1;
	if (!first->thread->meter != !second->thread->meter)
		return first->thread->meter ? -1 : 1;
	return first->thread->tid - second->thread->tid;
}

// Returns 0 or an errno.
static int grant(const struct claim *claim, const struct metering *metering)
{
	struct error err;

	if (claim->thread->meter)
		return 0;
	if (claim->process->denied)
		return EACCES;
	claim->thread->meter =
		meter_open(metering, (struct group_target){ .pid = claim->thread->tid }, &err);
	if (claim->thread->meter)
		return 0;
	claim->process->denied =
		err.errnum == EACCES || err.errnum == EPERM || err.errnum == ENOSYS;
	return err.errnum;
}

static size_t serve(const struct claims *claims, size_t room)
{
	size_t unserved = 0;

	for (size_t i = room; i < claims->count; i++)
		meter_close(TAKE(claims->items[i].thread->meter));
	FOR_EACH (claim, claims) {
		int errnum = room ? grant(claim, claims->round->metering) : EMFILE;

		if (errnum == 0)
			room--;
		if (errnum == EMFILE || errnum == ENFILE || errnum == ENOMEM) {
			room = 0;
			unserved +=
				claim->weight && !claim->thread->meter && !claim->process->denied;
		}
	}
	return unserved;
}

size_t ration_meters(const struct census *census, const struct round *round, size_t descriptors,
		     int attached_pid)
{
	struct claims claims = { round, attached_pid };
	size_t each = meter_descriptors(round->metering), unserved = 0;

	if (each)
		census_visit(census, add_claims, &claims);
	if (claims.count) {
		qsort(claims.items, claims.count, sizeof *claims.items, compare_claims);
		unserved = serve(&claims, descriptors / each);
	}
	free(claims.items);
	return unserved;
}

static void close_meters(struct watched_process *process, __attribute__((unused)) void *context)
{
	FOR_EACH (thread, &process->threads)
		meter_close(TAKE(thread->meter));
}

void ration_close_all(const struct census *census)
{
	census_visit(census, close_meters, NULL);
}
