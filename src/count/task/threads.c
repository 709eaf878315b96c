#include "threads.h"

#include "charge.h"

// A thread keeps its events for this long after it last ran.
static const uint64_t ACTIVE_NS = 15000000000;
// A thread is read later than its process, and may have run on in between.
static const uint64_t READING_SLACK_NS = 20000000;
// At first sight, a thread is taken to be busy if it has had this much, and a 50th of its life.
static const uint64_t TELLING_CPU_NS = 5000000;
enum { BUSY_SHARE_OF_LIFE = 50, FEW_THREADS = 4 };

bool thread_is_active(const struct watched_thread *thread, const struct round *round)
{
	return thread->active_ns && thread->active_ns + ACTIVE_NS > round->previous_ns;
}

static int compare_tids(const void *a, const void *b)
{
	return ((const struct watched_thread *)a)->tid - ((const struct watched_thread *)b)->tid;
}

static void take_stat(struct watched_thread *thread, const struct proc_stat *stat)
{
	thread->start_ns = stat->start_ns;
	thread->cpu = stat->cpu;
	snprintf(thread->name, sizeof thread->name, "%s", stat->name);
}

static bool looks_busy(const struct watched_thread *thread, const struct round *round)
{
	uint64_t cpu_ns = thread->total.builtin[BUILTIN_CPU_NS];

	return cpu_ns >= TELLING_CPU_NS &&
	       thread->start_ns + cpu_ns * BUSY_SHARE_OF_LIFE > round->now_ns;
}

void threads_follow(struct watched_process *process, const struct round *round, bool running)
{
	struct pids tids = { 0 };
	int pid = (int)process->pid;

	proc_list(pid, &tids);
	FOR_EACH (tid, &tids) {
		struct watched_thread thread = { .tid = *tid };
		struct proc_stat stat;

		if (!usage_read_time(round->files, pid, *tid, &thread.total) ||
		    !usage_read_rest(round->files, pid, *tid, &thread.total, &stat))
			continue;
		take_stat(&thread, &stat);
		if (stat.runnable || looks_busy(&thread, round) ||
		    (running && (tids.count <= FEW_THREADS || *tid == pid))) {
			thread.active_ns = round->now_ns;
			thread.recent_ns =
				stat.runnable ? round->now_ns - round->previous_ns + 1 : 0;
		}
		*ARRAY_ADD(&process->threads) = thread;
	}
	free(tids.items);
	if (process->threads.count)
		qsort(process->threads.items, process->threads.count,
		      sizeof *process->threads.items, compare_tids);
}

static uint64_t unexplained_ns(const struct watched_process *process)
{
	uint64_t accounted_ns = process->accounted.builtin[BUILTIN_CPU_NS];

	return process->clock_ns - MIN(accounted_ns, process->clock_ns);
}

static bool finish_thread(struct watched_thread *thread, struct watched_process *process,
			  const struct round *round)
{
	struct charge charge = { thread, { ALL_BUILTINS }, .exited = true };
	bool recorded = thread->meter && charge_record(&charge, process, round);

	usage_add(&process->accounted, charge.used.builtin);
	meter_close(TAKE(thread->meter));
	thread->tid = 0;
	return recorded;
}

// The leader's figures jump when another thread's exec takes its place.
static bool is_plausible(const struct watched_thread *thread, const struct usage *total,
			 const struct watched_process *process)
{
	uint64_t now_ns = total->builtin[BUILTIN_CPU_NS];
	uint64_t before_ns = thread->total.builtin[BUILTIN_CPU_NS], clock_ns;

	if (now_ns < before_ns)
		return false;
	if (now_ns - before_ns <= unexplained_ns(process) + READING_SLACK_NS)
		return true;
	return !proc_cpu_time((int)process->pid, &clock_ns) ||
	       process->accounted.builtin[BUILTIN_CPU_NS] + now_ns - before_ns <=
		       clock_ns + READING_SLACK_NS;
}

static void charge_thread(struct watched_thread *thread, const struct usage *total, bool exited,
			  struct watched_process *process, const struct round *round)
{
	struct charge charge = { thread, usage_since(total, &thread->total), exited };

	if (is_plausible(thread, total, process)) {
		charge_record(&charge, process, round);
		usage_add(&process->accounted, charge.used.builtin);
		thread->recent_ns = charge.used.builtin[BUILTIN_CPU_NS];
	} else {
		meter_close(TAKE(thread->meter));
	}
	thread->total = *total;
	thread->active_ns = round->now_ns;
}

// False if it is gone. A thread with no CPU yet is new, so all that it has used is recent.
static bool refresh_thread(struct watched_thread *thread, struct watched_process *process,
			   const struct round *round)
{
	struct usage total = { 0 };
	struct proc_stat stat;
	int pid = (int)process->pid;
	bool known = thread->cpu >= 0;

	if (!usage_read_time(round->files, pid, thread->tid, &total))
		return false;
	if (known && total.builtin[BUILTIN_CPU_NS] == thread->total.builtin[BUILTIN_CPU_NS])
		return true;
	if (!usage_read_rest(round->files, pid, thread->tid, &total, &stat) ||
	    (known && stat.start_ns != thread->start_ns))
		return false;
	take_stat(thread, &stat);
	charge_thread(thread, &total, stat.zombie || stat.exiting, process, round);
	return true;
}

static bool drop_finished(struct watched_process *process)
{
	size_t kept = 0, before = process->threads.count;

	FOR_EACH (thread, &process->threads)
		if (thread->tid)
			process->threads.items[kept++] = *thread;
	process->threads.count = kept;
	return kept < before;
}

static bool refresh_known(struct watched_process *process, const struct round *round, bool active)
{
	FOR_EACH (thread, &process->threads)
		if (thread_is_active(thread, round) == active &&
		    !refresh_thread(thread, process, round))
			finish_thread(thread, process, round);
	return drop_finished(process);
}

static void find_new(struct watched_process *process, const struct round *round)
{
	size_t known = process->threads.count;
	struct pids tids = { 0 };

	proc_list((int)process->pid, &tids);
	FOR_EACH (tid, &tids) {
		struct watched_thread thread = { .tid = *tid, .cpu = -1 };

		if (!(known && bsearch(&thread, process->threads.items, known, sizeof thread,
				       compare_tids)) &&
		    refresh_thread(&thread, process, round))
			*ARRAY_ADD(&process->threads) = thread;
	}
	free(tids.items);
	if (process->threads.count > known)
		qsort(process->threads.items, process->threads.count,
		      sizeof *process->threads.items, compare_tids);
}

static bool is_explained(const struct watched_process *process, unsigned count)
{
	return unexplained_ns(process) == 0 && process->threads.count == count;
}

// The threads that ran lately mostly account for all of the process's time, and then the others
// need not be read.
bool threads_refresh(struct watched_process *process, const struct round *round, unsigned count)
{
	bool gone = refresh_known(process, round, true);

	if (!is_explained(process, count))
		gone |= refresh_known(process, round, false);
	if (!is_explained(process, count))
		find_new(process, round);
	return gone;
}

bool threads_finish(struct watched_process *process, const struct round *round)
{
	bool recorded = false;

	FOR_EACH (thread, &process->threads)
		recorded |= finish_thread(thread, process, round);
	process->threads.count = 0;
	return recorded;
}

void threads_forget(struct watched_process *process)
{
	FOR_EACH (thread, &process->threads)
		meter_close(thread->meter);
	free(process->threads.items);
	memset(&process->threads, 0, sizeof process->threads);
}
