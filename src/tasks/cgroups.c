#include "cgroups.h"

#include "base/map.h"
#include "tasks/proc.h"

#include <fts.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

enum { MAX_CGROUPS = 8192 };

// The best first; the unified hierarchy has no controller in its line.
static const char *const hierarchies[] = {
	"", "name=systemd", "cpu", "cpuacct", "perf_event", "pids", "memory",
};
static const char *const unified_mounts[] = { "/sys/fs/cgroup", "/sys/fs/cgroup/unified" };

struct cgroups {
	struct map *paths;
	bool searched;
};

struct cgroup {
	uint64_t id;
	char path[];
};

static size_t rank_of(char *controllers)
{
	size_t best = COUNT_OF(hierarchies);

	for (const char *name; (name = strsep(&controllers, ","));)
		for (size_t rank = 0; rank < best; rank++)
			if (strcmp(name, hierarchies[rank]) == 0)
				best = rank;
	return best;
}

const char *cgroup_choose(char *text)
{
	const char *chosen = "/";
	size_t best = SIZE_MAX;

	for (char *path; (path = strsep(&text, "\n"));) {
		strsep(&path, ":");
		char *controllers = strsep(&path, ":");

		if (!path || strcmp(path, "/") == 0)
			continue;
		size_t rank = rank_of(controllers);

		if (rank < best) {
			best = rank;
			chosen = path;
		}
	}
	return chosen;
}

const char *cgroup_of_process(int pid, char text[CGROUP_TEXT_SIZE])
{
	return proc_read(text, CGROUP_TEXT_SIZE, "%d/cgroup", pid) ? cgroup_choose(text) : NULL;
}

struct cgroups *cgroups_create(void)
{
	struct cgroups *cgroups = NEW(struct cgroups);

	cgroups->paths = map_create(MAP_WORD, free);
	return cgroups;
}

void cgroups_destroy(struct cgroups *cgroups)
{
	map_destroy(cgroups->paths);
	free(cgroups);
}

void cgroups_remember(struct cgroups *cgroups, uint64_t id, const char *path)
{
	if (map_find(cgroups->paths, &id))
		return;

	size_t size = strlen(path) + 1;
	struct cgroup *cgroup = xmalloc(sizeof *cgroup + size);

	cgroup->id = id;
	memcpy(cgroup->path, path, size);
	map_add(cgroups->paths, cgroup);
}

// A cgroup's id is the inode number of its directory.
static void remember_tree(struct cgroups *cgroups, const char *mount)
{
	char *roots[] = { (char *)mount, NULL };
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);

	if (!tree)
		return;
	for (const FTSENT *entry;
	     map_count(cgroups->paths) < MAX_CGROUPS && (entry = fts_read(tree));)
		if (entry->fts_info == FTS_D)
			cgroups_remember(cgroups, entry->fts_ino,
					 entry->fts_level ? entry->fts_path + strlen(mount) : "/");
	fts_close(tree);
}

static void search(struct cgroups *cgroups)
{
	struct statfs system;

	cgroups->searched = true;
	for (size_t i = 0; i < COUNT_OF(unified_mounts); i++)
		if (statfs(unified_mounts[i], &system) == 0 && system.f_type == CGROUP2_SUPER_MAGIC)
			remember_tree(cgroups, unified_mounts[i]);
}

const char *cgroups_find(struct cgroups *cgroups, uint64_t id)
{
	if (id && !cgroups->searched && !map_find(cgroups->paths, &id))
		search(cgroups);

	const struct cgroup *cgroup = map_find(cgroups->paths, &id);

	return cgroup ? cgroup->path : NULL;
}

void cgroups_end_interval(struct cgroups *cgroups)
{
	cgroups->searched = false;
	if (map_count(cgroups->paths) >= MAX_CGROUPS)
		map_clear(cgroups->paths);
}
