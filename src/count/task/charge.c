#include "charge.h"

#include <sched.h>

enum place { PLACE_CHOSEN, PLACE_ELSEWHERE, PLACE_UNKNOWN };
enum { MAX_CPUS = 8192 };
// No id of a task has it.
static const uint64_t REST_ID_BIT = 1ULL << 62;

static enum place place_by_affinity(int tid, const struct pids *chosen)
{
	cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
	int inside = 0;

	if (sched_getaffinity(tid, sizeof allowed, allowed) < 0)
		return PLACE_UNKNOWN;
	FOR_EACH (cpu, chosen)
		inside += CPU_ISSET_S(*cpu, sizeof allowed, allowed);
	if (inside == 0)
		return PLACE_ELSEWHERE;
	return inside == CPU_COUNT_S(sizeof allowed, allowed) ? PLACE_CHOSEN : PLACE_UNKNOWN;
}

// /proc does not split a thread's figures by CPU, but often they all belong on one side.
static enum place place_of(const struct charge *charge, const struct watched_process *process,
			   const struct round *round)
{
	const struct watched_thread *thread = charge->thread;
	const struct usage *used = &charge->used;

	if (round->metering->cpus.count == 0)
		return PLACE_CHOSEN;
	if (thread && !(used->absent & BUILTIN_BIT(BUILTIN_MIGRATIONS)) &&
	    used->builtin[BUILTIN_MIGRATIONS] == 0)
		return selection_has_cpu(round->setup->selection, thread->cpu) ? PLACE_CHOSEN
									       : PLACE_ELSEWHERE;
	// A thread that has moved may have had its affinity changed.
	if (thread && thread->meter)
		return PLACE_UNKNOWN;
	return place_by_affinity(thread ? thread->tid : (int)process->pid, &round->metering->cpus);
}

void counts_mark_uncounted(struct counts *counts, const struct schema *schema, enum reason reason)
{
	if (schema->counters.count)
		counts->events_missing = reason;
	for (size_t i = 0; i < schema->counters.count; i++)
		counts->readings[i] =
			(struct reading){ .enabled_ns = counts->builtin[BUILTIN_CPU_NS] };
}

struct record *snapshot_add_rest(struct snapshot *snapshot, const struct process *process,
				 const char *name)
{
	struct record *record =
		snapshot_add_record(snapshot, process, process->id | REST_ID_BIT, 0, name);

	record->cpu = -1;
	record->exited = process->exited;
	return record;
}

static struct counts *add_record(const struct charge *charge, const struct watched_process *process,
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
	return record->counts;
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
	} else if (!round->inherited) {
		counts_mark_uncounted(counts, schema, REASON_NOT_COUNTED);
	}
}

bool charge_record(struct charge *charge, const struct watched_process *process,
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

	struct counts *counts = add_record(charge, process, round);

	usage_store(&shown, counts);
	store_events(counts, metered ? readings : NULL, round);
	return true;
}
