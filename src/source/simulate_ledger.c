#include "simulate_ledger.h"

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

struct ledger {
	struct process *self; // whose owner and cgroup the command inherits
	struct map *entries, *modules;
	uint64_t next_id;
	struct sampled sampled;
	bool idle;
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

struct ledger *ledger_create(struct error *err)
{
	AUTO(tasks) struct tasks *tasks = tasks_create(err);

	if (!tasks)
		return NULL;

	const struct process *self = tasks_find(tasks, getpid());
	struct ledger *ledger = NEW(struct ledger);

	ledger->self = process_create(self ?: &(struct process){ .uid = geteuid() });
	ledger->entries = map_create(MAP_WORD, free_entry);
	ledger->modules = modules_create();
	ledger->next_id = FIRST_TASK_ID;
	return ledger;
}

void ledger_destroy(struct ledger *ledger)
{
	if (!ledger)
		return;
	process_release(ledger->self);
	map_destroy(ledger->entries);
	map_destroy(ledger->modules);
	free(ledger);
}

void ledger_configure(struct ledger *ledger, const struct sampled *sampled, bool idle)
{
	ledger->sampled = *sampled;
	ledger->idle = idle;
}

static void replace_process(struct entry *entry, const struct process *draft)
{
	struct process *version = process_create(draft);

	process_release(entry->process);
	entry->process = version;
}

static struct entry *entry_of(struct ledger *ledger, int pid)
{
	struct entry *entry = map_find(ledger->entries, &(uint64_t){ pid });
	struct proc_stat stat;

	if (entry)
		return entry;

	struct process draft = {
		.id = ledger->next_id++,
		.pid = pid,
		.uid = ledger->self->uid,
		.user = ledger->self->user,
		.cgroup = ledger->self->cgroup,
	};

	if (proc_read_stat(pid, 0, &stat)) {
		const struct entry *parent =
			map_find(ledger->entries, &(uint64_t){ stat.parent_pid });

		draft.parent = parent && *parent->process->command ? parent->process : NULL;
		draft.start_ticks = stat.start_ns / proc_tick_ns();
	}
	entry = NEW(struct entry);
	*entry = (struct entry){ pid, process_create(&draft), .functions = functions_create() };
	map_add(ledger->entries, entry);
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

static void note_start(void *ledger, int pid)
{
	entry_of(ledger, pid);
}

static void note_dump(void *context, const struct dump *dump)
{
	struct ledger *ledger = context;
	struct entry *entry = entry_of(ledger, dump->pid);
	AUTO_FREE char *command_line = text_clean(dump->command_line);

	name_process(entry, command_line);
	entry->finished |= dump->last;
	costs_add(&entry->costs, &dump->totals);
	if (ledger->sampled.count)
		functions_add(entry->functions, ledger->modules, dump);
}

static void note_loss(void *context, const struct error *why)
{
	struct ledger *ledger = context;

	ledger->loss = *why;
	ledger->losses++;
}

void ledger_read(struct ledger *ledger, struct spool *spool)
{
	static const struct spool_listener listener = { note_start, note_dump, note_loss };

	spool_drain(spool, &listener, ledger);
}

static void add_record(const struct ledger *ledger, struct entry *entry, struct snapshot *snapshot)
{
	const struct process *process = entry->process;
	struct record *record =
		snapshot_add_record(snapshot, process, process->id, 0, process->command);

	record->cpu = -1;
	record->exited = process->exited;
	// Times, faults and switches would be valgrind's, not the program's.
	record->counts->absent = (1U << BUILTIN_COUNT) - 1;
	record->counts->builtins_missing = REASON_UNSUPPORTED;
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
		record->counts->readings[quantity] =
			(struct reading){ entry->costs.of[quantity], snapshot->interval_ns,
					  snapshot->interval_ns };
	entry->costs = (struct costs){ 0 };
	functions_report(entry->functions, &ledger->sampled, snapshot);
}

struct report {
	struct ledger *ledger;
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
	if (*entry->process->command &&
	    (ended || report->ledger->idle || entry->costs.of[QUANTITY_INSTRUCTIONS]))
		add_record(report->ledger, entry, report->snapshot);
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

void ledger_report(struct ledger *ledger, struct spool *spool, struct snapshot *snapshot)
{
	char line[ERROR_LINE_SIZE];

	// A process that is gone before the second reading has no dump still to come.
	ledger_read(ledger, spool);
	map_retain(ledger->entries, check_gone, NULL);
	ledger_read(ledger, spool);
	describe_sampling(&ledger->sampled, &snapshot->sampling);
	map_retain(ledger->entries, report_entry, &(struct report){ ledger, spool, snapshot });
	if (ledger->losses)
		snapshot_add_notice(snapshot, NOTICE_COUNTING,
				    "counts are too low, as %u of callgrind's dumps were lost: %s",
				    ledger->losses, error_line(&ledger->loss, line));
	ledger->losses = 0;
}
