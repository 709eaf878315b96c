#include "procfs.h"

#include "kernel/kernel.h"
#include "model/process.h"
#include "tasks/proc.h"

#include <sys/sysmacros.h>

// "55d0c1000-55d0c2000 r-xp 00002000 fe:01 1234   /usr/bin/cat"
static void add_region(struct regions *regions, char *line)
{
	const char *permissions = strchr(line, ' ');
	struct region region = { 0 };
	char *at = line;

	if (!permissions || strnlen(permissions, 6) < 6 || permissions[3] != 'x')
		return;
	region.start = strtoull(at, &at, 16);
	region.end = strtoull(at + 1, &at, 16);
	region.offset = strtoull(permissions + 5, &at, 16);

	unsigned major = strtoul(at, &at, 16), minor = strtoul(at + 1, &at, 16);
	region.device = makedev(major, minor);
	region.inode = strtoull(at, &at, 10);
	at += strspn(at, " ");
	region.path = xstrndup(at, strcspn(at, "\n"));
	*ARRAY_ADD(regions) = region;
}

bool regions_read(struct regions *regions, int pid, int tid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task/%d/maps", pid, tid), *line = NULL;
	FILE *file = fopen(path, "re");
	size_t room = 0;

	if (!file)
		return false;
	while (getline(&line, &room, file) > 0)
		add_region(regions, line);
	fclose(file);
	return regions->count > 0;
}

void regions_clear(struct regions *regions)
{
	FOR_EACH (region, regions)
		free(region->path);
	free(regions->items);
	*regions = (struct regions){ 0 };
}

// The last number on the line that begins with `key`.
static long last_number(const char *status, const char *key, long otherwise)
{
	const char *line = strstr(status, key);
	const char *tab = line ? memrchr(line, '\t', strcspn(line + 1, "\n") + 1) : NULL;

	return tab ? strtol(tab, NULL, 10) : otherwise;
}

bool task_identity_read(struct task_identity *out, int pid)
{
	AUTO_FREE char *status = kernel_read("/proc/%d/status", pid);

	if (!status || sscanf(status, "Name: %15[^\n]", out->name) == EOF)
		return false;
	out->uid = last_number(status, "\nUid:", -1);
	out->gid = last_number(status, "\nGid:", -1);
	out->inner_pid = (int)last_number(status, "\nNSpid:", pid);
	return true;
}

bool task_descends_from(int pid, int ancestor)
{
	struct proc_stat status;

	for (int depth = 0; depth < MAX_ANCESTORS && pid > 0 && pid != ancestor; depth++)
		pid = proc_read_stat(pid, 0, &status) ? status.parent_pid : 0;
	return pid > 0 && pid == ancestor;
}

static bool link_differs(int pid, const char *name)
{
	AUTO_FREE char *their_path = xasprintf("/proc/%d/%s", pid, name);
	AUTO_FREE char *our_path = xasprintf("/proc/self/%s", name);
	char theirs[64] = "", ours[64] = "";

	return readlink(their_path, theirs, sizeof theirs - 1) > 0 &&
	       readlink(our_path, ours, sizeof ours - 1) > 0 && strcmp(theirs, ours) != 0;
}

bool task_sees_other_files(int pid)
{
	return link_differs(pid, "ns/mnt") || link_differs(pid, "root");
}
