#include "simulate_roster.h"

#include "base/text.h"
#include "tasks/tasks.h"

struct entry {
	uint64_t pid;
	struct process *process;
	struct costs costs;
	struct map *functions;
	bool gone;     // from /proc
	bool finished; // its last dump has come
};

struct roster {
	struct process *self; // whose owner and cgroup the command inherits
	char *first_name;     // the command's, which may sleep long before its first dump
	struct map *entries, *modules;
	uint64_t next_id;
	struct sampled sampled;
	struct error loss; // the latest of the interval
	unsigned losses;
};

static void free_entry(void *item)
{
	struct entry *entry = item;

	process_release(entry->process);
	map_destroy(entry->functions);
	free(entry);
}

struct roster *roster_create(const char *program, struct error *err)
{
	AUTO(tasks) struct tasks *tasks = tasks_create(err);

	if (!tasks)
		return NULL;

	const struct process *self = tasks_find(tasks, getpid());
	struct roster *roster = NEW(struct roster);

	roster->self = process_create(self ?: &(struct process){ .uid = geteuid() });
	roster->first_name = xstrdup(lbasename(program));
	roster->entries = map_create(MAP_WORD, free_entry);
	roster->modules = modules_create();
	roster->next_id = FIRST_TASK_ID;
	return roster;
}

void roster_destroy(struct roster *roster)
{
	if (!roster)
		return;
	process_release(roster->self);
	map_destroy(roster->entries);
	map_destroy(roster->modules);
	free(roster->first_name);
	free(roster);
}

void roster_configure(struct roster *roster, const struct sampled *sampled)
{
	roster->sampled = *sampled;
}

static void replace_process(struct entry *entry, const struct process *draft)
{
	struct process *version = process_create(draft);

	process_release(entry->process);
	entry->process = version;
}

static struct entry *entry_of(struct roster *roster, int pid)
{
	struct entry *entry = map_find(roster->entries, &(uint64_t){ pid });
	struct proc_stat stat;

	if (entry)
		return entry;

	struct process draft = {
		.id = roster->next_id,
		.command = roster->next_id == FIRST_TASK_ID ? roster->first_name : NULL,
		.pid = pid,
		.uid = roster->self->uid,
		.user = roster->self->user,
		.cgroup = roster->self->cgroup,
	};

	if (proc_read_stat(pid, 0, &stat)) {
		const struct entry *parent =
			map_find(roster->entries, &(uint64_t){ stat.parent_pid });

		draft.parent = parent && *parent->process->command ? parent->process : NULL;
		draft.start_ticks = stat.start_ns / proc_tick_ns();
	}
	roster->next_id++;
	entry = NEW(struct entry);
	*entry = (struct entry){ pid, process_create(&draft), .functions = functions_create() };
	map_add(roster->entries, entry);
	return entry;
}

static bool read_stat(const struct process *process, struct proc_stat *stat)
{
	return proc_read_stat(process->pid, 0, stat) &&
	       stat->start_ns / proc_tick_ns() == process->start_ticks;
}

// callgrind does not quote the program's path, so the file system tells where it ends.
static char *program_name(const char *command_line)
{
	AUTO_FREE char *path = xstrdup(command_line);

	for (char *end = strchrnul(path, ' '); strchr(path, '/'); end = strchrnul(end + 1, ' ')) {
		char separator = *end;

		*end = '\0';
		if (access(path, X_OK) == 0)
			return xstrdup(lbasename(path));
		if (!(*end = separator))
			break;
	}
	*strchrnul(path, ' ') = '\0';
	return xstrdup(lbasename(path));
}

// The kernel knows a process by valgrind's name, unless it has taken one of its own.
static void name_process(struct entry *entry, const char *command_line)
{
	struct process draft = *entry->process;
	bool new_program = strcmp(draft.command_line, command_line) != 0;
	AUTO_FREE char *program = NULL;
	struct proc_stat stat;

	if (read_stat(&draft, &stat) && strncmp(stat.name, "callgrind-", 10) != 0 &&
	    strncmp(stat.name, "valgrind", 8) != 0)
		draft.command = stat.name;
	else if (new_program)
		draft.command = program = program_name(command_line);
	draft.command_line = command_line;
	if (new_program || strcmp(draft.command, entry->process->command) != 0)
		replace_process(entry, &draft);
}

static void note_start(void *roster, int pid)
{
	entry_of(roster, pid);
}

static void note_dump(void *context, const struct dump *dump)
{
	struct roster *roster = context;
	struct entry *entry = entry_of(roster, dump->pid);
	AUTO_FREE char *command_line = text_clean(dump->command_line);

	name_process(entry, command_line);
	entry->finished |= dump->last;
	costs_add(&entry->costs, &dump->totals);
	if (roster->sampled.count)
		functions_add(entry->functions, roster->modules, dump);
}

static void note_loss(void *context, const struct error *why)
{
	struct roster *roster = context;

	roster->loss = *why;
	roster->losses++;
}

void roster_read(struct roster *roster, struct spool *spool)
{
	static const struct spool_listener listener = { note_start, note_dump, note_loss };

	spool_drain(spool, &listener, roster);
}

static void add_record(const struct roster *roster, struct entry *entry, struct snapshot *snapshot)
{
	const struct process *process = entry->process;
	struct record *record =
		snapshot_add_record(snapshot, process, process->id, 0, process->command);

	record->exited = process->exited;
	// Times, faults and switches would be valgrind's, not the program's.
	record->counts->absent = (1U << BUILTIN_COUNT) - 1;
	record->counts->builtins_missing = REASON_UNSUPPORTED;
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
		record->counts->readings[quantity] =
			(struct reading){ entry->costs.of[quantity], snapshot->interval_ns,
					  snapshot->interval_ns };
	entry->costs = (struct costs){ 0 };
	functions_report(entry->functions, &roster->sampled, snapshot);
}

struct report {
	struct roster *roster;
	struct spool *spool;
	struct snapshot *snapshot;
};

static void note_unfinished(const struct entry *entry, const struct report *report)
{
	spool_forget(report->spool, entry->process->pid);
	report->snapshot->uncounted_tasks++;
	snapshot_add_notice(report->snapshot, NOTICE_COUNTING,
			    "a process ended before callgrind wrote its last counts: "
			    "it was killed, or the temporary directory is full");
}

static bool report_entry(void *item, void *context)
{
	struct entry *entry = item;
	const struct report *report = context;
	bool ended = entry->gone || entry->finished;

	if (ended) {
		struct process draft = *entry->process;

		draft.exited = true;
		replace_process(entry, &draft);
	}
	if (ended && !entry->finished)
		note_unfinished(entry, report);
	if (*entry->process->command)
		add_record(report->roster, entry, report->snapshot);
	return !ended;
}

static bool check_gone(void *item, __attribute__((unused)) void *context)
{
	struct entry *entry = item;
	struct proc_stat stat;

	entry->gone = !read_stat(entry->process, &stat) || proc_stat_ended(&stat);
	return true;
}

static void describe_sampling(const struct sampled *sampled, struct sampling *sampling)
{
	sampling->event_count = sampled->count;
	for (unsigned event = 0; event < sampled->count; event++) {
		snprintf(sampling->events[event].name, sizeof sampling->events[event].name, "%s",
			 quantity_names[sampled->quantities[event]]);
		sampling->events[event].precise = true;
	}
}

void roster_report(struct roster *roster, struct spool *spool, struct snapshot *snapshot)
{
	char line[ERROR_LINE_SIZE];

	// A process that is gone before the second reading has no dump still to come.
	roster_read(roster, spool);
	map_retain(roster->entries, check_gone, NULL);
	roster_read(roster, spool);
	describe_sampling(&roster->sampled, &snapshot->sampling);
	map_retain(roster->entries, report_entry, &(struct report){ roster, spool, snapshot });
	if (roster->losses)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "counts are too low, as %u of callgrind's dumps were lost: %s",
				    roster->losses, error_line(&roster->loss, line));
	roster->losses = 0;
}
