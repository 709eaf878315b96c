#include "trial.h"

#include "kernel/kernel.h"
#include "support/test.h"

const struct scripted_machine scripted_skylake = { "GenuineIntel", 6, 0x55,
						   .kinds = { { "cpu", NULL, 4 } } };
const struct scripted_machine scripted_icelake = { "GenuineIntel", 6, 0x6a,
						   .kinds = { { "cpu", NULL, 8, true } } };
const struct scripted_machine scripted_alderlake = { "GenuineIntel", 6, 0x97, .online = "0-7",
						     .kinds = { { "cpu_core", "0-3", 8, true },
								{ "cpu_atom", "4-7", 6 } } };
const struct scripted_machine scripted_zen4 = { "AuthenticAMD", 25, 0x11,
						.kinds = { { "cpu", NULL, 6 } } };

void trial_clear(struct trial *trial)
{
	table_destroy(trial->table);
	groups_close(trial->groups);
	plan_destroy(trial->plan);
}

struct plan *trial_plan(struct request request, struct error *err)
{
	AUTO(planner) struct planner *planner = planner_create(err);

	return planner ? plan_create(planner, &request, err) : NULL;
}

struct trial trial_start(struct request request)
{
	struct error err;
	struct trial trial = { trial_plan(request, &err), .since_ns = kernel_now_ns() };

	assert_ok(trial.plan, &err);
	trial.groups = groups_open(trial.plan, (struct group_target){ TRIAL_PID, -1 }, &err);
	assert_ok(trial.groups, &err);
	return trial;
}

void trial_read(struct trial *trial)
{
	AUTO(snapshot) struct snapshot *snapshot = snapshot_create(trial->plan->schema);
	AUTO(process)
	struct process *process = process_create(&(struct process){ .id = 1, .pid = TRIAL_PID });
	struct record *record = snapshot_add_record(snapshot, process, 1, TRIAL_PID, "job");
	struct counts *counts = record->counts;
	struct error err;

	record->threads = trial->threads ?: 1;
	record->exited = trial->exited;
	snapshot->interval_ns = kernel_now_ns() - trial->since_ns;
	trial->since_ns = kernel_now_ns();
	memcpy(counts->builtin, trial->builtin, sizeof counts->builtin);
	counts->builtin[BUILTIN_CPU_NS] = counts->builtin[BUILTIN_CPU_NS] ?: snapshot->interval_ns;
	groups_read(trial->groups, counts->readings);
	for (size_t i = 0; i < trial->plan->schema->counters.count; i++)
		snapshot->counter_states[i].group = trial->plan->counters[i].group;
	table_destroy(trial->table);
	trial->table = table_build(snapshot, &(struct query){ 0 }, &err);
	assert_ok(trial->table, &err);
	assert_int_equal(trial->table->rows.count, 1);
}

struct trial trial_second(struct request request)
{
	struct trial trial = trial_start(request);

	scripted_run(TRIAL_PID, 0, 1000000000);
	trial_read(&trial);
	return trial;
}

struct value trial_metric(const struct trial *trial, const char *name)
{
	int index = schema_find_metric(trial->plan->schema, name);

	if (index < 0)
		fail_msg("there is no metric %s", name);
	return row_metric(trial->table, trial->table->rows.items[0], index);
}

const struct term *trial_term(const struct trial *trial, const char *key)
{
	FOR_EACH (term, &trial->plan->schema->terms)
		if (term->key && strcmp(term->key, key) == 0)
			return term;
	fail_msg("there is no event %s", key);
	abort();
}

struct value trial_event(const struct trial *trial, const char *key)
{
	return row_term(trial->table, trial->table->rows.items[0],
			trial_term(trial, key) - trial->plan->schema->terms.items);
}

char *plan_layout(const struct plan *plan)
{
	char *text = xstrdup("");

	for (size_t i = 0; i < plan->schema->counters.count; i++) {
		bool joined = i > 0 && plan->counters[i].group == plan->counters[i - 1].group;

		text = reconcat(text, text,
				joined	? " "
				: i > 0 ? "|"
					: "",
				plan->schema->counters.items[i].event, NULL);
	}
	return text;
}
