#include "spaces_state.h"

#include "../names/jit.h"
#include "base/map.h"

enum { MAX_SPACES = 8192, QUIET_INTERVALS = 120 };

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
	struct space *space = spaces->last_used;

	if (!space || space->pid != (uint64_t)pid)
		space = map_find(spaces->by_pid, &(uint64_t){ pid });
	if (!space) {
		space = NEW(struct space);
		*space = (struct space){ pid, .in_command = pid == spaces->command_pid };
		map_add(spaces->by_pid, space);
	}
	space->quiet_intervals = 0;
	return spaces->last_used = space;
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
	space_refresh(spaces, parent, record->tid);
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
	struct mapping mapping = spaces_make_mapping(spaces, &region, record->pid, record->time);

	layout_insert(&use_space(spaces, record->pid)->layout, &mapping);
}

static void apply_kernel_code(struct spaces *spaces, const struct ring_record *record)
{
	uint64_t start = record->map.start, end = start + record->map.size;

	// The kernel's table may still list it, while its place goes to code that has no name.
	if (record->map.removed) {
		layout_insert(
			&spaces->kernel_code,
			&(struct mapping){ start, end,
					   .module = library_kernel(spaces->library, start) });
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
	spaces->last_used = NULL;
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
	space_read(spaces, space, pid);
}

struct frame spaces_locate_user(struct spaces *spaces, const struct ring_record *sample,
				uint64_t address)
{
	if (sample->pid <= 0)
		return (struct frame){ 0 };

	struct space *space = use_space(spaces, sample->pid);
	space_refresh(spaces, space, sample->tid);

	const struct mapping *mapping = layout_find(space->layout, address, address + 1);
	// A sampled instruction is in some mapping, so this one must have come with no record.
	if (!mapping && address == sample->sample.address && space->asked != spaces->batch) {
		space_read(spaces, space, sample->tid);
		mapping = layout_find(space->layout, address, address + 1);
	}
	if (!mapping || sample->time < mapping->since)
		return (struct frame){ 0 };

	struct witness witness = { sample->pid, space->ancestor, space->born, sample->time,
				   space->in_command };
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
	return (struct frame){ library_kernel(spaces->library, address), address };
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
	spaces->last_used = NULL;
	map_retain(spaces->by_pid, space_stays, &(bool){ map_count(spaces->by_pid) > MAX_SPACES });
}
