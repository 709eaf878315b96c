#include "command.h"

#include "charge.h"
#include "family.h"

// Less than this is only the gap between two readings of one task.
static const uint64_t LEAST_REST_NS = 50000;
// /proc cuts the times of reaped children to whole ticks.
static const uint64_t LEAST_LOSS_NS = 30000000;

struct command {
	int pid;
	struct process *identity;
	struct inherited events;
	uint64_t earlier_ns;	// the time that they had seen at the refresh before
	struct usage accounted; // what the family had used at first, and what records have said
	uint64_t lost_ns;	// what records have said of children that nobody waited for
	bool ignores_children;	// a process of the family was seen to
	bool switches_owed;	// an earlier interval lacked some
	bool end_recorded;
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

void command_destroy(struct command *command)
{
	if (!command)
		return;
	inherited_close(&command->events);
	process_release(command->identity);
	free(command);
}

struct inherited *command_events(struct command *command)
{
	return &command->events;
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
	round->inherited = command->events.meters.count > 0;
}

// The kernel tells of the switches of tasks that have exited only when the command has too.
static struct usage find_rest(struct command *command, const struct census *census,
			      const struct round *round)
{
	struct family_total total = { usage_of_time(command->events.chosen_ns) };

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
	uint64_t seen_ns =
		command->identity->exited ? command->events.chosen_ns : command->earlier_ns;

	command->earlier_ns = command->events.chosen_ns;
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

// The loss shows in the time of threads that are alive, or else in that of the whole run.
static void record_events(struct command *command, const struct round *round, uint64_t seen_ns)
{
	uint64_t used_ns = 0, living_ns = 0, own_ns = 0;
	struct counts *counts = inherited_hand_over(&command->events, round->snapshot);

	FOR_EACH (record, &round->snapshot->records) {
		used_ns += usage_visible_ns(record->counts->builtin);
		if (record->tid && !record->exited)
			living_ns += usage_visible_ns(record->counts->builtin);
		if (record->counts != counts)
			own_ns += record->counts->builtin[BUILTIN_CPU_NS] - record->counts->lent_ns;
	}
	if (events_were_taken(round, living_ns, seen_ns) ||
	    (used_ns > 2 * seen_ns &&
	     events_were_taken(round, usage_visible_ns(command->accounted.builtin),
			       command->events.chosen_ns)))
		counts_mark_taken(counts, count_since(seen_ns, own_ns), round);
}

void command_end_round(struct command *command, const struct census *census,
		       const struct round *round)
{
	struct snapshot *snapshot = round->snapshot;
	size_t counters = snapshot->schema->counters.count;

	if (round->setup->per_cpu) {
		FOR_EACH (meter, &command->events.meters)
			charge_each_cpu(*meter, &(struct charge){ 0 }, NULL, round);
		return;
	}
	uint64_t seen_ns = inherited_read(&command->events, round);

	FOR_EACH (record, &snapshot->records)
		usage_add(&command->accounted, record->counts->builtin);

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
