// One interval as plain data. A source fills it; from then on it is shared and unchanged.
#pragma once

#include "model/module.h"
#include "model/process.h"
#include "model/schema.h"

enum { TASK_NAME_SIZE = 48, MAX_SAMPLE_EVENTS = 4, MAX_STACK_DEPTH = 128 };

// `enabled_ns` is the time that should have been counted, and `running_ns` the part that was.
// So a task that ran with no event open has its CPU time as enabled and 0 as running, and on a
// hybrid CPU the time spent on another kind of core is in neither.
struct reading {
	uint64_t count, enabled_ns, running_ns;
};

static inline void reading_add(struct reading *sum, struct reading more)
{
	sum->count += more.count;
	sum->enabled_ns += more.enabled_ns;
	sum->running_ns += more.running_ns;
}

// What happened in the interval, unscaled.
struct counts {
	enum reason builtins_missing; // the reason for the quantities in `absent`
	uint32_t absent;	      // a bit for each enum builtin that could not be had
	enum reason events_missing;   // why no event was counted here; else REASON_NONE
	uint64_t builtin[BUILTIN_COUNT];
	// A command's inherited events cannot be divided among its threads, so one record has them:
	// the CPU time whose events are in another record or lost, and others' whose events are in
	// this one.
	uint64_t lent_ns, borrowed_ns;
	struct reading readings[]; // one for each counter of the schema
};

// One thread, or a whole process when `tid` is 0.
struct record {
	struct process *process;
	// In a total, or NULL: what the process was at the time, if it has since changed its name,
	// owner or cgroup. It has an id of its own.
	struct process *former;
	uint64_t id; // of the thread; never reused
	int tid;
	int cpu;	  // where it last ran; -1 if unknown
	unsigned threads; // how many it stands for; snapshot_add_record() sets 1
	unsigned folded;  // exited processes that a total has merged into this one
	bool exited;	  // the thread; process->exited tells of the whole process
	char name[TASK_NAME_SIZE];
	struct counts *counts;
};

// Everything that ran on one CPU, in or out of the scope. Its CPU time leaves out idle time.
struct cpu_record {
	int cpu, core, socket, node; // `core` is unique in the machine
	unsigned kind;
	bool offline;
	uint64_t interval_ns;
	struct counts *counts;
};

// What became of a counter in this interval. Groups may be split while running.
struct counter_state {
	unsigned group;
	enum reason missing; // set if it opened but cannot count, or no longer opens
};

struct frame {
	struct module *module;
	uint64_t offset;
};

// Samples that share a record, CPU, event and stack.
struct sample {
	uint32_t record;		 // index
	int cpu;			 // -1 if unknown
	uint8_t event;			 // index into sampling.events
	bool cut;			 // the stack looks incomplete
	uint16_t depth;			 // at least 1
	uint64_t count;			 // 0 for an estimate of time that could not be sampled
	uint64_t weight;		 // the sum of their periods; shares come from this
	const struct frame *frames;	 // the sampled instruction first, then its callers
	const struct function *function; // of the first frame; a memo that windows fill in
};

struct sampling {
	unsigned event_count; // 0 when sampling is off
	struct {
		char name[64];
		bool precise;
	} events[MAX_SAMPLE_EVENTS];
	unsigned frequency;
	bool call_graph;
	uint64_t lost, throttled;
};

// One line for the user: why something is missing, and the remedy.
struct notice {
	enum notice_topic { NOTICE_COUNTING, NOTICE_SAMPLING, NOTICE_TOPIC_COUNT } topic;
	const char *text;
};

struct snapshot {
	unsigned references;
	struct schema *schema;
	double time; // the end of the interval, in seconds since 1970
	uint64_t interval_ns;
	char engine[16]; // "bpf", "task", "simulate"
	char scope[96];	 // what is counted: "all tasks", "own tasks", "pid 4711"
	bool per_cpu;	 // a thread has a record for each CPU that it ran on
	// Only some tasks were looked at (-p, a command), so the CPUs did more than the records
	// say.
	bool partial;
	ARRAY(struct record) records;
	ARRAY(struct cpu_record) cpus;
	struct counter_state *counter_states; // one for each counter
	struct sampling sampling;
	ARRAY(struct sample) samples;
	ARRAY(struct notice) notices; // the most important first
	uint64_t uncounted_tasks;     // ran, but were left without events or a row
	uint64_t own_cpu_ns;	      // what pmutop itself used
	uint64_t read_cost_ns;	      // estimated time that counter reads added to context switches
	struct objalloc *arena;
	size_t arena_bytes;
};

struct snapshot *snapshot_create(const struct schema *schema);
struct snapshot *snapshot_share(const struct snapshot *snapshot);
void snapshot_release(struct snapshot *snapshot); // accepts NULL
DEFINE_CLEANUP(snapshot, snapshot_release)

// Each adds an item with zeroed counts, which lasts until the next of its kind is added.
struct record *snapshot_add_record(struct snapshot *snapshot, const struct process *process,
				   uint64_t id, int tid, const char *name);
struct cpu_record *snapshot_add_cpu(struct snapshot *snapshot, int cpu);
// Copies the sample and its frames, and shares their modules.
void snapshot_add_sample(struct snapshot *snapshot, const struct sample *sample);
// Cleans the text, and drops a notice that is already there.
PRINTF_LIKE(3)
void snapshot_add_notice(struct snapshot *snapshot, enum notice_topic topic, const char *format,
			 ...);

// Roughly the memory that it holds.
size_t snapshot_bytes(const struct snapshot *snapshot);

void counts_add(struct counts *sum, const struct counts *more, const struct schema *schema);
// True if it had CPU time or counted any event.
bool counts_ran(const struct counts *counts, const struct schema *schema);
