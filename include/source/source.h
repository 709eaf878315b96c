// Where snapshots come from: this machine, a recording or a simulator.
#pragma once

#include "model/request.h"
#include "model/selection.h"
#include "model/snapshot.h"

struct source {
	const struct source_ops *ops;
};

enum source_step {
	SOURCE_SNAPSHOT,
	SOURCE_WAIT, // none yet: ask again when the descriptor is readable, or at once if it is -1
	SOURCE_END,
	SOURCE_FAILED,
};

// Where a replay stands.
struct timeline {
	size_t position, length; // intervals handed out, and known so far
	bool seekable;
	bool cut; // `next` has found the end in the middle of an interval, which is left out
};

// Those marked optional may be NULL.
struct source_ops {
	// Ends the interval, or reads the next one. The caller releases *out.
	enum source_step (*next)(struct source *source, struct snapshot **out, struct error *err);
	// Optional. True if `next` is sure to give SOURCE_END, so that nobody need wait for that.
	bool (*has_ended)(struct source *source);
	// Optional. On failure the old request stays in force. Where a live source changes its
	// schema, it ends the interval, and that is what `next` gives first.
	bool (*configure)(struct source *source, const struct request *request, struct error *err);
	// Optional. What the next snapshot will mean; borrowed.
	const struct schema *(*schema)(struct source *source);
	// Optional. Readable when `pump` has work or `next` may have stopped waiting; else -1.
	int (*descriptor)(struct source *source);
	bool (*pump)(struct source *source); // optional; true if the screen should be drawn again
	// Optional. Does what is due between refreshes, and returns when more will be, or
	// UINT64_MAX.
	uint64_t (*tend)(struct source *source);
	// Optional. The sets, and the events, that could be chosen.
	void (*offer_sets)(struct source *source, struct offers *out);
	void (*offer_events)(struct source *source, struct offers *out);
	// Replay only. After a seek, `next` gives the interval of that index.
	struct timeline (*timeline)(struct source *source);
	bool (*seek)(struct source *source, size_t index, struct error *err);
	void (*close)(struct source *source);
};

static inline void source_close(struct source *source)
{
	if (source)
		source->ops->close(source);
}
DEFINE_CLEANUP(source, source_close)

enum engine_choice { ENGINE_AUTO, ENGINE_BPF, ENGINE_TASK, ENGINE_CHOICE_COUNT };

struct live_setup {
	enum engine_choice engine;
	const struct selection *selection; // borrowed, never NULL
	int command_pid;		   // these three are as in struct engine_setup
	bool per_cpu, only_cpus;
	bool total; // only the sum of the intervals is shown (--total)
};

struct source *live_open(const struct live_setup *setup, const struct request *request,
			 struct error *err);

// "-" is standard input.
struct source *replay_open(const char *path, struct error *err);

// Prepares to run `command` under callgrind. The caller starts simulate_command(), which the
// source owns, and calls `next` once more after that has ended.
struct source *simulate_open(char *const *command, const struct request *request,
			     struct error *err);
char *const *simulate_command(const struct source *source);
