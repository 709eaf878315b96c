#include "report.h"

#include "diagnose/host.h"

#include <errno.h>

void report_sampling(const struct probe_setup *setup, struct sampling *sampling)
{
	sampling->event_count = setup->event_count;
	sampling->frequency = setup->frequency;
	sampling->call_graph = setup->call_graph;
	for (unsigned i = 0; i < setup->event_count; i++) {
		snprintf(sampling->events[i].name, sizeof sampling->events[i].name, "%s",
			 setup->events[i].event.name);
		sampling->events[i].precise = setup->events[i].precise;
	}
}

static void add_notice(struct snapshot *snapshot, const char *lead, struct error failure,
		       enum access access)
{
	char line[ERROR_LINE_SIZE];
	int errnum = failure.errnum;

	if (errnum == EACCES || errnum == EPERM || errnum == ENOSYS) {
		struct host host = host_read();

		failure = diagnose_refusal(&host, access, errnum);
	} else if (errnum == ENOENT || errnum == EOPNOTSUPP || errnum == EINVAL) {
		fail(&failure, 0, "this machine cannot sample by that event");
		error_suggest(&failure, "sample by cpu-clock");
	} else if (errnum == EMFILE) {
		error_suggest(&failure, "raise ulimit -n");
	} else if (*failure.remedy) {
		failure.errnum = 0;
	}
	snapshot_add_notice(snapshot, NOTICE_SAMPLING, "%s: %s", lead, error_line(&failure, line));
}

void report_failure(const struct error *failure, struct snapshot *snapshot)
{
	add_notice(snapshot, "No functions", *failure, ACCESS_OWN_TASKS);
}

void report_refusals(const struct targets *targets, struct snapshot *snapshot)
{
	const struct probe_setup *setup = &targets->probes->setup;

	for (const struct probe_event *probe = setup->events;
	     probe < setup->events + setup->event_count; probe++) {
		if (!probe->refusal.errnum)
			continue;

		AUTO_FREE char *lead = xasprintf("No samples of %s%s", probe->event.name,
						 probe->opened ? " on some CPUs" : "");
		add_notice(snapshot, lead, probe->refusal,
			   probe->event.kernel_only || probe->event.attrs[0].attr.exclude_user
				   ? ACCESS_KERNEL_MODE
				   : ACCESS_OWN_TASKS);
	}
	if (targets->refused)
		add_notice(snapshot, "No functions for a process that is not ours",
			   (struct error){ EACCES }, ACCESS_ALL_TASKS);
	if (targets->left_out > 0)
		snapshot_add_notice(
			snapshot, NOTICE_SAMPLING,
			"%u busy threads are not sampled, for want of descriptors; raise ulimit -n",
			targets->left_out);
}
