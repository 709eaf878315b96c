// Fills a space in from /proc, for what no record has told.
#include "spaces_state.h"

#include "kernel/kernel.h"

#include <sys/stat.h>

struct mapping spaces_make_mapping(struct spaces *spaces, const struct region *region, int pid,
				   uint64_t time)
{
	struct module *module = library_module(spaces->library, region, pid, time);

	return (struct mapping){
		region->start, region->end,  module ? region->start - region->offset : 0, 0,
		module,	       region->inode
	};
}

static bool is_doubted(const struct spaces *spaces, const struct space *space)
{
	return spaces->doubted && space->trusted <= spaces->doubted;
}

// What the queue says has happened to a process between the present record and now.
struct future {
	bool replaced; // by an exec, or by another process with its pid
	struct layout *mapped;
};

static struct future look_ahead(struct spaces *spaces, int pid)
{
	struct rings *rings = spaces->rings;
	struct future future = { 0 };

	rings_drain(rings);
	for (size_t i = rings->next; i < rings->queue.count && !future.replaced; i++) {
		const struct ring_record *record = &rings->queue.items[i];

		if (record->type == RING_FORK)
			future.replaced = record->child.tid == pid;
		else if (record->type == RING_EXEC)
			future.replaced = record->pid == pid;
		else if (record->type == RING_MAP && record->pid == pid)
			layout_insert(&future.mapped,
				      &(struct mapping){ record->map.start,
							 record->map.start + record->map.size });
	}
	return future;
}

static bool describes(const struct mapping *mapping, const struct region *region)
{
	return mapping->inode == region->inode &&
	       (!mapping->module || mapping->bias == region->start - region->offset);
}

// /proc tells how things are now. A mapping holds for earlier samples too if it agrees with what
// was known, or if nothing was known and no record that could say otherwise has been lost.
static void merge(struct spaces *spaces, struct space *space, const struct regions *regions,
		  const struct layout *known, const struct layout *mapped_later)
{
	bool blind = spaces->rings->overflowed;
	uint64_t now = kernel_now_ns();

	FOR_EACH (region, regions) {
		const struct mapping *old = layout_find(known, region->start, region->end);
		struct mapping fresh;

		if (region->inode && layout_find(mapped_later, region->start, region->end))
			continue;
		if (old && describes(old, region)) {
			fresh = *old;
			fresh.start = region->start;
			fresh.end = region->end;
		} else {
			fresh = spaces_make_mapping(spaces, region, (int)space->pid, now);
			fresh.since = old || blind ? spaces->rings->newest + 1 : 0;
		}
		layout_insert(&space->layout, &fresh);
	}
	space->trusted = spaces->batch;
}

// A thread is asked first, since a process whose first thread has exited shows no mappings.
void space_read(struct spaces *spaces, struct space *space, int tid)
{
	struct regions regions = { 0 };
	struct layout *known = layout_share(space->layout);
	int pid = (int)space->pid;

	space->asked = spaces->batch;
	// Its fork may have come before sampling began, or have been lost.
	if (spaces->command_pid && !space->in_command && space->trusted <= spaces->doubted)
		space->in_command = task_descends_from(pid, spaces->command_pid);
	if (is_doubted(spaces, space))
		layout_release(TAKE(space->layout));
	if (regions_read(&regions, pid, tid) || (tid != pid && regions_read(&regions, pid, pid))) {
		struct future future = look_ahead(spaces, pid);

		if (!future.replaced)
			merge(spaces, space, &regions, known, future.mapped);
		layout_release(future.mapped);
	}
	regions_clear(&regions);
	layout_release(known);
}

static bool has_threads(const struct space *space)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task", (int)space->pid);
	struct stat status;

	return stat(path, &status) == 0 && status.st_nlink > 3;
}

void space_refresh(struct spaces *spaces, struct space *space, int tid)
{
	if (space->asked == spaces->batch)
		return;
	if (space->trusted <= spaces->doubted) {
		space_read(spaces, space, tid);
	} else if (!spaces->all_threads_heard && !space->born && space->trusted < spaces->batch) {
		space->trusted = spaces->batch;
		if (has_threads(space))
			space_read(spaces, space, tid);
	}
}
