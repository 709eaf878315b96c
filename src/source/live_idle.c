#include "live_idle.h"

#include "base/map.h"

struct thread {
	uint64_t tid, id;
	char name[TASK_NAME_SIZE];
};

// A process's threads can change only when it runs, so they are listed again only then.
struct roster {
	uint64_t process_id;
	struct map *threads;
	bool used;
};

// What a process or a thread has in the present snapshot.
struct presence {
	uint64_t id;
	size_t record; // a thread's
	bool listed;   // a process's idle records have been added
};

struct idle {
	struct tasks *tasks;
	const struct live_setup *setup;
	struct map *rosters;
	// For the present snapshot: processes by id, and threads by tid.
	struct map *processes, *threads;
	const struct request *request;
	struct snapshot *snapshot;
};

static void free_roster(void *roster)
{
	map_destroy(((struct roster *)roster)->threads);
	free(roster);
}

struct idle *idle_create(struct tasks *tasks, const struct live_setup *setup)
{
	struct idle *idle = NEW(struct idle);

	*idle = (struct idle){ tasks, setup, map_create(MAP_WORD, free_roster),
			       map_create(MAP_WORD, free), map_create(MAP_WORD, free) };
	return idle;
}

void idle_destroy(struct idle *idle)
{
	if (!idle)
		return;
	map_destroy(idle->rosters);
	map_destroy(idle->processes);
	map_destroy(idle->threads);
	free(idle);
}

static struct presence *note_presence(struct map *map, uint64_t id, size_t record)
{
	struct presence *presence = NEW(struct presence);

	*presence = (struct presence){ id, record };
	map_add(map, presence);
	return presence;
}

static void note_records(struct idle *idle)
{
	for (size_t i = 0; i < idle->snapshot->records.count; i++) {
		const struct record *record = &idle->snapshot->records.items[i];

		note_presence(idle->processes, record->process->id, i);
		note_presence(idle->threads, record->tid, i);
	}
}

// From its record, from the last roster, or else from /proc.
static bool identify_thread(const struct idle *idle, int pid, const struct map *before,
			    struct thread *thread)
{
	const struct presence *ran = map_find(idle->threads, &thread->tid);
	const struct thread *known = before ? map_find(before, &thread->tid) : NULL;
	struct proc_stat stat;

	if (ran) {
		const struct record *record = &idle->snapshot->records.items[ran->record];

		thread->id = record->id;
		memcpy(thread->name, record->name, sizeof thread->name);
		return !record->exited;
	}
	if (known) {
		*thread = *known;
		return true;
	}
	if (!proc_read_stat(pid, (int)thread->tid, &stat) || stat.zombie)
		return false;
	thread->id = task_id((int)thread->tid, stat.start_ns);
	snprintf(thread->name, sizeof thread->name, "%s", stat.name);
	return true;
}

static void renew_roster(const struct idle *idle, struct roster *roster, int pid)
{
	AUTO(map) struct map *before = roster->threads;
	struct pids tids = { 0 };

	roster->threads = map_create(MAP_WORD, free);
	proc_list(pid, &tids);
	FOR_EACH (tid, &tids) {
		AUTO_FREE struct thread *thread = NEW(struct thread);

		thread->tid = *tid;
		if (identify_thread(idle, pid, before, thread))
			map_add(roster->threads, TAKE(thread));
	}
	free(tids.items);
}

struct owner {
	struct idle *idle;
	const struct process *process;
};

static bool add_thread(void *item, void *context)
{
	const struct thread *thread = item;
	const struct owner *owner = context;

	if (!map_find(owner->idle->threads, &thread->tid))
		snapshot_add_record(owner->idle->snapshot, owner->process, thread->id,
				    (int)thread->tid, thread->name);
	return true;
}

static void add_threads(struct idle *idle, const struct process *process, bool ran)
{
	struct roster *roster = map_find(idle->rosters, &process->id);

	if (!roster) {
		roster = NEW(struct roster);
		roster->process_id = process->id;
		map_add(idle->rosters, roster);
	}
	if (ran || !roster->threads)
		renew_roster(idle, roster, process->pid);
	roster->used = true;
	map_retain(roster->threads, add_thread, &(struct owner){ idle, process });
}

static void add_process(const struct process *process, void *context)
{
	struct idle *idle = context;
	struct presence *ran = process ? map_find(idle->processes, &process->id) : NULL;

	if (!process || process->exited || (ran && ran->listed))
		return;
	(ran ? ran : note_presence(idle->processes, process->id, 0))->listed = true;
	if (idle->request->threads || process->pid == idle->request->attached_pid)
		add_threads(idle, process, ran);
	else if (!ran)
		snapshot_add_record(idle->snapshot, process, process->id, 0, process->command);
}

static void add_all(struct idle *idle)
{
	struct pids pids = { 0 };

	proc_list(0, &pids);
	FOR_EACH (pid, &pids) {
		const struct process *process = tasks_find(idle->tasks, *pid);

		if (process && selection_has_process(idle->setup->selection, process))
			add_process(process, idle);
	}
	free(pids.items);
}

// One that is not counted must not be listed as idle.
static bool is_counted(const struct idle *idle, const struct process *process)
{
	if (!idle->snapshot->partial || process->pid == idle->setup->command_pid ||
	    map_find(idle->processes, &process->id))
		return true;
	return idle->setup->command_pid ? process_descends_from(process, getpid())
					: selection_has_process(idle->setup->selection, process);
}

// What tasks_find() remembers of a pid may have gone unnoticed.
static void add_pid(struct idle *idle, int pid)
{
	uint64_t cpu_ns;
	const struct process *process =
		pid > 0 && proc_cpu_time(pid, &cpu_ns) ? tasks_find(idle->tasks, pid) : NULL;

	if (process && is_counted(idle, process))
		add_process(process, idle);
}

static bool has_record(const struct snapshot *snapshot, int pid)
{
	FOR_EACH (record, &snapshot->records)
		if (record->process->pid == pid)
			return true;
	return false;
}

static bool keep_if_used(void *item, __attribute__((unused)) void *context)
{
	struct roster *roster = item;
	bool used = roster->used;

	roster->used = false;
	return used;
}

void idle_add_records(struct idle *idle, const struct request *request, const struct family *family,
		      struct snapshot *snapshot)
{
	int command_pid = idle->setup->command_pid;

	idle->request = request;
	idle->snapshot = snapshot;
	if (request->idle || request->attached_pid || request->thread_selected || family ||
	    command_pid)
		note_records(idle);
	add_pid(idle, request->attached_pid);
	add_pid(idle, command_pid);
	if (family)
		family_visit_named(family, add_process, idle);
	if (request->idle && !command_pid && (!family || idle->setup->selection->children))
		add_all(idle);
	if (request->thread_selected || !has_record(snapshot, request->selected_pid))
		add_pid(idle, request->selected_pid);
	map_retain(idle->rosters, keep_if_used, NULL);
	map_clear(idle->processes);
	map_clear(idle->threads);
}
