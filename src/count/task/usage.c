#include "usage.h"

enum { FILE_SIZE = 8192, MOST_SWITCH_NS = 10000 };

struct usage_files usage_find_files(void)
{
	char text[FILE_SIZE];

	// A kernel that keeps no such figures shows zeros, even for the number of time slices.
	return (struct usage_files){
		.schedstat = proc_read(text, sizeof text, "self/schedstat") &&
			     strcmp(text, "0 0 0\n") != 0,
		.sched = proc_read(text, sizeof text, "self/sched"),
	};
}

static void take_stat(struct usage *usage, const struct proc_usage *stat)
{
	usage->builtin[BUILTIN_USER_NS] = stat->user_ns;
	usage->builtin[BUILTIN_KERNEL_NS] = stat->kernel_ns;
	usage->builtin[BUILTIN_FAULTS] = stat->faults;
	usage->builtin[BUILTIN_MAJOR_FAULTS] = stat->major_faults;
}

static bool read_ticks(int pid, int tid, struct usage *total)
{
	struct proc_stat stat;

	if (!proc_read_stat(pid, tid, &stat))
		return false;
	total->builtin[BUILTIN_CPU_NS] = stat.own.user_ns + stat.own.kernel_ns;
	total->absent |= BUILTIN_BIT(BUILTIN_WAIT_NS);
	return true;
}

bool usage_read_time(struct usage_files files, int pid, int tid, struct usage *total)
{
	char text[96], *rest;

	if (!files.schedstat)
		return read_ticks(pid, tid, total);
	if (!proc_read(text, sizeof text, "%d/task/%d/schedstat", pid, tid))
		return false;
	total->builtin[BUILTIN_CPU_NS] = strtoull(text, &rest, 10);
	total->builtin[BUILTIN_WAIT_NS] = strtoull(rest, NULL, 10);
	return true;
}

// `sched` is the cheaper file, and the only one with migrations.
static bool read_switches(struct usage_files files, int pid, int tid, struct usage *total)
{
	uint64_t *builtin = total->builtin, voluntary;
	char text[FILE_SIZE];

	if (!proc_read(text, sizeof text, "%d/task/%d/%s", pid, tid,
		       files.sched ? "sched" : "status"))
		return false;
	if (!proc_field(text, "se.nr_migrations", 10, &builtin[BUILTIN_MIGRATIONS]))
		total->absent |= BUILTIN_BIT(BUILTIN_MIGRATIONS);
	if (proc_field(text, files.sched ? "nr_voluntary_switches" : "voluntary_ctxt_switches", 10,
		       &voluntary) &&
	    proc_field(text, files.sched ? "nr_involuntary_switches" : "nonvoluntary_ctxt_switches",
		       10, &builtin[BUILTIN_PREEMPTIONS]))
		builtin[BUILTIN_SWITCHES] = voluntary + builtin[BUILTIN_PREEMPTIONS];
	else
		total->absent |= SWITCH_BUILTINS;
	return true;
}

bool usage_read_rest(struct usage_files files, int pid, int tid, struct usage *total,
		     struct proc_stat *stat)
{
	if (!proc_read_stat(pid, tid, stat))
		return false;
	take_stat(total, &stat->own);
	return read_switches(files, pid, tid, total);
}

struct usage usage_of_process(uint64_t cpu_ns, const struct proc_usage *stat)
{
	struct usage usage = { THREAD_BUILTINS, { [BUILTIN_CPU_NS] = cpu_ns } };

	take_stat(&usage, stat);
	return usage;
}

struct usage usage_of_time(uint64_t cpu_ns)
{
	return (struct usage){ ALL_BUILTINS & ~BUILTIN_BIT(BUILTIN_CPU_NS),
			       { [BUILTIN_CPU_NS] = cpu_ns } };
}

struct usage usage_of_times(uint64_t cpu_ns, uint64_t user_ns, uint64_t kernel_ns)
{
	struct usage usage = usage_of_time(cpu_ns);

	usage.absent &= ~(BUILTIN_BIT(BUILTIN_USER_NS) | BUILTIN_BIT(BUILTIN_KERNEL_NS));
	usage.builtin[BUILTIN_USER_NS] = user_ns;
	usage.builtin[BUILTIN_KERNEL_NS] = kernel_ns;
	return usage;
}

struct usage usage_since(const struct usage *now, const struct usage *before)
{
	struct usage growth = { .absent = now->absent };

	for (int i = 0; i < BUILTIN_COUNT; i++)
		if (!(now->absent & BUILTIN_BIT(i)) && now->builtin[i] > before->builtin[i])
			growth.builtin[i] = now->builtin[i] - before->builtin[i];
	return growth;
}

void usage_add(struct usage *sum, const uint64_t more[BUILTIN_COUNT])
{
	for (int i = 0; i < BUILTIN_COUNT; i++)
		sum->builtin[i] += more[i];
}

uint64_t usage_visible_ns(const uint64_t builtin[BUILTIN_COUNT])
{
	return builtin[BUILTIN_CPU_NS] -
	       MIN(builtin[BUILTIN_CPU_NS], builtin[BUILTIN_SWITCHES] * MOST_SWITCH_NS);
}

void usage_store(const struct usage *usage, struct counts *counts)
{
	memcpy(counts->builtin, usage->builtin, sizeof counts->builtin);
	counts->absent = usage->absent;
	counts->builtins_missing = usage->absent ? REASON_NOT_COUNTED : REASON_NONE;
}
