#include "live_notices.h"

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

static void describe_scope(const struct live_setup *setup, bool hidden, struct snapshot *snapshot)
{
	const char *tasks = setup->command_pid ? "command and children"
			    : hidden	       ? "own tasks"
			    : *snapshot->scope ? snapshot->scope
					       : "all tasks";
	struct selection selection = setup->command_pid
					     ? (struct selection){ .cpus = setup->selection->cpus }
					     : *setup->selection;
	AUTO_FREE char *scope = selection_describe(&selection, tasks);

	text_clean_into(snapshot->scope, sizeof snapshot->scope, scope);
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
