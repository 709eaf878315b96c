#include "diagnose/check.h"

#include "base/buffer.h"
#include "base/format.h"
#include "base/text.h"
#include "count/engine.h"
#include "diagnose/host.h"
#include "kernel/values.h"
#include "trial.h"

#include <sys/resource.h>
#include <sys/utsname.h>

// A descriptor for each of six events on about a hundred threads.
enum { ENOUGH_DESCRIPTORS = 1024 };

struct check {
	FILE *out;
	struct host host;
	bool is_virtual;
	struct planner *planner;
	struct plan *plan; // of the default set; NULL if it cannot be made
};

PRINTF_LIKE(3)
static void say(const struct check *check, const char *topic, const char *format, ...)
{
	char text[ERROR_LINE_SIZE], clean[ERROR_LINE_SIZE];

	FORMAT_INTO(text, format);
	fprintf(check->out, "%-19s%s\n", topic, text_clean_into(clean, sizeof clean, text));
}

static void say_remedy(const struct check *check, const char *remedy)
{
	if (*remedy)
		say(check, "", "remedy: %s", remedy);
}

static void say_no(const struct check *check, const char *topic, struct error why)
{
	say(check, topic, "no: %s%s%s", why.cause, why.errnum ? ": " : "",
	    why.errnum ? strerror(why.errnum) : "");
	say_remedy(check, why.remedy);
}

static long long read_setting(const char *name)
{
	return kernel_read_integer(0, "/proc/sys/kernel/%s", name);
}

static const char *yes_or_no(bool yes)
{
	return yes ? "yes" : "no";
}

static void check_machine(const struct check *check)
{
	const struct host *host = &check->host;
	struct utsname system;

	if (uname(&system) == 0)
		say(check, "Kernel", "%s on %s%s", system.release, system.machine,
		    check->is_virtual ? ", in a VM" : "");
	if (check->plan) {
		say(check, "CPU", "%s, id %s", check->plan->schema->cpu_model,
		    planner_cpu_id(check->planner));
		say(check, "CPU file", "%s",
		    planner_cpu_family(check->planner)
			    ?: "none matches, so sets use generic events; see pmutop-sets(5)");
	}
	if (host->has_perf_events)
		say(check, "Paranoid level", "kernel.perf_event_paranoid is %d", host->paranoid);
	say(check, "Capabilities", "CAP_PERFMON %s, CAP_BPF %s, CAP_SYS_ADMIN %s%s",
	    yes_or_no(host->perfmon), yes_or_no(host->bpf), yes_or_no(host->sys_admin),
	    host->user_namespace ? " (in a user namespace)" : "");
	say(check, "Seccomp filter", "%s", host->seccomp ? "in force" : "none");
}

static void check_access(const struct check *check, const char *topic, enum access access)
{
	int errnum = trial_access(access);

	if (errnum)
		say_no(check, topic, diagnose_refusal(&check->host, access, errnum));
	else
		say(check, topic, "yes");
}

static void check_counters(const struct check *check)
{
	FOR_EACH (kind, &check->plan->schema->kinds)
		if (kind->counters)
			say(check, "PMU", "%u general counters%s%s", kind->counters,
			    *kind->name ? " on each " : "", kind->name);

	unsigned free_counters = trial_free_counters(check->plan);

	if (free_counters)
		say(check, "Counters free", "%u events can count at once; more take turns",
		    free_counters);
	else
		say(check, "Counters free",
		    "none: other programs hold them, or they count nothing");
	if (read_setting("nmi_watchdog") == 0) {
		say(check, "NMI watchdog", "off");
		return;
	}
	say(check, "NMI watchdog", "on, and may hold one counter");
	say_remedy(check, "run sudo sysctl kernel.nmi_watchdog=0");
}

static void check_hardware(const struct check *check)
{
	static const char topic[] = "Hardware events";
	const struct plan *plan = check->plan;

	if (plan->software_errno) {
		say(check, topic, "unknown, while perf_event_open is refused");
	} else if (plan->hardware_errno) {
		say_no(check, topic,
		       diagnose_hardware(&check->host, check->is_virtual, plan->hardware_errno));
		if (check->is_virtual)
			say(check, "", "or have the host pass its PMU through (QEMU: -cpu host)");
	} else {
		say(check, topic, "yes");
		check_counters(check);
	}
}

static void check_bpf(const struct check *check)
{
	struct error err;
	AUTO(tasks) struct tasks *tasks = tasks_create(&err);
	const struct selection everything = { 0 };
	struct engine_setup setup = { .tasks = tasks, .selection = &everything };
	struct engine *engine = tasks ? bpf_engine.open(&setup, check->plan, &err) : NULL;

	if (engine) {
		engine->ops->close(engine);
		say(check, "bpf engine", "yes: every task is counted, however short its life");
		return;
	}
	say_no(check, "bpf engine", diagnose_bpf(&check->host, &err));
	if (tasks)
		say(check, "task engine",
		    "yes, but it misses tasks that live between two refreshes");
}

static void check_sets(const struct check *check)
{
	struct offers offers = { 0 };
	const char *topic = "Sets";

	planner_offer_sets(check->planner, &offers);
	FOR_EACH (offer, &offers) {
		say(check, topic, "%-9s %s%s", offer->name, offer->refusal ? "no: " : "yes",
		    offer->refusal ? offer->refusal : "");
		topic = "";
	}
	offers_clear(&offers);
}

static void check_kernel_symbols(const struct check *check)
{
	static const char topic[] = "Kernel symbols";
	long long restriction = read_setting("kptr_restrict");

	if (trial_kernel_addresses()) {
		say(check, topic, "yes");
	} else if (restriction >= 2) {
		say(check, topic, "no: kernel.kptr_restrict is %lld", restriction);
		say_remedy(check, "run sudo sysctl kernel.kptr_restrict=1, and run as root");
	} else {
		say(check, topic, "no: /proc/kallsyms hides its addresses");
		say_remedy(check, "run as root, or grant CAP_SYSLOG");
	}
}

static void check_processes(const struct check *check)
{
	const struct host *host = &check->host;

	if (host->hidepid)
		say_no(check, "All processes", diagnose_hidepid());
	else
		say(check, "All processes", "yes");
	if (host->sys_ptrace) {
		say(check, "Others' functions", "yes");
		return;
	}
	say(check, "Others' functions", "partly: their /proc/PID/maps and root may be closed");
	say_remedy(check, "run as root, or grant CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH");
	if (host->perfmon && host->bpf)
		say(check, "",
		    "CAP_PERFMON and CAP_BPF alone give neither this nor kernel symbols");
}

static void check_limits(const struct check *check)
{
	struct rlimit files, memory;

	if (getrlimit(RLIMIT_NOFILE, &files) < 0 || getrlimit(RLIMIT_MEMLOCK, &memory) < 0)
		return;
	say(check, "Descriptors", "at most %llu", (unsigned long long)files.rlim_max);
	if (files.rlim_max < ENOUGH_DESCRIPTORS)
		say_remedy(check,
			   "raise ulimit -Hn; the task engine needs one per thread and event");
	if (memory.rlim_cur == RLIM_INFINITY)
		say(check, "Sample buffers", "no limit");
	else
		say(check, "Sample buffers", "%lld KiB per CPU, and %llu KiB of locked memory",
		    read_setting("perf_event_mlock_kb"),
		    (unsigned long long)memory.rlim_cur / 1024);
	if (check->host.has_perf_events)
		say(check, "Sample rate", "at most %lld Hz",
		    read_setting("perf_event_max_sample_rate"));
}

static void check_all(const struct check *check, const struct error *planning)
{
	check_machine(check);
	fputc('\n', check->out);
	check_access(check, "Own tasks", ACCESS_OWN_TASKS);
	check_access(check, "Kernel mode", ACCESS_KERNEL_MODE);
	check_access(check, "All tasks, CPUs", ACCESS_ALL_TASKS);
	if (check->plan) {
		check_hardware(check);
		check_bpf(check);
		check_sets(check);
	} else {
		say_no(check, "Sets", *planning);
	}
	fputc('\n', check->out);
	check_kernel_symbols(check);
	check_processes(check);
	check_limits(check);
}

char *check_report(void)
{
	struct error err;
	AUTO(planner) struct planner *planner = planner_create(&err);
	AUTO(plan)
	struct plan *plan = planner ? plan_create(planner, &(struct request){ 0 }, &err) : NULL;
	struct buffer text = { 0 };
	struct check check = { buffer_stream(&text), host_read(), host_is_virtual(), planner,
			       plan };

	check_all(&check, &err);
	return buffer_take_text(&text);
}
