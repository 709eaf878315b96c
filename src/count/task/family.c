#include "family.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static uint64_t ns_of(struct timeval time)
{
	return time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL;
}

static void add_rusage(struct usage *sum, const struct rusage *used)
{
	usage_add(sum, (uint64_t[BUILTIN_COUNT]){
			       [BUILTIN_CPU_NS] = ns_of(used->ru_utime) + ns_of(used->ru_stime),
			       [BUILTIN_USER_NS] = ns_of(used->ru_utime),
			       [BUILTIN_KERNEL_NS] = ns_of(used->ru_stime),
			       [BUILTIN_FAULTS] = used->ru_minflt + used->ru_majflt,
			       [BUILTIN_MAJOR_FAULTS] = used->ru_majflt,
			       [BUILTIN_SWITCHES] = used->ru_nvcsw + used->ru_nivcsw,
			       [BUILTIN_PREEMPTIONS] = used->ru_nivcsw,
		       });
}

// Only the system call, not libc's waitid(), tells what a child used without reaping it.
static bool peek_at_zombie(int pid, struct rusage *used)
{
	siginfo_t info = { 0 };

	return syscall(SYS_waitid, (long)P_PID, (long)pid, &info,
		       (long)(WEXITED | WNOHANG | WNOWAIT), used) == 0 &&
	       info.si_pid == pid;
}

static void add_member(struct watched_process *process, void *context)
{
	struct family_total *total = context;
	struct usage own = process->family;
	struct rusage used;
	uint64_t cpu_ns;

	if (process->identity->exited && peek_at_zombie((int)process->pid, &used)) {
		add_rusage(&total->usage, &used);
		return;
	}
	// If it was reaped since it was read, its parent's figures may hold it already.
	if (!proc_cpu_time((int)process->pid, &cpu_ns))
		return;
	own.builtin[BUILTIN_SWITCHES] = process->accounted.builtin[BUILTIN_SWITCHES];
	own.builtin[BUILTIN_PREEMPTIONS] = process->accounted.builtin[BUILTIN_PREEMPTIONS];
	usage_add(&total->usage, own.builtin);
	total->alive = true;
}

// Whatever has been reaped is in its parent's figures, and orphans are in ours.
struct family_total total_of_family(const struct census *census)
{
	struct family_total total = { .usage.absent = THREAD_BUILTINS & ~SWITCH_BUILTINS };
	struct rusage reaped;

	if (getrusage(RUSAGE_CHILDREN, &reaped) == 0)
		add_rusage(&total.usage, &reaped);
	census_visit(census, add_member, &total);
	return total;
}
