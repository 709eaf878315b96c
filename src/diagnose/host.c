#include "diagnose/host.h"

#include "kernel/kernel.h"
#include "kernel/values.h"
#include "tasks/proc.h"

#include <limits.h>
#include <linux/capability.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

// The first namespace maps every uid to itself.
static bool is_in_user_namespace(void)
{
	AUTO_FREE char *map = kernel_read("/proc/self/uid_map");

	return map && !strstr(map, " 4294967295");
}

static void read_privileges(struct host *host)
{
	AUTO_FREE char *status = kernel_read("/proc/self/status");
	uint64_t capabilities, seccomp;

	host->seccomp = status && proc_field(status, "Seccomp", 10, &seccomp) && seccomp != 0;
	host->user_namespace = is_in_user_namespace();
	if (!status || host->user_namespace || !proc_field(status, "CapEff", 16, &capabilities))
		return;
	host->sys_admin = capabilities >> CAP_SYS_ADMIN & 1;
	host->perfmon = host->sys_admin || capabilities >> CAP_PERFMON & 1;
	host->bpf = host->sys_admin || capabilities >> CAP_BPF & 1;
	host->sys_ptrace = capabilities >> CAP_SYS_PTRACE & 1;
}

struct host host_read(void)
{
	long long paranoid = kernel_read_integer(LLONG_MIN, "/proc/sys/kernel/perf_event_paranoid");
	struct proc_stat first;
	struct host host = {
		.has_perf_events = paranoid != LLONG_MIN,
		.paranoid = paranoid != LLONG_MIN ? (int)paranoid : 0,
		.hidepid = !proc_read_stat(1, 0, &first),
	};

	read_privileges(&host);
	return host;
}

bool host_is_virtual(void)
{
#ifdef __x86_64__
	enum { HYPERVISOR_BIT = 31 };
	unsigned eax, ebx, ecx, edx;

	return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx >> HYPERVISOR_BIT;
#else
	AUTO_FREE char *hypervisor = kernel_read("/sys/hypervisor/type");
	AUTO_FREE char *vendor = kernel_read("/sys/class/dmi/id/sys_vendor");

	return hypervisor || (vendor && strcmp(vendor, "QEMU") == 0);
#endif
}
