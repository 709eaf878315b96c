#include "origin.h"

#include "foreign.h"
#include "procfs.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/statfs.h>

// On overlayfs and btrfs, stat() and the kernel's list of mappings give different devices, and
// overlayfs may put a layer's number in the top bits of the inode.
static bool is_same_inode(const struct origin *origin, int fd, const struct stat *status)
{
	struct statfs system;

	if (status->st_ino == origin->inode && status->st_dev == origin->device)
		return true;
	if (fstatfs(fd, &system) < 0)
		return false;
	if (system.f_type == OVERLAYFS_SUPER_MAGIC)
		return (uint32_t)status->st_ino == (uint32_t)origin->inode;
	return system.f_type == BTRFS_SUPER_MAGIC && status->st_ino == origin->inode;
}

// A time that has not come yet is from another machine's clock, and proves nothing.
static bool is_after_mapping(const struct origin *origin, int64_t time)
{
	return time > origin->mapped_at && time <= wall_now_ns();
}

struct search {
	const struct origin *origin;
	char *mapping; // or NULL; /proc's link to it, while the process still has it mapped
	int fd;
	bool changed, denied, no_descriptors;
};

// Inode numbers are used again, but not while they are mapped; until then a mere change of status,
// such as deletion, leaves the contents as they were.
static bool try_file(struct search *search, int candidate)
{
	AUTO_CLOSE int fd = candidate;
	struct stat status;

	search->denied |= fd < 0 && errno == EACCES;
	search->no_descriptors |= fd < 0 && errno == EMFILE;
	if (fd < 0 || fstat(fd, &status) < 0)
		return false;
	if (!is_same_inode(search->origin, fd, &status) ||
	    is_after_mapping(search->origin,
			     TIME_NS(search->mapping ? status.st_mtim : status.st_ctim))) {
		search->changed = true;
		return false;
	}
	search->fd = take_fd(&fd);
	return true;
}

static char *find_mapping(const struct origin *origin)
{
	struct regions regions = { 0 };
	char *link = NULL;

	regions_read(&regions, origin->pid, origin->pid);
	FOR_EACH (region, &regions)
		if (!link && region->inode == origin->inode)
			link = xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, origin->pid,
					 region->start, region->end);
	regions_clear(&regions);
	return link;
}

static bool try_process(struct search *search)
{
	AUTO_FREE char *program = xasprintf("/proc/%d/exe", search->origin->pid);
	bool found = search->mapping && (try_file(search, foreign_open_link(search->mapping)) ||
					 try_file(search, foreign_open_link(program)));

	search->changed = false;
	return found;
}

// What looked like the kernel's mark may have been part of the name.
static bool try_path(struct search *search, int root)
{
	AUTO_FREE char *marked = concat(search->origin->path, DELETED_MARK, NULL);

	return try_file(search, foreign_open(root, search->origin->path, 0)) ||
	       try_file(search, foreign_open(root, marked, 0));
}

static int likeliest_root(const struct origin *origin)
{
	int root = foreign_root(origin->pid);

	root = root >= 0 ? root : foreign_root(origin->ancestor);
	return root >= 0 ? root : foreign_root(0);
}

static bool explain(const struct search *search, struct error *err)
{
	const char *path = search->origin->path;

	if (search->no_descriptors) {
		fail(err, EMFILE, "cannot read %s", path);
		return error_suggest(err, "raise ulimit -n");
	}
	if (search->denied) {
		fail(err, 0, "no permission to read %s", path);
		return error_suggest(err, "run as root");
	}
	fail(err, 0, "%s %s", path,
	     search->changed ? "is no longer the file that ran" : "was deleted or is out of reach");
	if (search->mapping && geteuid() != 0)
		error_suggest(err, "root can still read what the process has mapped");
	return false;
}

bool origin_open(const struct origin *origin, struct found_file *out, struct error *err)
{
	AUTO_FREE char *mapping = find_mapping(origin);
	AUTO_CLOSE int root = likeliest_root(origin);
	AUTO_CLOSE int own_root = foreign_root(0);
	struct search search = { origin, mapping };

	if (try_process(&search) || try_path(&search, root))
		*out = (struct found_file){ search.fd, take_fd(&root) };
	else if (try_path(&search, own_root))
		*out = (struct found_file){ search.fd, take_fd(&own_root) };
	else
		return explain(&search, err);
	return true;
}

bool origin_has_changed(const struct origin *origin, int pid)
{
	const int viewers[] = { 0, pid };

	for (size_t i = 0; i < COUNT_OF(viewers); i++) {
		AUTO_CLOSE int root = foreign_root(viewers[i]);
		struct statx status;

		if (foreign_peek(root, origin->path, &status) &&
		    (uint32_t)status.stx_ino == (uint32_t)origin->inode)
			return is_after_mapping(origin, TIME_NS(status.stx_ctime));
	}
	return false;
}
