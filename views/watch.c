#include "watch.h"

const struct process *find_process(const struct snapshot *snapshot, uint64_t id)
{
	const struct process *found = NULL;

	FOR_EACH (record, &snapshot->records)
		if (record->process->id == id && (!found || record->process->exited))
			found = record->process;
	return found;
}

// A pid may have been used twice in one interval.
const struct process *find_pid(const struct snapshot *snapshot, int pid)
{
	const struct process *found = NULL;

	FOR_EACH (record, &snapshot->records)
		if ((record->process->pid == pid || record->tid == pid) &&
		    (!found || found->exited))
			found = record->process;
	return found;
}

bool watch_has_ended(const struct watch *watch)
{
	return watch->ending.history != NULL;
}

bool watch_is_over_in(const struct watch *watch, const struct feed *feed)
{
	return watch_has_ended(watch) && feed_serial(feed) >= feed_serial(&watch->ending);
}

bool watch_is_missing(const struct watch *watch)
{
	return watch->misses >= MISSES_UNTIL_MISSING;
}

static void note_end(struct watch *watch, struct feed *feed)
{
	feed_copy_history(&watch->ending, feed);
	feed->attached_ended = true;
}

static void note_process(struct watch *watch, struct feed *feed, const struct process *process,
			 const struct snapshot *snapshot)
{
	AUTO(process) struct process *known = watch->process;

	watch->process = process_share(process);
	watch->pid = process->pid;
	watch->misses = 0;
	snapshot_release(watch->last);
	watch->last = snapshot_share(snapshot);
	if (!known)
		feed_attach(feed, process->id);
	if (process->exited)
		note_end(watch, feed);
}

void watch_start(struct watch *watch, struct feed *feed, const struct process *process)
{
	note_process(watch, feed, process, feed_at(feed, 0));
}

void watch_follow(struct watch *watch, struct feed *feed, const struct snapshot *snapshot,
		  bool complete)
{
	// A replay that has jumped may be back in the process's life.
	if (watch_has_ended(watch) && !feed->attached_ended) {
		feed_clear(&watch->ending);
		watch->ending = (struct feed){ 0 };
	}
	if (watch_has_ended(watch))
		return;

	const struct process *process = watch->process ? find_process(snapshot, watch->process->id)
						       : find_pid(snapshot, watch->pid);

	watch->misses++;
	if (process)
		note_process(watch, feed, process, snapshot);
	else if (complete && watch->process && watch_is_missing(watch))
		note_end(watch, feed);
}

void watch_clear(struct watch *watch, struct feed *feed)
{
	feed_attach(feed, 0);
	feed_clear(&watch->ending);
	snapshot_release(watch->last);
	process_release(watch->process);
}
