#include "model/selection.h"

#include "base/text.h"

bool selection_limits_tasks(const struct selection *selection)
{
	return selection->pids.count > 0 || selection->user || selection->cgroup;
}

static bool has_pid(const struct selection *selection, const struct process *process)
{
	for (; process; process = selection->children ? process->parent : NULL)
		if (ranges_contain(&selection->pids, process->pid))
			return true;
	return false;
}

static bool has_user(const char *user, const struct process *process)
{
	long long uid;

	return strcmp(user, process->user) == 0 ||
	       (text_to_integer(user, 0, UINT32_MAX, &uid) && uid == process->uid);
}

static bool has_cgroup(const char *wanted, const char *path)
{
	if (!*path)
		return false;
	wanted += strspn(wanted, "/");
	path += strspn(path, "/");

	size_t length = strlen(wanted);
	while (length > 0 && wanted[length - 1] == '/')
		length--;
	return length == 0 ||
	       (strncmp(path, wanted, length) == 0 && (!path[length] || path[length] == '/'));
}

bool selection_has_process(const struct selection *selection, const struct process *process)
{
	if (process->kind == PROCESS_CHILDREN && process->parent)
		return (selection->pids.count == 0 || selection->children) &&
		       selection_has_process(selection, process->parent);
	if (process_is_standin(process))
		return !selection_limits_tasks(selection);
	return (selection->pids.count == 0 || has_pid(selection, process)) &&
	       (!selection->user || has_user(selection->user, process)) &&
	       (!selection->cgroup || has_cgroup(selection->cgroup, process->cgroup));
}

bool selection_has_cpu(const struct selection *selection, int cpu)
{
	return selection->cpus.count == 0 || ranges_contain(&selection->cpus, cpu);
}

static void add_ranges(char **text, const char *noun, const struct ranges *ranges)
{
	FOR_EACH (range, ranges) {
		AUTO_FREE char *span = xasprintf(range->last > range->first ? "%d-%d" : "%d",
						 range->first, range->last);

		*text = reconcat(*text, *text, range == ranges->items ? noun : ",", span, NULL);
	}
}

char *selection_describe(const struct selection *selection, const char *otherwise)
{
	char *text = xstrdup(selection_limits_tasks(selection) ? "" : otherwise);

	add_ranges(&text, "pid ", &selection->pids);
	if (selection->pids.count && selection->children)
		text = reconcat(text, text, " and children", NULL);
	if (selection->user)
		text = reconcat(text, text, *text ? ", " : "", "user ", selection->user, NULL);
	if (selection->cgroup)
		text = reconcat(text, text, *text ? ", " : "", "cgroup ", selection->cgroup, NULL);
	add_ranges(&text, " on CPU ", &selection->cpus);
	return text;
}
