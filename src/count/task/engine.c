// The engine that needs no privilege: /proc for the built-in quantities, and events on each thread
// that has run lately.
#include "command.h"
#include "kernel/kernel.h"
#include "machine.h"
#include "ration.h"

#include <time.h>

struct task_engine {
	struct engine engine;
	struct engine_setup setup;
	struct usage_files files;
	struct metering metering;
	struct census census;
	struct command *command; // or NULL
	struct machine *machine;
	struct watchdog *watchdog;
	size_t descriptors; // for the threads' events
	uint64_t refreshed_ns;
};

static bool is_partial(const struct engine_setup *setup)
{
	return setup->command_pid || selection_limits_tasks(setup->selection);
}

// A round whose interval has no length, for choosing among threads between refreshes.
static struct round present_round(const struct task_engine *self)
{
	return (struct round){ &self->setup,
			       &self->metering,
			       self->files,
			       self->watchdog,
			       .previous_ns = self->refreshed_ns,
			       .now_ns = self->refreshed_ns };
}

static struct round refresh_tasks(struct task_engine *self, struct snapshot *snapshot)
{
	struct round round = present_round(self);

	round.snapshot = snapshot;
	round.now_ns = self->refreshed_ns = proc_boot_time_ns();
	if (self->command)
		command_begin_round(self->command, &round);
	census_refresh(&self->census, &round);
	if (self->command)
		command_end_round(self->command, &self->census, &round);
	return round;
}

// Events on whole CPUs would compete for counters with those on the chosen tasks.
static struct machine *open_machine(const struct task_engine *self, const struct plan *plan,
				    struct error *err)
{
	enum cpu_events events = is_partial(&self->setup) ? CPU_EVENTS_NEVER
				 : self->setup.only_cpus  ? CPU_EVENTS_BEFORE_TASKS
							  : CPU_EVENTS_BESIDE_TASKS;

	return machine_open(plan, self->setup.selection, events, err);
}

// Opening events can take many milliseconds, which must be in no interval.
static void discard_interval(struct task_engine *self)
{
	AUTO(snapshot) struct snapshot *discarded = snapshot_create(self->metering.plan->schema);

	discarded->partial = true;
	refresh_tasks(self, discarded);
	machine_collect(self->machine, NULL, NULL, discarded);
}

static void ration_now(struct task_engine *self)
{
	struct round round = present_round(self);

	if (!machine_fills_pmu(self->machine))
		ration_meters(&self->census, &round, self->descriptors, 0);
}

static void start_counting(struct task_engine *self, struct plan *plan)
{
	watchdog_destroy(self->watchdog);
	self->watchdog = watchdog_create(plan);
	self->descriptors = ration_descriptors();
	// A command's threads get events of their own only when a request shows them.
	if (self->command)
		return;
	ration_now(self);
	discard_interval(self);
	ration_now(self);
}

static void task_close(struct engine *engine)
{
	struct task_engine *self = (struct task_engine *)engine;

	command_destroy(self->command);
	map_destroy(self->census.processes);
	children_destroy(self->census.children);
	machine_close(self->machine);
	watchdog_destroy(self->watchdog);
	free(self->metering.cpus.items);
	free(self);
}

static bool find_chosen_cpus(struct task_engine *self, struct error *err)
{
	AUTO(cpu_counters)
	struct cpu_counters *counters =
		cpu_counters_open(self->metering.plan, self->setup.selection, false, err);

	if (!counters)
		return false;
	if (!self->setup.per_cpu && counters->cpus.count == counters->topology.places.count)
		return true;
	FOR_EACH (cpu, &counters->cpus)
		if (cpu->place.online)
			*ARRAY_ADD(&self->metering.cpus) = cpu->place.cpu;
	return true;
}

// Moves to that plan's turns, unless its events cannot be opened.
static bool open_command_events(struct task_engine *self, const struct plan *plan,
				struct error *err)
{
	struct metering metering = self->metering;

	if (!self->command)
		return true;
	metering.plan = plan;
	metering.turns = turns_plan(plan);
	if (!inherited_open(command_events(self->command), &self->census, &metering, err))
		return false;
	self->metering.turns = metering.turns;
	return true;
}

// Where its events are refused, its records say so. But only they could tell its CPUs apart.
static bool start_command(struct task_engine *self, struct error *err)
{
	if (!(self->command = command_create(&self->setup, &self->census, &self->metering, err)))
		return false;
	if (open_command_events(self, self->metering.plan, err) || !self->setup.per_cpu)
		return true;
	error_suggest(err, "group by process or thread, or see pmutop --check");
	return error_prefix(err, "a command's figures by CPU need perf events");
}

static bool start(struct task_engine *self, struct plan *plan, struct error *err)
{
	if ((self->setup.selection->cpus.count || self->setup.per_cpu) &&
	    !find_chosen_cpus(self, err))
		return false;
	if (!(self->machine = open_machine(self, plan, err)))
		return false;
	self->refreshed_ns = proc_boot_time_ns();

	struct round round = present_round(self);

	census_start(&self->census, &round);
	if (self->setup.command_pid && !start_command(self, err))
		return false;
	start_counting(self, plan);
	return true;
}

static struct engine *task_open(const struct engine_setup *setup, struct plan *plan,
				struct error *err)
{
	struct task_engine *self = NEW(struct task_engine);

	*self = (struct task_engine){ { &task_engine },
				      *setup,
				      usage_find_files(),
				      { plan, .timed = setup->total || setup->command_pid } };
	if (!start(self, plan, err)) {
		task_close(&self->engine);
		return NULL;
	}
	return &self->engine;
}

static bool task_replan(struct engine *engine, struct plan *plan, struct error *err)
{
	struct task_engine *self = (struct task_engine *)engine;

	discard_interval(self);
	ration_close_all(&self->census);

	AUTO(machine) struct machine *machine = open_machine(self, plan, err);

	if (!machine || !open_command_events(self, plan, err))
		return false;
	machine_close(self->machine);
	self->machine = TAKE(machine);
	self->metering.plan = plan;
	start_counting(self, plan);
	return true;
}

static void reopen_events(struct task_engine *self)
{
	struct error ignored; // the old events go on counting

	ration_close_all(&self->census);
	cpu_counters_reopen(machine_counters(self->machine));
	open_command_events(self, self->metering.plan, &ignored);
}

static void count_uncounted(const struct task_engine *self, struct snapshot *snapshot)
{
	FOR_EACH (record, &snapshot->records) {
		const struct watched_process *process =
			census_find(&self->census, record->process->pid);

		if (!record->counts->events_missing || !record->process->pid)
			continue;
		if (process && process->denied)
			record->counts->events_missing = REASON_DENIED;
		if (record == snapshot->records.items || record[-1].id != record->id)
			snapshot->uncounted_tasks += counts_ran(record->counts, snapshot->schema);
	}
}

static void choose_threads(struct task_engine *self, const struct request *request,
			   const struct round *round)
{
	struct watched_process *attached = census_find(&self->census, request->attached_pid);

	if (round->inherited && !request->threads && !request->attached_pid) {
		ration_close_all(&self->census);
		return;
	}
	if (attached && !(attached->followed && attached->identity))
		watched_follow(attached, round, SIZE_MAX, true);

	size_t unserved =
		ration_meters(&self->census, round, self->descriptors, request->attached_pid);

	if (unserved && !round->inherited)
		snapshot_add_notice(round->snapshot, NOTICE_COUNTING,
				    "%zu thread%s left without counters: too few file descriptors; "
				    "raise ulimit -n",
				    unserved, unserved == 1 ? "" : "s");
}

static bool task_collect(struct engine *engine, const struct request *request,
			 struct snapshot *snapshot, __attribute__((unused)) struct error *err)
{
	struct task_engine *self = (struct task_engine *)engine;
	struct round round = refresh_tasks(self, snapshot);

	snapshot->partial = is_partial(&self->setup);
	snapshot->per_cpu = self->setup.per_cpu;
	snprintf(snapshot->scope, sizeof snapshot->scope, "%s tasks",
		 machine_is_denied(self->machine) ? "own" : "all");
	// A command's children are in its own row.
	machine_collect(self->machine, self->watchdog,
			self->command || snapshot->per_cpu ? NULL : self->census.children,
			snapshot);
	if (watchdog_review(self->watchdog, snapshot))
		reopen_events(self);
	if (machine_fills_pmu(self->machine))
		return true;
	choose_threads(self, request, &round);
	count_uncounted(self, snapshot);
	return true;
}

// A thread's own events keep step with the inherited ones, from which they are subtracted.
static void pass_turn_on(struct watched_process *process, void *turn)
{
	FOR_EACH (thread, &process->threads)
		if (thread->meter)
			meter_take_turn(thread->meter, *(struct turn *)turn);
}

static uint64_t thread_cpu_ns(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * 1000000000ULL + used.tv_nsec;
}

static uint64_t task_tend(struct engine *engine)
{
	struct task_engine *self = (struct task_engine *)engine;
	struct turns *turns = &self->metering.turns;

	if (!turns_are_needed(turns))
		return UINT64_MAX;
	if (kernel_now_ns() < turns->due_ns)
		return turns->due_ns;

	uint64_t before_ns = thread_cpu_ns();
	struct turn next = turns_next(turns);

	if (inherited_take_turn(command_events(self->command), next)) {
		turns->now = next;
		census_visit(&self->census, pass_turn_on, &next);
	}
	turns_schedule(turns, thread_cpu_ns() - before_ns);
	return turns->due_ns;
}

const struct engine_ops task_engine = {
	.name = "task",
	.open = task_open,
	.replan = task_replan,
	.collect = task_collect,
	.tend = task_tend,
	.close = task_close,
};
