#include "watched.h"

#include "charge.h"
#include "threads.h"

// Start times are cut to whole ticks, and a process shows in /proc a little after its start.
static const uint64_t BIRTH_SLACK_NS = 30000000;
// Less than this is only the difference between two clocks on one thread.
static const uint64_t LEAST_UNSEEN_NS = 1000000;

static void forget(struct watched_process *process)
{
	threads_forget(process);
	process->followed = false;
	process->accounted = process->reaped = process->family = (struct usage){ 0 };
}

void watched_free(void *item)
{
	struct watched_process *process = item;

	forget(process);
	lifeline_clear(&process->lifeline);
	process_release(process->identity);
	free(process);
}

static bool set_identity(struct watched_process *process, const struct process *identity)
{
	if (identity && identity != process->identity) {
		process_release(process->identity);
		process->identity = process_share(identity);
		process->denied = false;
	}
	return identity;
}

static bool identify(struct watched_process *process, const struct proc_stat *stat,
		     const struct round *round)
{
	return set_identity(process, tasks_observe(round->setup->tasks, (int)process->pid, stat));
}

static bool is_chosen(const struct watched_process *process, const struct round *round)
{
	if (round->setup->command_pid)
		return process_descends_from(process->identity, getpid()); // orphans too
	return selection_has_process(round->setup->selection, process->identity);
}

static bool has_active_thread(const struct watched_process *process, const struct round *round)
{
	FOR_EACH (thread, &process->threads)
		if (thread_is_active(thread, round))
			return true;
	return false;
}

static void note_totals(struct watched_process *process, const struct proc_stat *stat)
{
	const struct proc_usage *reaped = &stat->reaped;

	process->ignores_children = stat->ignores_children;
	process->reaped = usage_of_process(reaped->user_ns + reaped->kernel_ns, reaped);
	process->family = usage_of_process(process->clock_ns, &stat->own);
	usage_add(&process->family, process->reaped.builtin);
}

// The process is read after its threads, so that the rest of it is never overstated.
static void follow(struct watched_process *process, const struct round *round, bool running)
{
	struct proc_stat stat;

	threads_follow(process, round, running);
	process->followed = proc_read_stat((int)process->pid, 0, &stat) &&
			    proc_cpu_time((int)process->pid, &process->clock_ns);
	if (!process->followed) {
		forget(process);
		return;
	}
	process->accounted = usage_of_process(process->clock_ns, &stat.own);
	note_totals(process, &stat);
}

size_t watched_follow(struct watched_process *process, const struct round *round,
		      size_t most_threads, bool running)
{
	bool limited = round->setup->command_pid || selection_limits_tasks(round->setup->selection);
	struct proc_stat stat;

	if (!proc_read_stat((int)process->pid, 0, &stat) || stat.threads > most_threads)
		return 1;
	if (limited && !(identify(process, &stat, round) && is_chosen(process, round)))
		return 1;
	forget(process);
	process->id = task_id((int)process->pid, stat.start_ns);
	process->timed = true;
	follow(process, round, running);
	if (!limited && (running || has_active_thread(process, round)) &&
	    !identify(process, &stat, round))
		forget(process);
	return stat.threads;
}

// What a process did between its last refresh and its reaping is known only to its events.
static void finish(struct watched_process *process, const struct round *round)
{
	if (process->followed && process->identity && !process->identity->exited) {
		struct charge rest = { .used = { ALL_BUILTINS }, .exited = true };
		uint64_t *accounted_ns = &process->accounted.builtin[BUILTIN_CPU_NS];
		uint64_t end_ns = *accounted_ns + lifeline_read(&process->lifeline);

		set_identity(process, tasks_note_exit(round->setup->tasks, process->identity));

		bool recorded = threads_finish(process, round);
		bool unseen = end_ns > *accounted_ns + LEAST_UNSEEN_NS;

		if (unseen)
			rest.used = usage_of_time(end_ns - *accounted_ns);
		if ((unseen || !recorded) && !round->command)
			charge_record(&rest, process, round);
	}
	lifeline_clear(&process->lifeline);
	forget(process);
	process_release(TAKE(process->identity));
}

// The threads have no earlier figures, so only the time of the whole is known.
static void charge_first_run(struct watched_process *process, const struct round *round,
			     uint64_t ran_ns)
{
	struct charge charge = { .used = usage_of_time(ran_ns) };

	follow(process, round, true);
	if (process->threads.count == 1) {
		charge.thread = process->threads.items;
		charge.thread->recent_ns = ran_ns;
	}
	if (ran_ns)
		charge_record(&charge, process, round);
}

// What the threads leave unexplained was used by threads that have exited.
static void charge_threads(struct watched_process *process, const struct proc_stat *stat,
			   const struct round *round)
{
	bool thread_gone = threads_refresh(process, round, stat->threads);
	struct usage total = usage_of_process(process->clock_ns, &stat->own);
	struct charge rest = { .used = usage_since(&total, &process->accounted) };
	const uint64_t *used = rest.used.builtin;

	if (round->command || !(used[BUILTIN_CPU_NS] || (thread_gone && used[BUILTIN_FAULTS])))
		return;
	charge_record(&rest, process, round);
	usage_add(&process->accounted, used);
}

static void charge_run(struct watched_process *process, const struct proc_stat *stat,
		       const struct round *round, uint64_t ran_ns)
{
	uint64_t id = task_id((int)process->pid, stat->start_ns);
	bool born = id != process->id && stat->start_ns + BIRTH_SLACK_NS >= round->previous_ns;

	process->id = id;
	process->newborn = born;
	if (!is_chosen(process, round)) {
		forget(process);
	} else if (process->followed || born) {
		process->followed = true;
		charge_threads(process, stat, round);
		note_totals(process, stat);
	} else {
		charge_first_run(process, round, ran_ns);
	}
}

bool watched_refresh(struct watched_process *process, const struct round *round)
{
	int pid = (int)process->pid;
	uint64_t before_ns = process->clock_ns;
	bool timed = process->timed, there = proc_cpu_time(pid, &process->clock_ns);
	struct proc_stat stat;

	if (there && timed && process->clock_ns == before_ns)
		return true;
	there = there && proc_read_stat(pid, 0, &stat);
	if (there && process->id && process->id != task_id(pid, stat.start_ns)) {
		finish(process, round);
		timed = false;
	}
	if (!there || !identify(process, &stat, round)) {
		finish(process, round);
		return false;
	}
	process->timed = true;
	lifeline_read(&process->lifeline);
	charge_run(process, &stat, round,
		   timed && process->clock_ns > before_ns ? process->clock_ns - before_ns : 0);
	return true;
}
