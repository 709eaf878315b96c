#include "count/groups.h"

#include "hybrid.h"
#include "kernel/kernel.h"

#include <errno.h>

struct member {
	int fd;
	unsigned leader; // the index of its group's first counter
	bool wanted;
	enum { READ_GOOD, READ_FAILED, READ_RESUMED } outcome; // a leader's latest
	struct reading last;
};

struct groups {
	const struct plan *plan;
	struct group_target target;
	uint64_t last_read_ns;
	unsigned count;
	struct member members[];
};

// What read(2) gives for a leader.
struct group_values {
	uint64_t count, enabled_ns, running_ns, values[MAX_COUNTERS];
};

struct reading reading_since(struct reading now, struct reading before)
{
	uint64_t enabled_ns = count_since(now.enabled_ns, before.enabled_ns);

	return (struct reading){ count_since(now.count, before.count), enabled_ns,
				 MIN(count_since(now.running_ns, before.running_ns), enabled_ns) };
}

static bool is_about_target(int errnum)
{
	return errnum == ESRCH || errnum == EACCES || errnum == EPERM || errnum == EMFILE ||
	       errnum == ENFILE || errnum == ENOMEM || errnum == ENODEV;
}

bool groups_take_turns(const struct groups *groups, unsigned counter)
{
	unsigned leader = groups->members[counter].leader;

	for (unsigned i = leader; i < groups->count && groups->members[i].leader == leader; i++)
		if (groups->plan->schema->counters.items[i].hardware)
			return groups->target.turn.count > 0;
	return false;
}

static bool is_on(const struct groups *groups, unsigned leader)
{
	struct turn turn = groups->target.turn;

	return !groups_take_turns(groups, leader) ||
	       (leader + groups->count - turn.first) % groups->count < turn.count;
}

static int open_member(const struct groups *groups, unsigned index)
{
	unsigned leader = groups->members[index].leader;
	struct perf_event_attr attr = groups->plan->counters[index].attr;

	attr.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.inherit = groups->target.inherit;
	// A member that joins a live leader may read 0 until the group is next scheduled.
	attr.disabled = index == leader;
	attr.enable_on_exec =
		index == leader && groups->target.enable_on_exec && is_on(groups, leader);
	return kernel_event_open(&attr, groups->target.pid, groups->target.cpu,
				 index == leader ? -1 : groups->members[leader].fd);
}

static void close_group(struct groups *groups, unsigned leader)
{
	for (unsigned i = leader; i < groups->count; i++) {
		struct member *member = &groups->members[i];
		if (member->leader == leader && member->fd >= 0)
			kernel_event_close(take_fd(&member->fd));
	}
}

// Returns 0 or an errno.
static int open_group(struct groups *groups, unsigned leader)
{
	for (unsigned i = leader; i < groups->count; i++)
		if (groups->members[i].leader == leader &&
		    (groups->members[i].fd = open_member(groups, i)) < 0)
			return errno;
	if (!groups->target.enable_on_exec && is_on(groups, leader) &&
	    kernel_event_control(groups->members[leader].fd, PERF_EVENT_IOC_ENABLE, 0) < 0)
		return errno;
	return 0;
}

bool groups_belong_on(const struct plan *plan, unsigned counter, int cpu)
{
	return plan->counters[counter].any_cpu ||
	       plan->schema->counters.items[counter].kind == plan_kind_of(plan, cpu);
}

static struct groups *lay_out(const struct plan *plan, struct group_target target)
{
	unsigned count = plan->schema->counters.count;
	struct groups *groups = xcalloc(1, sizeof *groups + count * sizeof *groups->members);

	*groups = (struct groups){ plan, target, kernel_now_ns(), count };
	for (unsigned i = 0; i < count; i++) {
		struct member *member = &groups->members[i];
		member->fd = -1;
		while (plan->counters[member->leader].group != plan->counters[i].group)
			member->leader++;
		member->wanted = target.cpu < 0 || groups_belong_on(plan, i, target.cpu);
	}
	return groups;
}

struct groups *groups_open(const struct plan *plan, struct group_target target, struct error *err)
{
	AUTO(groups) struct groups *groups = lay_out(plan, target);

	for (unsigned i = 0; i < groups->count; i++) {
		if (groups->members[i].leader != i || !groups->members[i].wanted)
			continue;
		int errnum = open_group(groups, i);
		if (is_about_target(errnum)) {
			fail(err, errnum, "cannot count %s on %s %d",
			     plan->schema->counters.items[i].event, target.pid < 0 ? "CPU" : "task",
			     target.pid < 0 ? target.cpu : target.pid);
			return NULL;
		}
		if (errnum)
			close_group(groups, i);
	}
	return TAKE(groups);
}

void groups_close(struct groups *groups)
{
	for (unsigned i = 0; groups && i < groups->count; i++)
		if (groups->members[i].leader == i)
			close_group(groups, i);
	free(groups);
}

static void switch_groups(struct groups *groups, const bool *was_on, bool on)
{
	for (unsigned i = 0; i < groups->count; i++) {
		const struct member *member = &groups->members[i];
		if (member->leader == i && member->fd >= 0 && was_on[i] != on &&
		    is_on(groups, i) == on)
			kernel_event_control(
				member->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
	}
}

void groups_take_turn(struct groups *groups, struct turn turn)
{
	bool was_on[MAX_COUNTERS] = { 0 };

	for (unsigned i = 0; i < groups->count; i++)
		was_on[i] = is_on(groups, i);
	groups->target.turn = turn;
	switch_groups(groups, was_on, false);
	switch_groups(groups, was_on, true);
}

static bool read_group(struct groups *groups, unsigned leader, struct reading *deltas)
{
	struct group_values group;
	ssize_t size = kernel_event_read(groups->members[leader].fd, &group, sizeof group);
	unsigned next = 0;

	if (size < (ssize_t)offsetof(struct group_values, values))
		return false;
	// A CPU that goes offline breaks its groups up, so members may be missing.
	for (unsigned i = leader; i < groups->count && next < group.count; i++) {
		struct member *member = &groups->members[i];
		if (member->leader != leader)
			continue;
		struct reading now = { group.values[next++], group.enabled_ns, group.running_ns };
		deltas[i] = reading_since(now, member->last);
		member->last = now;
	}
	return true;
}

// The first good read after a failed one spans several intervals, so it is only a new start.
static bool read_interval(struct groups *groups, unsigned leader, struct reading *deltas)
{
	struct member *member = &groups->members[leader];

	if (!read_group(groups, leader, deltas))
		member->outcome = READ_FAILED;
	else
		member->outcome = member->outcome == READ_FAILED ? READ_RESUMED : READ_GOOD;
	return member->outcome == READ_GOOD;
}

void groups_read(struct groups *groups, struct reading *deltas)
{
	uint64_t now_ns = kernel_now_ns(), enabled_ns = 0;
	bool any = false;

	for (unsigned i = 0; i < groups->count; i++)
		deltas[i] = (struct reading){ 0 };
	for (unsigned i = 0; i < groups->count; i++) {
		const struct member *member = &groups->members[i];
		if (member->leader == i && member->fd >= 0 && read_interval(groups, i, deltas)) {
			enabled_ns = MAX(enabled_ns, deltas[i].enabled_ns);
			any = true;
		}
	}
	for (unsigned i = 0; i < groups->count; i++)
		if (groups_refused(groups, i) ||
		    groups->members[groups->members[i].leader].outcome != READ_GOOD)
			deltas[i] = (struct reading){
				.enabled_ns = any ? enabled_ns : now_ns - groups->last_read_ns
			};
	groups->last_read_ns = now_ns;
	if (groups->target.cpu < 0)
		hybrid_share_time(groups->plan, deltas);
}

int groups_descriptor(const struct groups *groups, unsigned counter)
{
	return groups->members[counter].fd;
}

bool groups_want(const struct groups *groups, unsigned counter)
{
	return groups->members[counter].wanted;
}

bool groups_refused(const struct groups *groups, unsigned counter)
{
	return groups->members[counter].wanted && groups->members[counter].fd < 0;
}
