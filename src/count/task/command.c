#include "command.h"

#include "charge.h"
#include "family.h"

#include <errno.h>

// Less than this is only the gap between two readings of one task.
static const uint64_t LEAST_REST_NS = 50000;
// /proc cuts the times of reaped children to whole ticks.
static const uint64_t LEAST_LOSS_NS = 30000000;

struct meters {
	struct meter **items;
	size_t count, capacity;
};

struct command {
	int pid;
	struct process *identity;
	bool started;  // its events no longer wait for its exec
	bool counting; // they have begun to count, or were opened after that
	struct meters meters;
	uint64_t chosen_ns;	// the time that they have seen
	uint64_t earlier_ns;	// and had at the refresh before
	struct usage accounted; // what the family had used at first, and what records have said
	uint64_t lost_ns;	// what records have said of children that nobody waited for
	bool ignores_children;	// a process of the family was seen to
	bool switches_owed;	// an earlier interval lacked some
	bool end_recorded;
	// What the inherited events have counted, and what records have said of that.
	struct reading counted[MAX_COUNTERS], recorded[MAX_COUNTERS];
};

struct command *command_create(const struct engine_setup *setup, const struct census *census,
			       const struct metering *metering, struct error *err)
{
	const struct process *identity = tasks_find(setup->tasks, setup->command_pid);

	if (!identity) {
		fail(err, 0, "cannot find the command's process %d in /proc", setup->command_pid);
		return NULL;
	}

	struct command *command = NEW(struct command);

	command->pid = setup->command_pid;
	command->identity = process_share(identity);
	if (metering->cpus.count == 0)
		command->accounted = total_of_family(census).usage;
	return command;
}

static void close_meters(struct meters *meters)
{
	FOR_EACH (meter, meters)
		meter_close(*meter);
	free(meters->items);
	*meters = (struct meters){ 0 };
}

void command_destroy(struct command *command)
{
	if (!command)
		return;
	close_meters(&command->meters);
	process_release(command->identity);
	free(command);
}

struct opening {
	const struct metering *metering;
	bool on_exec, failed;
	struct meters meters;
	struct error *err;
};

static void open_on_process(struct watched_process *process, void *context)
{
	struct opening *opening = context;

	FOR_EACH (thread, &process->threads) {
		struct group_target target = { thread->tid, .inherit = true,
					       .enable_on_exec = opening->on_exec };
		struct meter *meter = opening->failed
					      ? NULL
					      : meter_open(opening->metering, target, opening->err);

		if (meter)
			*ARRAY_ADD(&opening->meters) = meter;
		else
			opening->failed = opening->err->errnum != ESRCH;
	}
}

bool command_open_events(struct command *command, const struct census *census,
			 const struct metering *metering, struct error *err)
{
	struct opening opening = { metering, !command->started, .err = err };

	command->started = true;
	if (meter_descriptors(metering))
		census_visit(census, open_on_process, &opening);
	close_meters(opening.failed ? &opening.meters : &command->meters);
	// With no event to count, a refused clock is no failure.
	if (opening.failed)
		return metering->plan->schema->counters.count == 0 && metering->cpus.count == 0;
	command->meters = opening.meters;
	command->counting = !opening.on_exec;
	memset(command->counted, 0, sizeof command->counted);
	memset(command->recorded, 0, sizeof command->recorded);
	return true;
}

bool command_take_turn(struct command *command, struct turn turn)
{
	FOR_EACH (meter, &command->meters) {
		command->counting = command->counting || meter_has_started(*meter);
		if (command->counting)
			meter_take_turn(*meter, turn);
	}
	return command->counting;
}

void command_begin_round(struct command *command, struct round *round)
{
	struct tasks *tasks = round->setup->tasks;
	const struct process *now = NULL;
	struct proc_stat stat;

	if (!command->identity->exited) {
		if (proc_read_stat(command->pid, 0, &stat))
			now = tasks_observe(tasks, command->pid, &stat);
		if (!now || now->id != command->identity->id)
			now = tasks_note_exit(tasks, command->identity);
		process_release(command->identity);
		command->identity = process_share(now);
	}
	round->command = command->identity;
	round->inherited = command->meters.count > 0;
}

// Returns the time that they have seen since the last call.
static uint64_t read_events(struct command *command, const struct round *round)
{
	struct reading readings[MAX_COUNTERS] = { 0 };
	uint64_t before_ns = command->chosen_ns;

	FOR_EACH (meter, &command->meters)
		command->chosen_ns += meter_read(*meter, readings).chosen_ns;
	watchdog_observe(round->watchdog, readings);
	for (size_t i = 0; i < round->snapshot->schema->counters.count; i++)
		reading_add(&command->counted[i], readings[i]);
	return command->chosen_ns - before_ns;
}

// A thread's own events are read a moment before the inherited ones, so what it counted in that
// moment has been recorded already, as part of the rest.
static void note_reading(struct command *command, size_t counter, struct reading *reading)
{
	const struct reading *counted = &command->counted[counter];
	struct reading *recorded = &command->recorded[counter];

	if (counted->running_ns && counted->running_ns == counted->enabled_ns)
		reading->count = MIN(reading->count, reading_since(*counted, *recorded).count);
	reading_add(recorded, *reading);
}

static void note_records(struct command *command, const struct snapshot *snapshot)
{
	FOR_EACH (record, &snapshot->records) {
		usage_add(&command->accounted, record->counts->builtin);
		for (size_t i = 0; i < snapshot->schema->counters.count; i++)
			note_reading(command, i, &record->counts->readings[i]);
	}
}

// The kernel tells of the switches of tasks that have exited only when the command has too.
static struct usage find_rest(struct command *command, const struct census *census,
			      const struct round *round)
{
	struct family_total total = { usage_of_time(command->chosen_ns) };

	if (round->metering->cpus.count == 0)
		total = total_of_family(census);
	if ((total.alive || command->switches_owed) && !round->setup->total)
		total.usage.absent |= SWITCH_BUILTINS;

	struct usage rest = usage_since(&total.usage, &command->accounted);

	if (rest.builtin[BUILTIN_CPU_NS] < LEAST_REST_NS &&
	    (total.alive || !rest.builtin[BUILTIN_FAULTS]))
		return (struct usage){ 0 };
	command->switches_owed |= total.alive;
	usage_add(&command->accounted, rest.builtin);
	return rest;
}

static void note_ignoring(struct watched_process *process, void *command)
{
	((struct command *)command)->ignores_children |= process->ignores_children;
}

// The kernel drops the figures of a child whose parent ignores SIGCHLD, so only the inherited
// events know of its time. Theirs includes what a hypervisor stole, so where no such parent was
// seen, only a wide gap is believed.
static void record_lost_time(struct command *command, const struct census *census,
			     const struct round *round)
{
	uint64_t known_ns = command->accounted.builtin[BUILTIN_CPU_NS] + command->lost_ns;
	// While the family runs, /proc may be a refresh behind the events.
	uint64_t seen_ns = command->identity->exited ? command->chosen_ns : command->earlier_ns;

	command->earlier_ns = command->chosen_ns;
	census_visit(census, note_ignoring, command);
	if (seen_ns <= known_ns + LEAST_LOSS_NS ||
	    (!command->ignores_children && seen_ns < 2 * known_ns))
		return;

	struct usage lost = usage_of_time(seen_ns - known_ns);

	command->lost_ns += lost.builtin[BUILTIN_CPU_NS];
	usage_store(&lost,
		    snapshot_add_rest(round->snapshot, round->command, "[other tasks]")->counts);
	snapshot_add_notice(round->snapshot, NOTICE_COUNTING,
			    "nothing waited for some children, so their faults and switches are "
			    "not counted; the bpf engine counts them");
}

// The last record takes the events that no thread's own have counted.
static struct counts *hand_over_events(struct command *command, struct snapshot *snapshot)
{
	struct counts *counts = snapshot->records.items[snapshot->records.count - 1].counts;

	counts->lent_ns = 0;
	FOR_EACH (record, &snapshot->records)
		counts->borrowed_ns += record->counts->lent_ns;
	for (size_t i = 0; i < snapshot->schema->counters.count; i++) {
		struct reading rest = reading_since(command->counted[i], command->recorded[i]);

		reading_add(&counts->readings[i], rest);
		reading_add(&command->recorded[i], rest);
	}
	return counts;
}

// The kernel takes a task's events away when it runs a program that changes its user or that it
// may not read, and says nothing. They also miss exits and part of each switch, so only a wide gap
// is believed: in the time of threads that are alive, or else in the whole run.
static bool events_were_taken(const struct command *command, const struct round *round,
			      uint64_t seen_ns)
{
	uint64_t kinds = MAX(round->snapshot->schema->kinds.count, 1), used_ns = 0, living_ns = 0;
	uint64_t known_ns = command->accounted.builtin[BUILTIN_CPU_NS];

	FOR_EACH (record, &round->snapshot->records) {
		used_ns += record->counts->builtin[BUILTIN_CPU_NS];
		living_ns += record->tid && !record->exited
				     ? record->counts->builtin[BUILTIN_CPU_NS]
				     : 0;
	}
	return round->metering->cpus.count == 0 && used_ns > 2 * kinds * seen_ns &&
	       (living_ns > LEAST_LOSS_NS + 4 * kinds * seen_ns ||
		known_ns > LEAST_LOSS_NS + 2 * kinds * command->chosen_ns);
}

static void record_events(struct command *command, const struct round *round, uint64_t seen_ns)
{
	struct counts *counts = hand_over_events(command, round->snapshot);

	if (!events_were_taken(command, round, seen_ns))
		return;
	counts_mark_uncounted(counts, round->snapshot->schema, REASON_DENIED);
	snapshot_add_notice(
		round->snapshot, NOTICE_COUNTING,
		"no events or functions for a set-user-ID or unreadable program; run as root");
}

void command_end_round(struct command *command, const struct census *census,
		       const struct round *round)
{
	struct snapshot *snapshot = round->snapshot;
	size_t counters = snapshot->schema->counters.count;

	if (round->setup->per_cpu) {
		FOR_EACH (meter, &command->meters)
			charge_each_cpu(*meter, &(struct charge){ 0 }, NULL, round);
		return;
	}
	uint64_t seen_ns = read_events(command, round);

	note_records(command, snapshot);

	struct usage rest = find_rest(command, census, round);

	// Its end, and its last events, need a record even if they took no time that /proc shows.
	bool quiet_end =
		round->command->exited && !command->end_recorded && !snapshot->records.count;

	command->end_recorded = round->command->exited;
	// Where one thread did everything, the inherited events are its own.
	if (rest.absent || quiet_end ||
	    (snapshot->records.count > 1 && counters && round->inherited)) {
		struct record *record =
			snapshot_add_rest(snapshot, round->command, "[other tasks]");

		record->threads = rest.absent != 0;
		usage_store(&rest, record->counts);
		if (!round->inherited)
			counts_mark_uncounted(record->counts, snapshot->schema, REASON_NOT_COUNTED);
	}
	record_lost_time(command, census, round);
	if (snapshot->records.count && round->inherited)
		record_events(command, round, seen_ns);
}
