#include "spaces.h"

#include "../names/jit.h"
#include "base/map.h"
#include "kernel/kernel.h"
#include "layout.h"

#include <sys/stat.h>

enum { MAX_SPACES = 8192, QUIET_INTERVALS = 120 };

struct space {
	uint64_t pid;
	struct layout *layout;
	struct module *generated; // or NULL; its JIT's output
	uint64_t born;		  // the time of its fork or exec; 0 if that was not seen
	int ancestor;		  // or 0; one that has been there for longer
	// Batches: when the layout was last known to be right, and when /proc was last asked.
	uint64_t trusted, asked;
	unsigned quiet_intervals;
	bool ended, in_command;
};

struct spaces {
	struct library *library;
	struct rings *rings;
	struct map *by_pid;
	struct layout *kernel_code;
	uint64_t batch, doubted; // the present batch, and the last in which records were missed
	bool all_threads_heard;
	int command_pid;
};

static void clear_space(struct space *space)
{
	layout_release(TAKE(space->layout));
	jit_retire(TAKE(space->generated));
}

static void free_space(void *space)
{
	clear_space(space);
	free(space);
}

struct spaces *spaces_create(struct library *library, struct rings *rings, int command_pid)
{
	struct spaces *spaces = NEW(struct spaces);

	*spaces = (struct spaces){ library, rings, map_create(MAP_WORD, free_space), .batch = 1,
				   .command_pid = command_pid };
	return spaces;
}

void spaces_destroy(struct spaces *spaces)
{
	if (!spaces)
		return;
	map_destroy(spaces->by_pid);
	layout_release(spaces->kernel_code);
	free(spaces);
}

static struct space *use_space(struct spaces *spaces, int pid)
{
	struct space *space = map_find(spaces->by_pid, &(uint64_t){ pid });

	if (!space) {
		space = NEW(struct space);
		*space = (struct space){ pid, .in_command = pid == spaces->command_pid };
		map_add(spaces->by_pid, space);
	}
	space->quiet_intervals = 0;
	return space;
}

static struct mapping make_mapping(struct spaces *spaces, const struct region *region, int pid,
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
			fresh = make_mapping(spaces, region, (int)space->pid, now);
			fresh.since = old || blind ? spaces->rings->newest + 1 : 0;
		}
		layout_insert(&space->layout, &fresh);
	}
	space->trusted = spaces->batch;
}

// A thread is asked first, since a process whose first thread has exited shows no mappings.
static void read_space(struct spaces *spaces, struct space *space, int tid)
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

static void refresh(struct spaces *spaces, struct space *space, int tid)
{
	if (space->asked == spaces->batch)
		return;
	if (space->trusted <= spaces->doubted) {
		read_space(spaces, space, tid);
	} else if (!spaces->all_threads_heard && !space->born && space->trusted < spaces->batch) {
		space->trusted = spaces->batch;
		if (has_threads(space))
			read_space(spaces, space, tid);
	}
}

static void restart(struct spaces *spaces, struct space *space, uint64_t time)
{
	clear_space(space);
	space->born = time;
	space->trusted = spaces->batch;
	space->asked = 0;
	space->ended = false;
}

static void apply_fork(struct spaces *spaces, const struct ring_record *record)
{
	if (record->child.pid != record->child.tid || record->child.pid <= 0)
		return;

	struct space *child = use_space(spaces, record->child.pid);
	restart(spaces, child, record->time);
	child->in_command = false;
	if (record->pid <= 0 || record->pid == record->child.pid)
		return;

	struct space *parent = use_space(spaces, record->pid);
	refresh(spaces, parent, record->tid);
	child->layout = layout_share(parent->layout);
	child->in_command = parent->in_command;
	child->ancestor = record->pid;
}

static void apply_map(struct spaces *spaces, const struct ring_record *record)
{
	struct region region = {
		record->map.start,  record->map.start + record->map.size,
		record->map.offset, record->map.device,
		record->map.inode,  record->map.generation,
		record->data,
	};
	struct mapping mapping = make_mapping(spaces, &region, record->pid, record->time);

	layout_insert(&use_space(spaces, record->pid)->layout, &mapping);
}

static void apply_kernel_code(struct spaces *spaces, const struct ring_record *record)
{
	uint64_t start = record->map.start, end = start + record->map.size;

	// The kernel's table may still list it, while its place goes to code that has no name.
	if (record->map.removed) {
		layout_insert(
			&spaces->kernel_code,
			&(struct mapping){ start, end, .module = library_kernel(spaces->library) });
		return;
	}
	AUTO(module) struct module *module = named_module_create("[kernel]", "", true);
	uint64_t offset = named_module_offset(module, record->data, record->data, start);

	// All of its addresses stand for the one function, so the bias is that function's offset.
	layout_insert(&spaces->kernel_code, &(struct mapping){ start, end, offset, 0, module });
}

void spaces_apply(struct spaces *spaces, const struct ring_record *record)
{
	if (record->type == RING_GAP)
		spaces->doubted = spaces->batch;
	else if (record->type == RING_KERNEL_CODE)
		apply_kernel_code(spaces, record);
	else if (record->type == RING_FORK)
		apply_fork(spaces, record);
	else if (record->pid <= 0)
		return;
	else if (record->type == RING_MAP)
		apply_map(spaces, record);
	else if (record->type == RING_EXEC)
		restart(spaces, use_space(spaces, record->pid), record->time);
	else if (record->type == RING_EXIT && record->pid == record->tid)
		use_space(spaces, record->pid)->ended = true;
}

static bool is_running(void *space, void *context)
{
	(void)context;
	return !((struct space *)space)->ended;
}

void spaces_start_batch(struct spaces *spaces, bool all_threads_heard)
{
	if (map_count(spaces->by_pid) > MAX_SPACES)
		map_retain(spaces->by_pid, is_running, NULL);
	library_start_batch(spaces->library);
	spaces->batch++;
	spaces->all_threads_heard = all_threads_heard;
}

void spaces_prepare(struct spaces *spaces, int pid)
{
	struct space *space = use_space(spaces, pid);

	if (space->asked == spaces->batch)
		return;
	space->born = 0;
	read_space(spaces, space, pid);
}

struct frame spaces_locate_user(struct spaces *spaces, const struct ring_record *sample,
				uint64_t address)
{
	if (sample->pid <= 0)
		return (struct frame){ 0 };

	struct space *space = use_space(spaces, sample->pid);
	refresh(spaces, space, sample->tid);

	const struct mapping *mapping = layout_find(space->layout, address, address + 1);
	// A sampled instruction is in some mapping, so this one must have come with no record.
	if (!mapping && address == sample->sample.address && space->asked != spaces->batch) {
		read_space(spaces, space, sample->tid);
		mapping = layout_find(space->layout, address, address + 1);
	}
	if (!mapping || sample->time < mapping->since)
		return (struct frame){ 0 };

	struct witness witness = { sample->pid, space->ancestor, space->born, space->in_command };
	if (!mapping->module && !space->generated)
		space->generated = library_generated(spaces->library, &witness);

	struct module *module = mapping->module ? mapping->module : space->generated;
	return (struct frame){ module, library_sampled(spaces->library, module,
						       address - mapping->bias, &witness) };
}

struct frame spaces_locate_kernel(struct spaces *spaces, uint64_t address)
{
	const struct mapping *mapping = layout_find(spaces->kernel_code, address, address + 1);

	if (mapping)
		return (struct frame){ mapping->module, mapping->bias };
	return (struct frame){ library_kernel(spaces->library), address };
}

bool spaces_in_command(const struct spaces *spaces, int pid)
{
	const struct space *space = map_find(spaces->by_pid, &(uint64_t){ pid });

	return space ? space->in_command : pid == spaces->command_pid && pid > 0;
}

static bool space_stays(void *item, void *crowded)
{
	struct space *space = item;
	unsigned quiet = space->quiet_intervals++;

	if (space->ended)
		return quiet == 0;
	return space->in_command || quiet < (*(bool *)crowded ? 1 : QUIET_INTERVALS);
}

void spaces_end_interval(struct spaces *spaces)
{
	map_retain(spaces->by_pid, space_stays, &(bool){ map_count(spaces->by_pid) > MAX_SPACES });
}
