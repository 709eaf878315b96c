#include "charge.h"

#include <sched.h>

enum place { PLACE_CHOSEN, PLACE_ELSEWHERE, PLACE_UNKNOWN };
enum { MAX_CPUS = 8192 };
// Events miss exits too, so only a wide gap is believed.
enum { LEAST_TAKEN_NS = 30000000, TAKEN_RATIO = 4 };
// No id of a task has it.
static const uint64_t REST_ID_BIT = 1ULL << 62;

struct affinity {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
	int count, chosen; // CPUs that it allows, and the chosen ones among them
};

static bool affinity_has(const struct affinity *affinity, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof affinity->sets, affinity->sets);
}

// A task that is gone may have been anywhere.
static struct affinity affinity_of(const struct charge *charge,
				   const struct watched_process *process, const struct round *round)
{
	int tid = charge->thread ? charge->thread->tid : (int)process->pid;
	struct affinity affinity = { 0 };

	if (sched_getaffinity(tid, sizeof affinity.sets, affinity.sets) < 0)
		memset(affinity.sets, 0xff, sizeof affinity.sets);
	affinity.count = CPU_COUNT_S(sizeof affinity.sets, affinity.sets);
	FOR_EACH (cpu, &round->metering->cpus)
		affinity.chosen += affinity_has(&affinity, *cpu);
	return affinity;
}

static bool stayed_on_one_cpu(const struct charge *charge)
{
	return charge->thread && !(charge->used.absent & BUILTIN_BIT(BUILTIN_MIGRATIONS)) &&
	       charge->used.builtin[BUILTIN_MIGRATIONS] == 0;
}

// /proc does not split a thread's figures by CPU, but often they all belong on one side.
static enum place place_of(const struct charge *charge, const struct watched_process *process,
			   const struct round *round)
{
	const struct watched_thread *thread = charge->thread;

	if (round->metering->cpus.count == 0)
		return PLACE_CHOSEN;
	if (stayed_on_one_cpu(charge))
		return selection_has_cpu(round->setup->selection, thread->cpu) ? PLACE_CHOSEN
									       : PLACE_ELSEWHERE;
	// A thread that has moved may have had its affinity changed.
	if (thread && thread->meter)
		return PLACE_UNKNOWN;

	struct affinity affinity = affinity_of(charge, process, round);

	if (affinity.chosen == 0)
		return PLACE_ELSEWHERE;
	return affinity.chosen == affinity.count ? PLACE_CHOSEN : PLACE_UNKNOWN;
}

void counts_mark_uncounted(struct counts *counts, const struct schema *schema, enum reason reason)
{
	if (schema->counters.count)
		counts->events_missing = reason;
	for (size_t i = 0; i < schema->counters.count; i++)
		counts->readings[i] =
			(struct reading){ .enabled_ns = counts->builtin[BUILTIN_CPU_NS] };
}

// On a hybrid CPU, the time seen is that on one kind of core.
bool events_were_taken(const struct round *round, uint64_t visible_ns, uint64_t seen_ns)
{
	uint64_t kinds = MAX(round->snapshot->schema->kinds.count, 1);

	return round->metering->cpus.count == 0 &&
	       visible_ns > LEAST_TAKEN_NS + TAKEN_RATIO * kinds * seen_ns;
}

void counts_mark_taken(struct counts *counts, uint64_t seen_ns, const struct round *round)
{
	counts->lent_ns =
		count_since(counts->builtin[BUILTIN_CPU_NS] + counts->borrowed_ns, seen_ns);
	if (round->snapshot->schema->counters.count)
		counts->events_missing = REASON_DENIED;
	snapshot_add_notice(round->snapshot, NOTICE_COUNTING,
			    "no events or functions for a set-user-ID or unreadable program; "
			    "as root, the bpf engine has them");
}

struct record *snapshot_add_rest(struct snapshot *snapshot, const struct process *process,
				 const char *name)
{
	struct record *record =
		snapshot_add_record(snapshot, process, process->id | REST_ID_BIT, 0, name);

	record->exited = process->exited;
	return record;
}

static struct record *add_record(const struct charge *charge, const struct watched_process *process,
				 const struct round *round)
{
	const struct process *owner = round->command ? round->command : process->identity;
	const struct watched_thread *thread = charge->thread;
	struct record *record =
		thread ? snapshot_add_record(round->snapshot, owner,
					     task_id(thread->tid, thread->start_ns), thread->tid,
					     thread->name)
		       : snapshot_add_rest(round->snapshot, owner, "[other threads]");

	record->cpu = thread ? thread->cpu : -1;
	record->exited = charge->exited || owner->exited;
	return record;
}

// Events die when a thread runs a set-uid program, or when another thread's exec takes its tid.
static bool read_meter(struct watched_thread *thread, struct reading *readings,
		       struct meter_time *time)
{
	if (!thread || !thread->meter)
		return false;
	*time = meter_read(thread->meter, readings);
	if (!time->ran)
		meter_close(TAKE(thread->meter));
	return time->ran;
}

static void store_events(struct counts *counts, const struct reading *readings,
			 const struct round *round)
{
	const struct schema *schema = round->snapshot->schema;

	if (readings) {
		memcpy(counts->readings, readings, schema->counters.count * sizeof *readings);
		watchdog_observe(round->watchdog, readings);
	} else if (round->inherited) {
		counts->lent_ns = counts->builtin[BUILTIN_CPU_NS];
	} else {
		counts_mark_uncounted(counts, schema, REASON_NOT_COUNTED);
	}
}

static bool record_whole(struct charge *charge, const struct watched_process *process,
			 const struct round *round)
{
	struct reading readings[MAX_COUNTERS];
	struct meter_time time = { 0 };

	memset(readings, 0, round->snapshot->schema->counters.count * sizeof *readings);
	bool metered = read_meter(charge->thread, readings, &time);
	enum place place = place_of(charge, process, round);

	if (charge->used.absent & BUILTIN_BIT(BUILTIN_CPU_NS) && metered)
		charge->used = usage_of_time(time.chosen_ns);

	struct usage shown = charge->used;

	if (place == PLACE_UNKNOWN)
		shown = metered ? usage_of_time(time.chosen_ns) : (struct usage){ ALL_BUILTINS };
	if (place == PLACE_ELSEWHERE || (place == PLACE_UNKNOWN && metered && !time.chosen_ns))
		return false;

	struct counts *counts = add_record(charge, process, round)->counts;

	usage_store(&shown, counts);
	store_events(counts, metered ? readings : NULL, round);
	if (metered && !time.first && !round->command && !charge->exited &&
	    events_were_taken(round, usage_visible_ns(counts->builtin), time.chosen_ns))
		counts_mark_taken(counts, time.chosen_ns, round);
	return true;
}

uint64_t charge_each_cpu(struct meter *meter, const struct charge *charge,
			 const struct watched_process *process, const struct round *round)
{
	uint64_t total_ns = 0;

	for (size_t place = 0; place < round->metering->cpus.count; place++) {
		struct reading readings[MAX_COUNTERS] = { 0 };
		struct usage used = usage_of_time(meter_read_on(meter, place, readings).chosen_ns);

		if (!used.builtin[BUILTIN_CPU_NS])
			continue;

		struct record *record = add_record(charge, process, round);

		record->cpu = round->metering->cpus.items[place];
		usage_store(&used, record->counts);
		store_events(record->counts, readings, round);
		total_ns += used.builtin[BUILTIN_CPU_NS];
	}
	return total_ns;
}

// Each CPU where it may have run gets a share of its time, as time that was not counted.
static bool record_by_affinity(const struct charge *charge, const struct watched_process *process,
			       const struct round *round)
{
	struct affinity affinity = affinity_of(charge, process, round);
	struct usage share = charge->used;

	if (affinity.count > 1 && affinity.chosen > 0) {
		share = usage_of_time(share.builtin[BUILTIN_CPU_NS] / affinity.chosen);
		share.absent = ALL_BUILTINS;
	}
	FOR_EACH (cpu, &round->metering->cpus) {
		if (!affinity_has(&affinity, *cpu))
			continue;

		struct record *record = add_record(charge, process, round);

		record->cpu = *cpu;
		usage_store(&share, record->counts);
		store_events(record->counts, NULL, round);
	}
	return affinity.chosen > 0;
}

bool charge_record(struct charge *charge, const struct watched_process *process,
		   const struct round *round)
{
	struct watched_thread *thread = charge->thread;

	if (round->setup->per_cpu && round->command)
		return false; // its inherited events tell the CPUs apart
	if (!round->setup->per_cpu || stayed_on_one_cpu(charge))
		return record_whole(charge, process, round);
	if (!thread || !thread->meter)
		return record_by_affinity(charge, process, round);

	uint64_t ran_ns = charge_each_cpu(thread->meter, charge, process, round);

	if (charge->used.absent & BUILTIN_BIT(BUILTIN_CPU_NS))
		charge->used = usage_of_time(ran_ns);
	return ran_ns > 0;
}
