// What the screen and batch loops share: the source, its clock, the command and the recording.
#pragma once

#include "app/command.h"
#include "app/options.h"
#include "app/signals.h"
#include "output/recorder.h"

#include <poll.h>

struct session {
	const struct options *options;
	struct signals signals;
	struct source *source;
	struct command command;
	struct recorder *recorder;	    // or NULL
	ARRAY(struct snapshot *) unwritten; // they wait for function names
	uint64_t due_ns;		    // when to take the next snapshot; UINT64_MAX for never
	bool starved;			    // it was due, but the source had none
	unsigned taken;
};

// A command is prepared, not yet released. Close the session after a failure too.
MUST_USE bool session_open(struct session *session, const struct options *options,
			   struct error *err);
void session_close(struct session *session);

// Refuses a sort key or condition that the set does not have. A replay is not checked.
MUST_USE bool session_check_query(const struct session *session, const struct query *query,
				  struct error *err);

// The next snapshot is due `seconds` after the last one was, or from now if that is long past.
void session_schedule(struct session *session, double seconds);
void session_schedule_from_now(struct session *session, double seconds);

struct wakeup {
	bool due, signalled;
	bool names; // function names have arrived
	int errnum; // or 0; waiting itself failed
};

// Waits for the clock, a signal, the source, `timeout_ms` (unless -1) or one of at most two `more`.
struct wakeup session_wait(struct session *session, struct pollfd *more, int more_count,
			   int timeout_ms);

enum source_step session_take(struct session *session, struct snapshot **out, struct error *err);
// True once -n intervals have been taken.
bool session_is_complete(const struct session *session);

MUST_USE bool session_start_recording(struct session *session, const char *path, struct error *err);
// Queues `snapshot` unless it is NULL, and writes what has its names; with `wait`, all of it.
// A failure ends the recording.
MUST_USE bool session_record(struct session *session, const struct snapshot *snapshot, bool wait,
			     struct error *err);
MUST_USE bool session_stop_recording(struct session *session, struct error *err);
