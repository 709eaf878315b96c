#include "live_targets.h"

#include "base/text.h"
#include "kernel/kernel.h"

#include <pwd.h>

static const char CGROUP_MOUNT[] = "/sys/fs/cgroup";

static bool check_user(const char *user, struct error *err)
{
	long long uid;

	return text_to_integer(user, 0, UINT32_MAX, &uid) || getpwnam(user) ||
	       fail_usage(err, "there is no user '%.64s'", user);
}

static bool has_cgroup(const char *hierarchy, const char *path)
{
	AUTO_FREE char *file = xasprintf("%s/%s/%s/cgroup.procs", CGROUP_MOUNT, hierarchy, path);

	return access(file, F_OK) == 0;
}

// With cgroup v1, each hierarchy is a folder of the mount. With nothing mounted, any path may be.
static bool is_cgroup(const char *path)
{
	if (has_cgroup(".", "."))
		return has_cgroup(".", path);

	char **hierarchies = kernel_list("%s", CGROUP_MOUNT);
	bool found = countargv(hierarchies) == 0;

	for (char **name = hierarchies; !found && *name; name++)
		found = has_cgroup(*name, path);
	freeargv(hierarchies);
	return found;
}

static bool check_cgroup(const char *path, struct error *err)
{
	if (is_cgroup(path))
		return true;
	fail(err, 0, "there is no cgroup '%.200s'", path);
	return error_suggest(err, "give its path as /proc/PID/cgroup shows it");
}

static bool check_cpus(const struct ranges *chosen, struct error *err)
{
	AUTO_FREE char *text = kernel_read("/sys/devices/system/cpu/present");
	struct ranges present = { 0 };
	int wrong = -1;

	if (!text || !ranges_parse(&present, text, err))
		return true;
	FOR_EACH (range, chosen) {
		if (!ranges_contain(&present, range->first))
			wrong = range->first;
		else if (!ranges_contain(&present, range->last))
			wrong = range->last;
	}
	ranges_clear(&present);
	if (wrong < 0)
		return true;
	fail_usage(err, "there is no CPU %d", wrong);
	return error_suggest(err, "choose among %s", text);
}

bool targets_check(const struct selection *selection, struct error *err)
{
	return (!selection->user || check_user(selection->user, err)) &&
	       (!selection->cgroup || check_cgroup(selection->cgroup, err)) &&
	       (!selection->cpus.count || check_cpus(&selection->cpus, err));
}
