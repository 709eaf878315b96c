#include "targets.h"

#include "tasks/proc.h"

#include <errno.h>

enum {
	FIRST_PROCESSES = 8,
	NEW_THREADS_PER_INTERVAL = 64, // of those that were not asked for
	LEAST_BUSY_SHARE = 200,	       // a thread is sampled once it runs for 1/200 of the time
	RETIRE_AFTER_INTERVALS = 30,
};

struct candidate {
	int pid, tid; // a tid of 0 stands for all its threads
	double urgency;
	bool asked_for;
};

struct candidates {
	struct candidate *items;
	size_t count, capacity;
};

static int compare_urgency(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	if (a->asked_for != b->asked_for)
		return b->asked_for - a->asked_for;
	return (a->urgency < b->urgency) - (a->urgency > b->urgency);
}

static void sort_candidates(struct candidates *candidates)
{
	if (candidates->count > 1)
		qsort(candidates->items, candidates->count, sizeof *candidates->items,
		      compare_urgency);
}

// Without an interval to go by: running now counts most, then CPU time over the task's life.
static double guess_urgency(int pid, int tid)
{
	struct proc_stat status;

	if (!proc_read_stat(pid, tid, &status))
		return 0;

	uint64_t age_ns = proc_boot_time_ns() - status.start_ns + proc_tick_ns();
	return status.runnable +
	       (double)(status.own.user_ns + status.own.kernel_ns) / (double)age_ns;
}

static void watch_thread(struct targets *targets, const struct candidate *thread)
{
	bool room = probes_room(targets->probes) > 0;

	if (probes_find_watch(targets->probes, thread->tid))
		return;
	if (room && probes_watch(targets->probes, thread->tid, false))
		spaces_prepare(targets->spaces, thread->pid);
	else if (!room || errno == EMFILE || errno == ENFILE)
		targets->left_out++;
	else
		targets->refused |= thread->asked_for && errno != ESRCH;
}

static void watch_process(struct targets *targets, const struct candidate *process)
{
	size_t room = probes_room(targets->probes);
	struct candidates threads = { 0 };
	struct pids tids = { 0 };

	room = process->asked_for ? room : MIN(room, NEW_THREADS_PER_INTERVAL);
	proc_list(process->pid, &tids);
	FOR_EACH (tid, &tids)
		if (!probes_find_watch(targets->probes, *tid))
			*ARRAY_ADD(&threads) = (struct candidate){
				process->pid, *tid,
				tids.count > room ? guess_urgency(process->pid, *tid) : 0,
				process->asked_for
			};
	sort_candidates(&threads);
	for (size_t i = 0; i < threads.count; i++)
		if (i < room || threads.items[i].urgency >= 1)
			watch_thread(targets, &threads.items[i]);
	free(threads.items);
	free(tids.items);
}

static void watch_if_new(struct targets *targets, int *last_pid, int pid)
{
	if (pid > 0 && pid != *last_pid)
		watch_process(targets, &(struct candidate){ pid, .asked_for = true });
	*last_pid = pid;
}

static void follow_request(struct targets *targets, const struct request *request)
{
	watch_if_new(targets, &targets->attached_pid, request->attached_pid);
	watch_if_new(targets, &targets->selected_pid, request->selected_pid);
}

static void find_own_processes(struct candidates *found)
{
	struct pids pids = { 0 };

	proc_list(0, &pids);
	FOR_EACH (pid, &pids) {
		uint32_t owner;

		if (*pid != getpid() && proc_read_owner(*pid, &owner) && owner == geteuid())
			*ARRAY_ADD(found) = (struct candidate){ *pid, 0, guess_urgency(*pid, 0) };
	}
	free(pids.items);
}

static bool is_chosen_descendant(const struct targets *targets, int pid)
{
	const struct selection *selection = targets->probes->setup.selection;

	FOR_EACH (range, &selection->pids)
		for (int root = range->first; root <= range->last; root++)
			if (task_descends_from(pid, root))
				return true;
	return targets->command_pid && task_descends_from(pid, targets->command_pid);
}

// `rank` is its place among our processes, the most urgent first.
static bool looks_busy(const struct candidate *process, size_t rank)
{
	if (process->urgency >= 1)
		return rank < NEW_THREADS_PER_INTERVAL;
	return rank < FIRST_PROCESSES && process->urgency * LEAST_BUSY_SHARE >= 1;
}

void targets_choose_first(struct targets *targets, const struct request *request)
{
	const struct selection *selection = targets->probes->setup.selection;
	bool by_descent = targets->command_pid || selection->pids.count > 0;
	struct candidates own = { 0 };

	follow_request(targets, request);
	FOR_EACH (range, &selection->pids)
		for (int pid = range->first; pid <= range->last; pid++)
			watch_process(targets, &(struct candidate){ pid, .asked_for = true });
	if (selection->pids.count > 0 && !selection->children)
		return;

	find_own_processes(&own);
	sort_candidates(&own);
	FOR_EACH (process, &own) {
		process->asked_for = by_descent;
		if (by_descent ? is_chosen_descendant(targets, process->pid)
			       : looks_busy(process, process - own.items))
			watch_process(targets, process);
	}
	free(own.items);
}

// Adds the record's thread if it ran enough and is not yet sampled.
static void consider(struct targets *targets, struct candidates *wanted,
		     const struct snapshot *snapshot, const struct record *record)
{
	const struct selection *selection = targets->probes->setup.selection;
	const struct process *process = record->process;
	uint64_t cpu_ns = record->counts->builtin[BUILTIN_CPU_NS];
	struct watch *watch = probes_find_watch(targets->probes, record->tid);
	bool asked_for = process->pid == targets->attached_pid ||
			 process->pid == targets->selected_pid || selection->pids.count > 0;

	if (process->kind != PROCESS_USER || record->exited || process->exited ||
	    !selection_has_process(selection, process))
		return;
	if (watch)
		watch->idle_intervals = 0;
	else if (asked_for ? cpu_ns > 0
			   : process->uid == geteuid() && process->pid != getpid() &&
				     cpu_ns * LEAST_BUSY_SHARE >= snapshot->interval_ns)
		*ARRAY_ADD(wanted) =
			(struct candidate){ process->pid, record->tid, (double)cpu_ns, asked_for };
}

void targets_choose(struct targets *targets, const struct request *request,
		    const struct snapshot *snapshot)
{
	struct candidates wanted = { 0 };
	unsigned others = 0;

	targets->left_out = 0;
	targets->refused = false;
	follow_request(targets, request);
	FOR_EACH (record, &snapshot->records)
		consider(targets, &wanted, snapshot, record);
	sort_candidates(&wanted);

	// Idle threads that were asked for keep their watches unless others need the descriptors.
	if (wanted.count > probes_room(targets->probes))
		probes_retire(targets->probes, 1);
	else if (!targets->probes->setup.selection->pids.count && !targets->attached_pid &&
		 !targets->command_pid)
		probes_retire(targets->probes, RETIRE_AFTER_INTERVALS);
	FOR_EACH (candidate, &wanted)
		if (candidate->asked_for || others++ < NEW_THREADS_PER_INTERVAL)
			(candidate->tid ? watch_thread : watch_process)(targets, candidate);
	probes_end_interval(targets->probes);
	free(wanted.items);
}
