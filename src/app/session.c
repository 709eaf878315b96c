#include "app/session.h"

#include "app/privilege.h"
#include "kernel/kernel.h"

#include <errno.h>

// Snapshots that may wait for function names before the recording waits for them instead.
enum { MAX_UNWRITTEN = 16, MAX_MORE_DESCRIPTORS = 2 };

static bool prepare_command(struct session *session, char *const *argv, struct error *err)
{
	const struct options *options = session->options;
	enum command_streams streams = !options->batch			   ? STREAMS_TO_PANE
				       : options_record_to_stdout(options) ? STREAMS_TO_STDERR
									   : STREAMS_OWN;

	return command_prepare(&session->command, argv, options->environment,
			       &session->signals.original_mask, streams, err);
}

static bool open_live(struct session *session, struct error *err)
{
	const struct options *options = session->options;
	bool some_tasks = options->command || selection_limits_tasks(&options->selection);
	bool by_place = options->batch && grouping_is_by_place(options->preferences.by);

	// Before the source opens anything or raises a limit, so that the command inherits neither.
	if (options->command && !prepare_command(session, options->command, err))
		return false;

	struct live_setup setup = {
		.engine = options->engine,
		.selection = &options->selection,
		.command_pid = session->command.pid,
		.total = options->total,
		.per_cpu = by_place && some_tasks,
		.only_cpus = by_place && !some_tasks && !options->record,
	};
	return (session->source = live_open(&setup, &options->request, err));
}

static bool open_source(struct session *session, struct error *err)
{
	const struct options *options = session->options;

	if (options->replay)
		return (session->source = replay_open(options->replay, err));
	if (!options->simulate)
		return open_live(session, err);
	session->source = simulate_open(options->command, &options->request, err);
	return session->source && prepare_command(session, simulate_command(session->source), err);
}

bool session_open(struct session *session, const struct options *options, struct error *err)
{
	*session = (struct session){ .options = options, .due_ns = UINT64_MAX };
	return signals_open(&session->signals, !options->batch, err) && open_source(session, err);
}

void session_close(struct session *session)
{
	struct error ignored;

	// A run that went well has stopped its recording already, and heard of any failure.
	(void)!session_stop_recording(session, &ignored);
	free(session->unwritten.items);
	command_finish(&session->command);
	source_close(session->source);
	signals_close(&session->signals);
}

bool session_check_query(const struct session *session, const struct query *query,
			 struct error *err)
{
	struct source *source = session->source;
	const struct schema *schema = source->ops->schema ? source->ops->schema(source) : NULL;

	if (!schema)
		return true;

	AUTO(snapshot) struct snapshot *empty = snapshot_create(schema);
	AUTO(table) struct table *table = table_build(empty, query, err);
	return table;
}

void session_schedule_from_now(struct session *session, double seconds)
{
	session->due_ns = kernel_now_ns() + (uint64_t)(seconds * 1e9);
}

void session_schedule(struct session *session, double seconds)
{
	uint64_t delay_ns = (uint64_t)(seconds * 1e9), now_ns = kernel_now_ns();

	if (session->due_ns > now_ns || now_ns - session->due_ns > delay_ns / 2)
		session->due_ns = now_ns;
	session->due_ns += delay_ns;
}

static uint64_t wait_ns(const struct session *session, uint64_t tend_ns, int timeout_ms)
{
	uint64_t now_ns = kernel_now_ns();
	uint64_t due_ns = session->starved ? tend_ns : MIN(session->due_ns, tend_ns);
	uint64_t until_due = MAX(due_ns, now_ns) - now_ns;

	return MIN(until_due, timeout_ms < 0 ? 3600 * 1000000000ULL : timeout_ms * 1000000ULL);
}

struct wakeup session_wait(struct session *session, struct pollfd *more, int more_count,
			   int timeout_ms)
{
	const struct source_ops *ops = session->source->ops;
	// A stream that is readable before its turn has nothing for us to do yet.
	bool watch_source = ops->descriptor && (session->starved || !session->options->replay);
	struct pollfd fds[2 + MAX_MORE_DESCRIPTORS] = {
		{ session->signals.fd, POLLIN },
		{ watch_source ? ops->descriptor(session->source) : -1, POLLIN },
	};
	uint64_t ns =
		wait_ns(session, ops->tend ? ops->tend(session->source) : UINT64_MAX, timeout_ms);

	for (int i = 0; i < more_count; i++)
		fds[2 + i] = (struct pollfd){ more[i].fd, more[i].events };
	if (ppoll(fds, 2 + more_count, &(struct timespec){ ns / 1000000000, ns % 1000000000 },
		  NULL) < 0 &&
	    errno != EINTR)
		return (struct wakeup){ .errnum = errno };
	for (int i = 0; i < more_count; i++)
		more[i].revents = fds[2 + i].revents;

	struct wakeup wakeup = { .signalled = fds[0].revents };
	if (fds[1].revents) {
		session->starved = false;
		wakeup.names = ops->pump && ops->pump(session->source);
	}
	wakeup.due = !session->starved && kernel_now_ns() >= session->due_ns;
	return wakeup;
}

enum source_step session_take(struct session *session, struct snapshot **out, struct error *err)
{
	struct source *source = session->source;
	enum source_step step = source->ops->next(source, out, err);

	session->starved = step == SOURCE_WAIT && source->ops->descriptor(source) >= 0;
	session->taken += step == SOURCE_SNAPSHOT;
	return step;
}

bool session_is_complete(const struct session *session)
{
	return session->options->iterations && session->taken >= session->options->iterations;
}

bool session_start_recording(struct session *session, const char *path, struct error *err)
{
	privilege_act_as_owner(path, true);
	session->recorder = recorder_open(path, err);
	privilege_act_as_self();
	return session->recorder;
}

static void forget_oldest(struct session *session)
{
	struct snapshot **queue = session->unwritten.items;

	snapshot_release(*queue);
	memmove(queue, queue + 1, --session->unwritten.count * sizeof *queue);
}

bool session_record(struct session *session, const struct snapshot *snapshot, bool wait,
		    struct error *err)
{
	if (!session->recorder)
		return true;
	if (snapshot)
		*ARRAY_ADD(&session->unwritten) = snapshot_share(snapshot);
	while (session->unwritten.count > 0) {
		const struct snapshot *oldest = session->unwritten.items[0];

		if (!wait && session->unwritten.count <= MAX_UNWRITTEN &&
		    !recorder_is_ready_for(oldest))
			break;
		if (!recorder_write(session->recorder, oldest, err)) {
			while (session->unwritten.count > 0)
				forget_oldest(session);
			(void)!recorder_close(TAKE(session->recorder), &(struct error){ 0 });
			return false;
		}
		forget_oldest(session);
	}
	return true;
}

bool session_stop_recording(struct session *session, struct error *err)
{
	return session_record(session, NULL, true, err) &&
	       recorder_close(TAKE(session->recorder), err);
}
