#include "live_family.h"

#include "base/map.h"

#include <errno.h>
#include <signal.h>

struct family {
	struct tasks *tasks;
	struct selection kin; // the pids and --children alone
	struct map *members;
	bool one_alive; // found in this pass
};

struct member {
	uint64_t id;
	int pid;
};

static void add_member(struct family *family, const struct process *process)
{
	if (map_find(family->members, &process->id))
		return;

	struct member *member = NEW(struct member);

	*member = (struct member){ process->id, process->pid };
	map_add(family->members, member);
}

static bool explain_absence(int pid, const struct host *host, struct error *err)
{
	char status[1024];
	uint64_t leader;

	if (proc_read(status, sizeof status, "%d/status", pid) &&
	    proc_field(status, "Tgid", 10, &leader) && (int)leader != pid) {
		fail(err, 0, "%d is a thread of process %d", pid, (int)leader);
		return error_suggest(err, "use -p %d -H", (int)leader);
	}
	if (*status)
		return fail(err, 0, "process %d has exited", pid);
	if (pid > 0 && host->hidepid && kill(pid, 0) < 0 && errno == EPERM) {
		*err = diagnose_hidepid();
		return error_prefix(err, "cannot see process %d", pid);
	}
	return fail(err, 0, "there is no process %d", pid);
}

static bool add_if_alive(struct family *family, int pid)
{
	uint64_t cpu_ns;
	const struct process *process =
		pid > 0 && proc_cpu_time(pid, &cpu_ns) ? tasks_find(family->tasks, pid) : NULL;

	if (!process || process->exited)
		return false;
	add_member(family, process);
	return true;
}

static bool add_range(struct family *family, struct range range, struct error *err)
{
	struct pids all = { 0 };
	bool any = false;

	proc_list(0, &all);
	FOR_EACH (pid, &all)
		if (*pid >= range.first && *pid <= range.last)
			any |= add_if_alive(family, *pid);
	free(all.items);
	return any || fail(err, 0, "there is no process from %d to %d", range.first, range.last);
}

static bool add_named(struct family *family, const struct host *host, struct error *err)
{
	FOR_EACH (range, &family->kin.pids) {
		if (range->first < range->last && !add_range(family, *range, err))
			return false;
		if (range->first == range->last && !add_if_alive(family, range->first))
			return explain_absence(range->first, host, err);
	}
	return true;
}

static void add_descendants(struct family *family)
{
	struct pids all = { 0 };

	proc_list(0, &all);
	FOR_EACH (pid, &all) {
		const struct process *process = tasks_find(family->tasks, *pid);

		if (process && !process->exited && selection_has_process(&family->kin, process))
			add_member(family, process);
	}
	free(all.items);
}

static bool list_member(void *member, void *pids)
{
	*ARRAY_ADD((struct pids *)pids) = ((struct member *)member)->pid;
	return true;
}

struct family *family_open(struct tasks *tasks, const struct selection *selection,
			   const struct host *host, struct pids *pids, struct error *err)
{
	struct family *family = NEW(struct family);

	*family = (struct family){ tasks,
				   { .pids = selection->pids, .children = selection->children },
				   map_create(MAP_WORD, free) };
	if (!add_named(family, host, err)) {
		family_close(family);
		return NULL;
	}
	if (selection->children)
		add_descendants(family);
	map_retain(family->members, list_member, pids);
	return family;
}

void family_close(struct family *family)
{
	if (family)
		map_destroy(family->members);
	free(family);
}

// One member that is surely alive is enough; for the others, a look at the clock will do.
static bool may_be_alive(void *item, void *context)
{
	const struct member *member = item;
	struct family *family = context;
	struct proc_stat stat;
	uint64_t cpu_ns;

	// Asking for a member keeps its ancestry known, however long it sleeps.
	if (!proc_cpu_time(member->pid, &cpu_ns) || !tasks_find(family->tasks, member->pid))
		return false;
	if (!family->one_alive)
		family->one_alive = proc_read_stat(member->pid, 0, &stat) &&
				    task_id(member->pid, stat.start_ns) == member->id &&
				    !proc_stat_ended(&stat);
	return family->one_alive;
}

void family_drop_ended(struct family *family)
{
	family->one_alive = false;
	map_retain(family->members, may_be_alive, family);
}

bool family_follow(struct family *family, const struct snapshot *snapshot)
{
	FOR_EACH (record, &snapshot->records) {
		const struct process *process = record->process;

		if (process->exited)
			map_remove(family->members, &process->id);
		else if (family->kin.children && process->parent &&
			 selection_has_process(&family->kin, process->parent))
			add_member(family, process);
	}
	return map_count(family->members) > 0;
}

struct visit {
	const struct family *family;
	void (*visit)(const struct process *process, void *context);
	void *context;
};

static bool visit_if_named(void *item, void *context)
{
	const struct member *member = item;
	const struct visit *visit = context;
	const struct process *process = ranges_contain(&visit->family->kin.pids, member->pid)
						? tasks_find(visit->family->tasks, member->pid)
						: NULL;

	if (process && process->id == member->id)
		visit->visit(process, visit->context);
	return true;
}

void family_visit_named(const struct family *family,
			void (*visit)(const struct process *process, void *context), void *context)
{
	map_retain(family->members, visit_if_named, &(struct visit){ family, visit, context });
}
