#include "report.h"

#include <math.h>

struct profile *report_functions(const struct report *report, const struct row *row)
{
	if (!report->window)
		return NULL;
	struct profile *profile = profile_build(
		report->window,
		&(struct profile_query){ .row = row, .most = report->setup->symbols });

	profile->entries.count = MIN(profile->entries.count, report->setup->symbols);
	return profile;
}

const char *entry_name(const struct profile_entry *entry)
{
	return entry->function ? entry->function->name : entry->module->name;
}

struct value entry_share(const struct profile *profile, const struct profile_entry *entry,
			 unsigned event)
{
	bool known = profile->samples[event] || entry->percent[event] > 0;

	return known ? value_of(entry->percent[event]) : value_missing(REASON_IDLE);
}

const char *value_text(struct value value, bool whole, char out[VALUE_TEXT_SIZE])
{
	if (value.missing)
		return reason_names[value.missing];
	if ((whole || value.number == trunc(value.number)) && fabs(value.number) < 0x1p63)
		snprintf(out, VALUE_TEXT_SIZE, "%lld", llround(value.number));
	else
		snprintf(out, VALUE_TEXT_SIZE, "%.15g", value.number);
	return out;
}

double coverage_rounded(struct value value)
{
	return value.coverage >= 1 ? 1 : fmin(round(value.coverage * 1e6), 1e6 - 1) / 1e6;
}

const char *report_scope(const struct report *report)
{
	const struct snapshot *snapshot = report->snapshot;
	bool whole_cpus = grouping_is_by_place(report->table->by) && !snapshot->per_cpu;

	return whole_cpus && snapshot->partial ? "all tasks" : table_scope(report->table);
}

const char *row_kind(const struct report *report, const struct row *row)
{
	bool one_kind = report->table->by == BY_CPU || report->table->by == BY_CORE;

	return one_kind && row->cpu->kind < report->schema->kinds.count
		       ? report->schema->kinds.items[row->cpu->kind].name
		       : "";
}

static struct datum text(const char *words)
{
	return (struct datum){ .kind = words ? DATUM_TEXT : DATUM_NONE, .text = words };
}

static struct datum number(long long amount)
{
	return (struct datum){ .kind = amount >= 0 ? DATUM_NUMBER : DATUM_NONE, .number = amount };
}

static struct datum flag(bool set)
{
	return (struct datum){ .kind = DATUM_FLAG, .number = set };
}

#define GETTER(name, result)                                                                       \
	static struct datum get_##name(__attribute__((unused)) const struct report *report,        \
				       const struct row *row)                                      \
	{                                                                                          \
		return result;                                                                     \
	}
GETTER(number, number(row->number))
GETTER(name, text(row->name))
GETTER(pid, number(row->folded ? -1 : row->process->pid))
GETTER(ppid, number(row->process->parent ? row->process->parent->pid : -1))
GETTER(user, text(row->process->user))
GETTER(command, text(row->process->command))
GETTER(cgroup, text(row->process->cgroup))
GETTER(core, number(row->cpu->core))
GETTER(socket, number(row->cpu->socket))
GETTER(node, number(row->cpu->node))
GETTER(kind, text(row_kind(report, row)))
GETTER(offline, flag(row->cpu->offline))
GETTER(exited, flag(row->exited))
GETTER(tasks, number(row->tasks))
GETTER(processes, number(row->processes))
GETTER(cpus, number(row->cpus))

#define IN(grouping) (1U << BY_##grouping)
#define IN_TASKS (IN(PROCESS) | IN(THREAD))
#define IN_GROUPS (IN(COMMAND) | IN(USER) | IN(CGROUP))

static const struct field fields[] = {
	{ "pid", "PID", IN_TASKS, get_pid },
	{ "tid", "TID", IN(THREAD), get_number },
	{ "ppid", NULL, IN_TASKS, get_ppid },
	{ "user", "USER", IN_TASKS, get_user },
	{ "user", NULL, IN(USER), get_name },
	{ "command", NULL, IN_TASKS, get_command },
	{ "command", NULL, IN(COMMAND), get_name },
	{ "thread", NULL, IN(THREAD), get_name },
	{ "cgroup", NULL, IN_TASKS, get_cgroup },
	{ "cgroup", NULL, IN(CGROUP), get_name },
	{ "cpu", NULL, IN(CPU), get_number },
	{ "core", "CORE", IN(CPU), get_core },
	{ "core", NULL, IN(CORE), get_number },
	{ "socket", "SOCKET", IN(CPU) | IN(CORE), get_socket },
	{ "socket", NULL, IN(SOCKET), get_number },
	{ "node", "NODE", IN(CPU) | IN(CORE), get_node },
	{ "node", NULL, IN(NODE), get_number },
	{ "kind", NULL, IN(CPU) | IN(CORE), get_kind },
	{ "offline", NULL, IN(CPU), get_offline },
	{ "exited", NULL, IN_TASKS | IN(COMMAND), get_exited },
	{ "processes", "PROCS", IN_GROUPS, get_processes },
	{ "tasks", NULL, IN(PROCESS) | IN_GROUPS | IN(SYSTEM), get_tasks },
	{ "cpus", "CPUS", IN(CORE) | IN(SOCKET) | IN(NODE), get_cpus },
};

const struct field *field_next(const struct report *report, const struct field *field)
{
	for (field = field ? field + 1 : fields; field < fields + COUNT_OF(fields); field++)
		if (field->groupings & 1U << report->table->by)
			return field;
	return NULL;
}
