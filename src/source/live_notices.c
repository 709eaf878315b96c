#include "live_notices.h"

#include "base/format.h"
#include "base/text.h"

static void add_notice(struct snapshot *snapshot, const char *effect, struct error why)
{
	char line[ERROR_LINE_SIZE];

	snapshot_add_notice(snapshot, NOTICE_COUNTING, "%s: %s", effect, error_line(&why, line));
}

static bool lacks_terms(const struct schema *schema)
{
	FOR_EACH (term, &schema->terms)
		if (term->missing)
			return true;
	return false;
}

// Someone who asked only for what can be counted need not hear of the rest.
void notices_add_first(const struct circumstances *run, const struct plan *plan,
		       const struct request *request, struct snapshot *snapshot)
{
	if ((request->set || request->events) && !lacks_terms(plan->schema))
		return;
	if (plan->software_errno)
		add_notice(snapshot, "no IPC",
			   diagnose_refusal(&run->host, ACCESS_OWN_TASKS, plan->software_errno));
	else if (plan->hardware_errno)
		add_notice(snapshot, "no IPC",
			   diagnose_hardware(&run->host, run->is_virtual, plan->hardware_errno));
	if (!plan->software_errno && plan->kernel_errno && lacks_terms(plan->schema))
		add_notice(snapshot, "no kernel mode",
			   diagnose_refusal(&run->host, ACCESS_KERNEL_MODE, plan->kernel_errno));
}

static bool has_denied_task(const struct snapshot *snapshot)
{
	FOR_EACH (record, &snapshot->records)
		if (record->counts->events_missing == REASON_DENIED &&
		    !process_is_standin(record->process))
			return true;
	return false;
}

PRINTF_LIKE(2) static void add_to_scope(struct snapshot *snapshot, const char *format, ...)
{
	char more[sizeof snapshot->scope];
	size_t used = strlen(snapshot->scope);

	FORMAT_INTO(more, format);
	text_clean_into(snapshot->scope + used, sizeof snapshot->scope - used, more);
}

static void add_ranges(struct snapshot *snapshot, const char *noun, const struct ranges *ranges)
{
	FOR_EACH (range, ranges) {
		add_to_scope(snapshot, "%s%d", range == ranges->items ? noun : ",", range->first);
		if (range->last > range->first)
			add_to_scope(snapshot, "-%d", range->last);
	}
}

static void describe_tasks(const struct selection *selection, struct snapshot *snapshot)
{
	add_ranges(snapshot, "pid ", &selection->pids);
	if (selection->pids.count && selection->children)
		add_to_scope(snapshot, " and children");
	if (selection->user)
		add_to_scope(snapshot, "%suser %s", *snapshot->scope ? ", " : "", selection->user);
	if (selection->cgroup)
		add_to_scope(snapshot, "%scgroup %s", *snapshot->scope ? ", " : "",
			     selection->cgroup);
}

static void describe_scope(const struct live_setup *setup, bool hidden, struct snapshot *snapshot)
{
	if (setup->command_pid || selection_limits_tasks(setup->selection) || hidden)
		snapshot->scope[0] = '\0';
	if (setup->command_pid)
		add_to_scope(snapshot, "command and children");
	else
		describe_tasks(setup->selection, snapshot);
	if (!*snapshot->scope)
		add_to_scope(snapshot, "%s tasks", hidden ? "own" : "all");
	add_ranges(snapshot, " on CPU ", &setup->selection->cpus);
}

void notices_add_last(const struct circumstances *run, const struct plan *plan,
		      const struct live_setup *setup, struct snapshot *snapshot)
{
	bool named = setup->command_pid || setup->selection->pids.count;
	bool hidden = run->host.hidepid && !named && strcmp(snapshot->engine, "task") == 0;

	describe_scope(setup, hidden, snapshot);
	if (hidden)
		add_notice(snapshot, "own tasks only", diagnose_hidepid());
	if (!plan->software_errno && !setup->command_pid && has_denied_task(snapshot))
		add_notice(snapshot, "others' tasks denied", diagnose_other_users(&run->host));
	// Without the privilege, the task engine is only what was to be expected.
	if (*run->bpf_failure.cause && run->host.perfmon && run->host.bpf && !setup->command_pid)
		add_notice(snapshot, "short-lived tasks are missed",
			   diagnose_bpf(&run->host, &run->bpf_failure));
}
