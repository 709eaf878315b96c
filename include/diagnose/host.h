// The settings and privileges that explain why the kernel refuses something. They only explain:
// whether it is allowed is learnt by trying.
#pragma once

#include "base/error.h"

struct host {
	bool has_perf_events;
	int paranoid; // kernel.perf_event_paranoid
	// Effective capabilities. None counts inside a user namespace, so there they are false.
	bool perfmon, bpf, sys_admin, sys_ptrace;
	bool user_namespace;
	bool seccomp; // some filter is in force
	bool hidepid; // /proc hides other users' processes from us
};

struct host host_read(void);
// Costs more, so it is not among the others.
bool host_is_virtual(void);

// What was asked of perf_event_open, from the least to the most privileged.
enum access { ACCESS_OWN_TASKS, ACCESS_KERNEL_MODE, ACCESS_ALL_TASKS };

// Each gives a short cause and the smallest remedy, with no errnum.
struct error diagnose_refusal(const struct host *host, enum access access, int errnum);
// For a hardware event that failed where a software event opened.
struct error diagnose_hardware(const struct host *host, bool is_virtual, int errnum);
// For the bpf engine's failure; it stays as it is if the host's settings do not explain it.
struct error diagnose_bpf(const struct host *host, const struct error *failure);
struct error diagnose_other_users(const struct host *host);
struct error diagnose_hidepid(void);
