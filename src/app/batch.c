// The loop that prints reports.
#include "app/run.h"

#include "model/total.h"

#include <errno.h>

// Past these, --total merges exited processes by name, and rare stacks.
enum { TOTAL_MOST_RECORDS = 200000, TOTAL_MOST_SAMPLES = 1000000 };

struct batch {
	struct session *session;
	struct query query;
	struct output *output; // NULL when only a recording is made
	struct total *total;   // or NULL
	bool stopping;
	bool asked_to_stop; // a signal has been passed on to the command
};

// A recording knows which task ran on which CPU only if it was made with that in mind.
static bool check_replay_fits(const struct query *query, const struct snapshot *snapshot,
			      struct error *err)
{
	bool by_place = grouping_is_by_place(query->by);
	bool fits = !(by_place && selection_limits_tasks(query->selection));

	FOR_EACH (cpu, &snapshot->cpus)
		fits &= by_place || selection_has_cpu(query->selection, cpu->cpu);
	if (fits || snapshot->per_cpu)
		return true;
	fail_usage(err, "the recording does not say how each task's counts divide among CPUs");
	return error_suggest(err, "use -C only with --by cpu, and -p, -u or -G only without");
}

static bool report(struct batch *batch, const struct snapshot *snapshot, struct error *err)
{
	if (!batch->output || !snapshot)
		return true;

	AUTO(table) struct table *table = table_build(snapshot, &batch->query, err);
	return table && output_write(batch->output, table, err);
}

// Counts of different sets do not add up, so each part of such a recording gets its own total.
static bool add_to_total(struct batch *batch, const struct snapshot *snapshot, struct error *err)
{
	const struct snapshot *sum = total_snapshot(batch->total);

	if (sum && sum->schema != snapshot->schema && !report(batch, sum, err))
		return false;
	total_add(batch->total, snapshot);
	return true;
}

static bool deliver(struct batch *batch, const struct snapshot *snapshot, struct error *err)
{
	if (batch->session->options->replay && !check_replay_fits(&batch->query, snapshot, err))
		return false;

	signals_begin_blocking_write();
	bool written =
		session_record(batch->session, snapshot, true, err) &&
		(batch->total ? add_to_total(batch, snapshot, err) : report(batch, snapshot, err));
	signals_end_blocking_write();
	return written;
}

static bool take(struct batch *batch, struct error *err)
{
	struct session *session = batch->session;
	const struct source_ops *ops = session->source->ops;
	AUTO(snapshot) struct snapshot *snapshot = NULL;
	enum source_step step = session_take(session, &snapshot, err);

	batch->stopping |= step == SOURCE_END || session_is_complete(session) ||
			   (ops->has_ended && ops->has_ended(session->source));
	if (step != SOURCE_SNAPSHOT)
		return step != SOURCE_FAILED;
	session_schedule(session,
			 session->options->replay ? 0 : session->options->preferences.delay);
	return deliver(batch, snapshot, err);
}

// While a command runs, it decides when the run ends. A second signal to pmutop alone overrules it,
// as does one that the command was started to ignore.
static void read_signals(struct batch *batch)
{
	struct command *command = &batch->session->command;
	bool from_keyboard;

	for (int number; (number = signals_read(&batch->session->signals, &from_keyboard));) {
		if (!signal_asks_to_stop(number) || (command->pid && from_keyboard))
			continue;
		batch->stopping |= !command->pid || batch->asked_to_stop ||
				   (number == SIGINT && batch->session->signals.interrupt_ignored);
		batch->asked_to_stop = true;
		command_signal(command, number);
	}
	command_check(command);
	batch->stopping |= command->ended;
}

static bool loop(struct batch *batch, struct error *err)
{
	struct session *session = batch->session;
	const struct options *options = session->options;
	bool last_part_counts = !options->replay && (options->total || options->command);

	session_schedule_from_now(session, options->replay ? 0 : options->preferences.delay);
	while (!batch->stopping) {
		struct wakeup wakeup = session_wait(session, NULL, 0, -1);

		if (wakeup.errnum)
			return fail(err, wakeup.errnum, "cannot wait for the next interval");
		if (wakeup.signalled)
			read_signals(batch);
		if ((batch->stopping ? last_part_counts : wakeup.due) && !take(batch, err))
			return false;
	}
	return true;
}

static void mention_cut(struct source *source)
{
	if (source->ops->timeline && source->ops->timeline(source).cut)
		fputs("pmutop: the recording ends in an unfinished interval, which is left out\n",
		      stderr);
}

// What was counted before a failure is still reported.
static bool measure(struct batch *batch, struct error *err)
{
	struct error later;
	bool counted = loop(batch, err);

	signals_begin_blocking_write();
	bool reported = !batch->total ||
			report(batch, total_snapshot(batch->total), counted ? err : &later);
	signals_end_blocking_write();
	mention_cut(batch->session->source);
	return counted && reported && session_stop_recording(batch->session, err);
}

static bool prepare(struct batch *batch, struct error *err)
{
	const struct options *options = batch->session->options;
	const char *path =
		options->output && strcmp(options->output, "-") != 0 ? options->output : NULL;
	struct output_setup setup = { options->format, path, batch->query.by, options->symbols,
				      options->total };

	if (!session_check_query(batch->session, &batch->query, err))
		return false;
	if (options->total)
		batch->total = total_create(TOTAL_MOST_RECORDS, TOTAL_MOST_SAMPLES, 0);
	if ((path || !options_record_to_stdout(options)) &&
	    !(batch->output = output_open(&setup, err)))
		return false;
	return (!options->record ||
		session_start_recording(batch->session, options->record, err)) &&
	       command_release(&batch->session->command, err);
}

bool run_batch(struct session *session, struct error *err)
{
	struct batch batch = { session, options_query(session->options) };
	struct error later;
	bool started = prepare(&batch, err), done = started && measure(&batch, err);

	done &= output_close(batch.output, done ? err : &later);
	total_destroy(batch.total);
	if (done || err->errnum == EPIPE)
		return true;
	// Our failure is no reason to end the user's job.
	if (started)
		session->command.spared = true;
	return false;
}
