#include "tasks/tasks.h"

#include "base/map.h"
#include "version.h"

// An exited process stays for one more interval, in which its last switch may still be reported.
enum { EXITED_INTERVALS = 2, UNUSED_INTERVALS = 600, CROWDED_ENTRIES = 32768, PID_BITS = 22 };

struct tasks {
	struct map *entries;
	ARRAY(struct process *) replaced; // still borrowed in this interval
	struct describer *describer;
	struct cgroups *cgroups;
	uint64_t interval;
	uint64_t clock_offset_ns; // of our time namespace, which /proc adds to start times
};

uint64_t task_id(int tid, uint64_t start_ns)
{
	return FIRST_TASK_ID + (start_ns / proc_tick_ns() << PID_BITS) + tid;
}

uint64_t tasks_sighted_id(const struct tasks *tasks, int tid, uint64_t start_ns)
{
	return task_id(tid, start_ns + tasks->clock_offset_ns);
}

static void free_entry(void *item)
{
	struct entry *entry = item;

	process_release(entry->process);
	free(entry);
}

static bool check_proc_is_ours(struct error *err)
{
	char self[16] = "";

	if (readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid())
		return true;
	fail(err, 0, "/proc is not mounted, or belongs to another pid namespace");
	return error_suggest(err, "run: mount -t proc proc /proc");
}

static uint64_t read_clock_offset(void)
{
	static const char key[] = "boottime";
	char text[256], *at = proc_read(text, sizeof text, "self/timens_offsets")
				      ? strstr(text, key)
				      : NULL;
	uint64_t seconds = at ? strtoll(at + strlen(key), &at, 10) : 0;

	return at ? seconds * 1000000000 + strtoull(at, NULL, 10) : 0;
}

struct tasks *tasks_create(struct error *err)
{
	if (!check_proc_is_ours(err))
		return NULL;

	struct tasks *tasks = NEW(struct tasks);

	tasks->entries = map_create(MAP_WORD, free_entry);
	tasks->describer = describer_create();
	tasks->cgroups = cgroups_create();
	tasks->clock_offset_ns = read_clock_offset();
	return tasks;
}

static void release_replaced(struct tasks *tasks)
{
	FOR_EACH (process, &tasks->replaced)
		process_release(*process);
	tasks->replaced.count = 0;
}

void tasks_destroy(struct tasks *tasks)
{
	if (!tasks)
		return;
	release_replaced(tasks);
	free(tasks->replaced.items);
	map_destroy(tasks->entries);
	describer_destroy(tasks->describer);
	cgroups_destroy(tasks->cgroups);
	free(tasks);
}

static struct entry *use_entry(struct tasks *tasks, int pid)
{
	struct entry *entry = map_find(tasks->entries, &(uint64_t){ pid });

	if (entry)
		entry->used = tasks->interval;
	return entry;
}

static struct entry *use_same_entry(struct tasks *tasks, int pid, uint64_t start_ns)
{
	struct entry *entry = use_entry(tasks, pid);

	return entry && entry->process->id == task_id(pid, start_ns) ? entry : NULL;
}

// The process that /proc shows for the parent's pid is an impostor if the parent has exited and
// its pid is in use again. Its start time gives it away.
static const struct process *find_parent(struct tasks *tasks, const struct sighting *child)
{
	const struct entry *known =
		use_same_entry(tasks, child->parent_pid, child->parent_start_ns);
	struct proc_stat stat;

	if (known && child->parent_start_ns)
		return known->process;
	if (child->parent_pid <= 0 || child->parent_pid == child->pid ||
	    !proc_read_stat(child->parent_pid, 0, &stat) || stat.start_ns > child->start_ns)
		return NULL;
	known = use_same_entry(tasks, child->parent_pid, stat.start_ns);
	return known ? known->process : tasks_observe(tasks, child->parent_pid, &stat);
}

static const struct process *present_version(struct tasks *tasks, const struct process *process)
{
	const struct entry *entry = process ? use_entry(tasks, process->pid) : NULL;

	return entry && entry->process->id == process->id ? entry->process : process;
}

static bool is_same_program(const struct sighting *before, const struct sighting *now)
{
	return before->exec_id == now->exec_id &&
	       strncmp(before->command, now->command, sizeof now->command) == 0;
}

static bool is_unchanged(const struct sighting *before, const struct sighting *now)
{
	return is_same_program(before, now) && before->uid == now->uid &&
	       before->cgroup_id == now->cgroup_id && before->cgroup_set == now->cgroup_set &&
	       before->exited == now->exited;
}

static struct process *make_version(struct tasks *tasks, const struct sighting *sighting,
				    const struct entry *before, bool from_scheduler)
{
	const struct process *parent = before ? present_version(tasks, before->process->parent)
					      : find_parent(tasks, sighting);
	struct evidence evidence = { sighting, from_scheduler, before, parent,
				     parent ? use_entry(tasks, parent->pid) : NULL };

	return version_create(&evidence, tasks->describer, tasks->cgroups);
}

static const struct process *update(struct tasks *tasks, const struct sighting *sighting,
				    bool from_scheduler)
{
	const struct entry *before = use_same_entry(tasks, sighting->pid, sighting->start_ns);

	if (before && (before->process->exited || is_unchanged(&before->seen, sighting)))
		return before->process;

	struct process *process = make_version(tasks, sighting, before, from_scheduler);
	struct entry *entry = use_entry(tasks, sighting->pid);

	// A pid can pass through several processes in one interval, and they come in any order.
	if (entry && entry->process->start_ticks > process->start_ticks)
		return *ARRAY_ADD(&tasks->replaced) = process;
	if (entry)
		*ARRAY_ADD(&tasks->replaced) = TAKE(entry->process);
	entry = xmalloc(sizeof *entry);
	*entry = (struct entry){ sighting->pid, process, *sighting, from_scheduler,
				 tasks->interval };
	map_add(tasks->entries, entry);
	return process;
}

const struct process *tasks_note(struct tasks *tasks, const struct sighting *sighting)
{
	struct sighting local = *sighting;

	local.start_ns += tasks->clock_offset_ns;
	local.parent_start_ns += local.parent_start_ns ? tasks->clock_offset_ns : 0;
	return update(tasks, &local, true);
}

// 0 if it is unknown.
static uint64_t read_cgroup_hash(int pid)
{
	char text[CGROUP_TEXT_SIZE];
	const char *path = cgroup_of_process(pid, text);

	return path ? hash_string(path, 0) : 0;
}

const struct process *tasks_observe(struct tasks *tasks, int pid, const struct proc_stat *stat)
{
	const struct entry *before = use_same_entry(tasks, pid, stat->start_ns);
	struct sighting sighting = {
		.pid = pid,
		.parent_pid = stat->parent_pid,
		.start_ns = stat->start_ns,
		.exec_id = stat->image_id,
		.kernel_thread = stat->kernel_thread,
		.exited = proc_stat_ended(stat),
	};

	// A kernel worker's name tells its present job, and so changes all the time.
	if (before && stat->kernel_thread && !sighting.exited)
		return before->process;
	memcpy(sighting.command, stat->name, sizeof sighting.command - 1);
	if (!proc_read_owner(pid, &sighting.uid))
		return tasks_note_exit(tasks, before ? before->process : NULL);
	if (!sighting.exited)
		sighting.cgroup_id = read_cgroup_hash(pid);
	return update(tasks, &sighting, false);
}

const struct process *tasks_note_exit(struct tasks *tasks, const struct process *process)
{
	if (!process)
		return NULL;

	struct process last = *present_version(tasks, process);
	struct entry *entry = use_entry(tasks, process->pid);

	last.exited = true;
	struct process *exited = process_create(&last);

	if (!entry || entry->process->id != process->id)
		return *ARRAY_ADD(&tasks->replaced) = exited;
	*ARRAY_ADD(&tasks->replaced) = entry->process;
	return entry->process = exited;
}

const struct process *tasks_find(struct tasks *tasks, int pid)
{
	const struct entry *entry = use_entry(tasks, pid);
	struct proc_stat stat;

	if (entry && !entry->process->exited)
		return entry->process;
	if (pid > 0 && proc_read_stat(pid, 0, &stat))
		return tasks_observe(tasks, pid, &stat);
	return entry ? entry->process : NULL;
}

static bool is_wanted(void *item, void *context)
{
	const struct entry *entry = item;
	const struct tasks *tasks = context;
	bool brief = entry->process->exited || map_count(tasks->entries) > CROWDED_ENTRIES;

	return tasks->interval - entry->used < (brief ? EXITED_INTERVALS : UNUSED_INTERVALS);
}

void tasks_end_interval(struct tasks *tasks)
{
	tasks->interval++;
	release_replaced(tasks);
	map_retain(tasks->entries, is_wanted, tasks);
	cgroups_end_interval(tasks->cgroups);
}
