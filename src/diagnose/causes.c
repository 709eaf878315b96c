// Each cause and its remedy fit one line of 80 columns after a few words, or put what matters
// first.
#include "diagnose/host.h"

#include <errno.h>
#include <string.h>

// Above this, Debian's and Ubuntu's kernels refuse everything to all but CAP_SYS_ADMIN.
enum { HIGHEST_UPSTREAM_PARANOID = 2 };

static const int highest_paranoid[] = {
	[ACCESS_OWN_TASKS] = HIGHEST_UPSTREAM_PARANOID,
	[ACCESS_KERNEL_MODE] = 1,
	[ACCESS_ALL_TASKS] = 0,
};

static struct error because(const char *cause, const char *remedy)
{
	struct error why;

	fail(&why, 0, "%s", cause);
	error_suggest(&why, "%s", remedy);
	return why;
}

static struct error because_of_paranoid(const struct host *host, enum access access)
{
	struct error why;

	fail(&why, 0, "perf_event_paranoid is %d", host->paranoid);

	if (access == ACCESS_ALL_TASKS && host->user_namespace)
		error_suggest(&why, "run as root outside this user namespace");
	else if (access == ACCESS_ALL_TASKS && host->paranoid <= HIGHEST_UPSTREAM_PARANOID)
		error_suggest(&why, "run as root, or grant CAP_PERFMON");
	else if (access == ACCESS_ALL_TASKS && !host->perfmon)
		error_suggest(&why, "run as root");
	else
		error_suggest(&why, "run sudo sysctl kernel.perf_event_paranoid=%d",
			      host->perfmon ? HIGHEST_UPSTREAM_PARANOID : highest_paranoid[access]);
	return why;
}

static bool is_too_paranoid(const struct host *host, enum access access)
{
	if (host->paranoid > HIGHEST_UPSTREAM_PARANOID)
		return !host->sys_admin;
	return host->paranoid > highest_paranoid[access] && !host->perfmon;
}

// The paranoid level answers EACCES; container runtimes' filters answer EPERM or ENOSYS.
struct error diagnose_refusal(const struct host *host, enum access access, int errnum)
{
	if (errnum == ENOSYS && !host->has_perf_events)
		return because("this kernel has no perf events",
			       "boot one with CONFIG_PERF_EVENTS");
	if ((errnum == EPERM || errnum == ENOSYS) && host->seccomp)
		return because("seccomp blocks perf_event_open",
			       "allow it (Docker: --cap-add PERFMON)");
	if (errnum == EMFILE || errnum == ENFILE)
		return because("too few file descriptors", "raise ulimit -n");
	if (errnum != EACCES && errnum != EPERM)
		return because(strerror(errnum), "see pmutop --check");
	if (is_too_paranoid(host, access))
		return because_of_paranoid(host, access);
	if (access == ACCESS_ALL_TASKS && !host->perfmon)
		return because("CAP_PERFMON is missing", "run as root, or grant it");
	return because("a security module refuses perf events",
		       "see the SELinux, AppArmor or lockdown log");
}

struct error diagnose_hardware(const struct host *host, bool is_virtual, int errnum)
{
	if (errnum == EBUSY)
		return because("another program has the PMU to itself", "stop it");
	if (errnum != ENOENT && errnum != EOPNOTSUPP && errnum != ENODEV && errnum != EINVAL)
		return diagnose_refusal(host, ACCESS_OWN_TASKS, errnum);
	return because(is_virtual ? "this VM has no PMU" : "the kernel found no PMU",
		       "try pmutop --simulate -- COMMAND");
}

struct error diagnose_bpf(const struct host *host, const struct error *failure)
{
	int errnum = failure->errnum;

	if (errnum != EPERM && errnum != EACCES && errnum != ENOSYS)
		return *failure;
	if (host->user_namespace)
		return because("BPF is refused inside a user namespace", "run as root outside it");
	if (!host->perfmon || !host->bpf)
		return because(
			"BPF needs CAP_PERFMON and CAP_BPF",
			"run as root, or: sudo setcap cap_perfmon,cap_bpf+ep $(command -v pmutop)");
	if (host->seccomp && errnum != EACCES)
		return because("seccomp blocks bpf or perf_event_open",
			       "allow both (Docker: --cap-add BPF --cap-add PERFMON)");
	if (errnum == EACCES && is_too_paranoid(host, ACCESS_ALL_TASKS))
		return because_of_paranoid(host, ACCESS_ALL_TASKS);
	return *failure;
}

// No paranoid level lets a user count another's task, so the level is not the cause.
struct error diagnose_other_users(const struct host *host)
{
	struct host permissive = *host;

	permissive.paranoid = highest_paranoid[ACCESS_ALL_TASKS];
	return diagnose_refusal(&permissive, ACCESS_ALL_TASKS, EACCES);
}

struct error diagnose_hidepid(void)
{
	return because("/proc is mounted with hidepid", "run as root, or join its gid= group");
}
