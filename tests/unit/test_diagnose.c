#include "diagnose/host.h"
#include "support/test.h"

#include <errno.h>

#define USER(level, ...) (&(struct host){ .has_perf_events = true, .paranoid = level, __VA_ARGS__ })

static void expect(struct error why, const char *cause, const char *remedy)
{
	assert_contains(why.cause, cause);
	assert_contains(why.remedy, remedy);
}

static void expect_one_line(struct error why)
{
	char line[ERROR_LINE_SIZE];

	assert_in_range(strlen("no IPC: ") + strlen(error_line(&why, line)), 20, 80);
}

TEST(the_paranoid_level_gets_the_smallest_remedy)
{
	expect(diagnose_refusal(USER(3), ACCESS_OWN_TASKS, EACCES), "paranoid is 3", "paranoid=2");
	expect(diagnose_refusal(USER(4), ACCESS_OWN_TASKS, EACCES), "paranoid is 4", "paranoid=2");
	expect(diagnose_refusal(USER(2), ACCESS_KERNEL_MODE, EACCES), "is 2", "paranoid=1");
	expect(diagnose_refusal(USER(2), ACCESS_ALL_TASKS, EACCES), "is 2", "CAP_PERFMON");
	expect(diagnose_other_users(USER(2)), "CAP_PERFMON", "root");
}

TEST(cap_perfmon_is_not_enough_above_level_two)
{
	const struct host *host = USER(3, .perfmon = true, .bpf = true);

	expect(diagnose_refusal(host, ACCESS_ALL_TASKS, EACCES), "is 3", "paranoid=2");
	expect(diagnose_bpf(host, &(struct error){ EACCES }), "is 3", "paranoid=2");
	assert_string_equal(diagnose_refusal(USER(3), ACCESS_ALL_TASKS, EACCES).remedy,
			    "run as root");
}

TEST(the_answer_tells_a_filter_from_the_paranoid_level)
{
	const struct host *docker = USER(3, .seccomp = true);

	expect(diagnose_refusal(docker, ACCESS_OWN_TASKS, EPERM), "seccomp", "PERFMON");
	expect(diagnose_refusal(docker, ACCESS_OWN_TASKS, ENOSYS), "seccomp", "PERFMON");
	expect(diagnose_refusal(docker, ACCESS_OWN_TASKS, EACCES), "paranoid", "sysctl");
	expect(diagnose_refusal(&(struct host){ .seccomp = true }, ACCESS_OWN_TASKS, ENOSYS),
	       "no perf events", "CONFIG_PERF_EVENTS");
	expect(diagnose_refusal(USER(2), ACCESS_OWN_TASKS, EACCES), "security module", "SELinux");
}

TEST(a_missing_pmu_points_to_the_simulator)
{
	expect(diagnose_hardware(USER(2), true, ENOENT), "VM", "--simulate");
	expect(diagnose_hardware(USER(2), false, EOPNOTSUPP), "no PMU", "--simulate");
	expect(diagnose_hardware(USER(2), false, EBUSY), "another program", "stop");
}

TEST(bpf_failures_are_explained_or_left_alone)
{
	const struct error refused = { EPERM }, other = { ENOENT, .cause = "no BTF" };

	expect(diagnose_bpf(USER(2, .perfmon = true), &refused), "CAP_BPF", "setcap");
	expect(diagnose_bpf(USER(2, .user_namespace = true), &refused), "user namespace", "root");
	expect(diagnose_bpf(USER(2), &other), "no BTF", "");
}

TEST(the_usual_notices_fit_eighty_columns)
{
	expect_one_line(diagnose_refusal(USER(4), ACCESS_OWN_TASKS, EACCES));
	expect_one_line(diagnose_refusal(USER(2, .seccomp = true), ACCESS_OWN_TASKS, EPERM));
	expect_one_line(diagnose_hardware(USER(2), true, ENOENT));
}
