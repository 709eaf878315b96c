#include "records.h"

#include "count/groups.h"

bool records_are_partial(const struct engine_setup *setup)
{
	return setup->command_pid || setup->selection->pids.count > 0;
}

static void add_builtins(uint64_t *builtin, const struct tally *tally)
{
	const struct usage *usage = &tally->usage;

	builtin[BUILTIN_CPU_NS] += tally->ns;
	builtin[BUILTIN_USER_NS] += usage->user_ns;
	builtin[BUILTIN_KERNEL_NS] += usage->kernel_ns;
	builtin[BUILTIN_WAIT_NS] += usage->wait_ns;
	builtin[BUILTIN_FAULTS] += usage->minor_faults + usage->major_faults;
	builtin[BUILTIN_MAJOR_FAULTS] += usage->major_faults;
	builtin[BUILTIN_SWITCHES] += usage->voluntary_switches + usage->preemptions;
	builtin[BUILTIN_PREEMPTIONS] += usage->preemptions;
	builtin[BUILTIN_MIGRATIONS] += usage->migrations;
}

void records_add_tally(struct counts *counts, const struct schema *schema, struct tally *tally,
		       bool idle)
{
	const struct event_value *value = tally_events(tally);

	if (!idle)
		add_builtins(counts->builtin, tally);
	for (size_t i = 0; i < schema->counters.count; i++, value++)
		reading_add(&counts->readings[i],
			    (struct reading){ value->count, value->enabled_ns, value->running_ns });
}

// Stand-ins are added before tasks and CPU by CPU, so the one that is sought is among the last.
static struct record *find_standin(struct snapshot *snapshot, enum process_kind kind, int cpu)
{
	size_t count = snapshot->records.count;

	for (size_t back = 1; back <= MIN(count, PROCESS_KIND_COUNT); back++) {
		struct record *record = &snapshot->records.items[count - back];
		if (record->process->kind == kind && record->cpu == cpu)
			return record;
	}

	AUTO(process) struct process *standin = process_create_standin(kind);
	struct record *record =
		snapshot_add_record(snapshot, standin, standin->id, 0, standin->command);

	record->cpu = cpu;
	return record;
}

void records_add_standin(struct snapshot *snapshot, enum process_kind kind, int cpu,
			 struct tally *tally)
{
	bool idle = kind == PROCESS_IDLE;

	if (snapshot->partial || !tally->ns || (idle && !snapshot->schema->counters.count))
		return;
	records_add_tally(find_standin(snapshot, kind, snapshot->per_cpu ? cpu : -1)->counts,
			  snapshot->schema, tally, idle);
}

// Parents come before their children, and the entries of a process or a thread are neighbours.
static int compare_entries(const void *left, const void *right)
{
	const struct task_entry *a = *(struct task_entry *const *)left;
	const struct task_entry *b = *(struct task_entry *const *)right;
	const uint64_t keys[][2] = {
		{ a->identity.start_ns, b->identity.start_ns },
		{ a->identity.pid, b->identity.pid },
		{ a->identity.tid, b->identity.tid },
		{ a->identity.thread_start_ns, b->identity.thread_start_ns },
		{ a->cpu, b->cpu },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i][0] != keys[i][1])
			return keys[i][0] < keys[i][1] ? -1 : 1;
	return 0;
}

// Neighbouring entries of one process or one thread.
struct run {
	struct task_entry **first, **end;
	const struct task_entry *latest;
};

static bool is_same_process(const struct identity *a, const struct identity *b)
{
	return a->pid == b->pid && a->start_ns == b->start_ns;
}

static bool is_same_thread(const struct identity *a, const struct identity *b)
{
	return a->tid == b->tid && a->thread_start_ns == b->thread_start_ns;
}

static struct run find_run(struct task_entry **first, struct task_entry **limit,
			   bool (*same)(const struct identity *, const struct identity *))
{
	struct run run = { first, first, *first };

	for (; run.end < limit && same(&(*run.end)->identity, &(*first)->identity); run.end++)
		if ((*run.end)->seen_ns > run.latest->seen_ns)
			run.latest = *run.end;
	return run;
}

static bool is_known(struct tasks *tasks, int pid, uint64_t start_ns)
{
	const struct process *process = tasks_find(tasks, pid);

	return process && process->id == tasks_sighted_id(tasks, pid, start_ns);
}

static const struct process *note_process(struct tasks *tasks, struct run run)
{
	const struct identity *who = &run.latest->identity;
	struct sighting sighting = {
		.pid = who->pid,
		.parent_pid = who->parent_pid,
		.start_ns = who->start_ns,
		.parent_start_ns = who->parent_start_ns,
		.uid = who->uid,
		.exec_id = who->exec_id,
		.cgroup_id = who->cgroup_id,
		.cgroup_set = who->cgroup_set,
		.kernel_thread = who->kernel_thread,
	};

	memcpy(sighting.command, who->command, sizeof sighting.command - 1);
	for (struct task_entry **entry = run.first; entry < run.end; entry++)
		sighting.exited |= (*entry)->process_exited;
	// A parent that came and went unseen, as on a CPU that is left out, would cut the family.
	if (who->root_pid && who->root_pid != who->pid &&
	    !is_known(tasks, who->parent_pid, who->parent_start_ns)) {
		sighting.parent_pid = who->root_pid;
		sighting.parent_start_ns = 0;
	}
	return tasks_note(tasks, &sighting);
}

static void add_thread(struct snapshot *snapshot, const struct engine_setup *setup,
		       const struct process *process, struct run run)
{
	const struct identity *who = &run.latest->identity;
	struct record *record = NULL;
	char name[COMMAND_SIZE] = "";

	memcpy(name, who->thread_name, sizeof name - 1);
	for (struct task_entry **next = run.first; next < run.end; next++) {
		struct task_entry *entry = *next;
		int cpu = (int)(snapshot->per_cpu ? entry : run.latest)->cpu;

		if (entry->before_exec && who->tid == setup->command_pid)
			continue;
		if (!record || record->cpu != cpu)
			record = snapshot_add_record(
				snapshot, process,
				tasks_sighted_id(setup->tasks, who->tid, who->thread_start_ns),
				who->tid, who->kernel_thread ? process->command : name);
		record->cpu = cpu;
		record->exited = run.latest->thread_exited;
		records_add_tally(record->counts, snapshot->schema, &entry->tally, false);
	}
}

static bool is_wanted(const struct engine_setup *setup, const struct identity *who)
{
	return !records_are_partial(setup) || who->root_pid ||
	       ranges_contain(&setup->selection->pids, who->pid);
}

static void add_process(struct snapshot *snapshot, const struct engine_setup *setup, struct run run)
{
	if (run.latest->identity.pid == 0) {
		for (struct task_entry **entry = run.first; entry < run.end; entry++)
			records_add_standin(snapshot, PROCESS_OUTSIDE, (int)(*entry)->cpu,
					    &(*entry)->tally);
		return;
	}
	if (!is_wanted(setup, &run.latest->identity)) {
		// A command that is gone by the first refresh gets its cgroup's name from ours.
		if (setup->command_pid && run.latest->identity.pid == getpid())
			note_process(setup->tasks, run);
		return;
	}

	const struct process *process = note_process(setup->tasks, run);

	for (struct task_entry **next = run.first; next < run.end;) {
		struct run thread = find_run(next, run.end, is_same_thread);
		add_thread(snapshot, setup, process, thread);
		next = thread.end;
	}
}

void records_add_tasks(struct snapshot *snapshot, const struct engine_setup *setup,
		       struct entries *entries)
{
	struct task_entry **end = entries->items + entries->count;

	qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
	for (struct task_entry **next = entries->items; next < end;) {
		struct run process = find_run(next, end, is_same_process);
		add_process(snapshot, setup, process);
		next = process.end;
	}
}

static void mark_unsupported(struct counts *counts, enum builtin builtin)
{
	counts->absent |= 1U << builtin;
	counts->builtins_missing = REASON_UNSUPPORTED;
}

void records_mark_unsupported(struct snapshot *snapshot, enum builtin builtin)
{
	FOR_EACH (record, &snapshot->records)
		mark_unsupported(record->counts, builtin);
	FOR_EACH (cpu, &snapshot->cpus)
		mark_unsupported(cpu->counts, builtin);
}
