#include "version.h"

// Where a process that can no longer be asked was. Its parent comes before the cache, since with
// cgroup v1 one id goes with many paths.
static const char *recall_cgroup(const struct evidence *evidence, struct cgroups *cgroups)
{
	const struct sighting *sighting = evidence->sighting;
	const struct process *parent = evidence->parent;
	const struct entry *elder = evidence->elder;

	if (elder && elder->from_scheduler && elder->seen.cgroup_id == sighting->cgroup_id)
		return parent->cgroup;
	if (parent && !sighting->cgroup_id)
		return parent->cgroup;
	return cgroups_find(cgroups, sighting->cgroup_id);
}

// A version in the making, with room for its strings.
struct draft {
	struct process process;
	struct description description;
	char command[PROC_NAME_SIZE], cgroup[CGROUP_TEXT_SIZE];
};

static void draft_from_sighting(struct draft *draft, const struct evidence *evidence,
				struct describer *describer)
{
	const struct sighting *sighting = evidence->sighting;

	snprintf(draft->command, sizeof draft->command, "%.*s", (int)sizeof sighting->command,
		 sighting->command);
	draft->process = (struct process){
		.id = task_id(sighting->pid, sighting->start_ns),
		.kind = sighting->kernel_thread ? PROCESS_KERNEL : PROCESS_USER,
		.pid = sighting->pid,
		.uid = sighting->uid,
		.start_ticks = sighting->start_ns / proc_tick_ns(),
		.exited = sighting->exited,
		.command = draft->command,
		.user = describe_user(describer, sighting->uid),
		.parent = (struct process *)evidence->parent,
	};
}

static bool draft_from_proc(struct draft *draft, struct describer *describer)
{
	struct process *process = &draft->process;
	const struct description *description = &draft->description;

	if (process->exited || !describe_process(describer, process->pid, &draft->description) ||
	    task_id(process->pid, description->start_ns) != process->id)
		return false;
	if (process->kind == PROCESS_KERNEL)
		process->command = description->command;
	process->command_line = description->command_line;
	process->cgroup = cgroup_of_process(process->pid, draft->cgroup);
	return process->cgroup;
}

static void draft_from_memory(struct draft *draft, const struct evidence *evidence,
			      struct cgroups *cgroups)
{
	const struct sighting *sighting = evidence->sighting;
	const struct entry *before = evidence->before;
	struct process *process = &draft->process;

	if (before &&
	    strncmp(before->seen.command, sighting->command, sizeof sighting->command) == 0) {
		process->command = before->process->command;
		process->command_line = before->process->command_line;
	}
	if (before && (!before->from_scheduler || before->seen.cgroup_id == sighting->cgroup_id))
		process->cgroup = before->process->cgroup;
	else
		process->cgroup = recall_cgroup(evidence, cgroups);
}

struct process *version_create(const struct evidence *evidence, struct describer *describer,
			       struct cgroups *cgroups)
{
	struct draft draft;

	draft_from_sighting(&draft, evidence, describer);
	if (!draft_from_proc(&draft, describer))
		draft_from_memory(&draft, evidence, cgroups);
	else if (evidence->from_scheduler)
		cgroups_remember(cgroups, evidence->sighting->cgroup_id, draft.process.cgroup);
	return process_create(&draft.process);
}
