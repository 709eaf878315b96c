#include "drain.h"

#include <bpf/bpf.h>
#include <errno.h>

enum { BATCH = 128, HEADROOM = 3, MOST_SPILL_BYTES = 64 << 20 };

static bool empty_map(int fd, size_t entry_size, struct entries *entries, struct error *err)
{
	struct task_key keys[BATCH];
	uint32_t position;

	for (uint32_t *from = NULL;; from = &position) {
		uint32_t count = BATCH;

		entries->memory = xrealloc(entries->memory, (entries->count + BATCH) * entry_size);
		int result = bpf_map_lookup_and_delete_batch(
			fd, from, &position, keys, entries->memory + entries->count * entry_size,
			&count, NULL);
		// ENOENT tells of a complete pass.
		if (result < 0 && result != -ENOENT)
			return fail(err, -result, "cannot read the BPF map of tasks");
		entries->count += count;
		if (result < 0)
			return true;
	}
}

// The old spill stays if the kernel has no memory for a larger one.
static void enlarge(struct spill *spill, const struct probe *probe, uint32_t side,
		    unsigned capacity)
{
	AUTO_CLOSE int fd = bpf_map_create(BPF_MAP_TYPE_HASH, "spill", sizeof(struct task_key),
					   probe->shape.entry_size, capacity, NULL);

	if (fd < 0 ||
	    bpf_map_update_elem(probe->loaded.maps[PROBE_SPILLS], &side, &fd, BPF_ANY) < 0)
		return;
	if (spill->capacity)
		close(spill->fd);
	*spill = (struct spill){ take_fd(&fd), capacity };
}

// A side is enlarged once it was half full. A spill that is in use cannot be replaced.
static void make_room(struct drain *drain, const struct probe *probe, uint64_t tasks)
{
	unsigned capacity = MIN(HEADROOM * tasks, MOST_SPILL_BYTES / probe->shape.entry_size);

	for (unsigned side = 0; side < SIDES; side++) {
		struct spill *spill = &drain->spills[side];
		if (2 * tasks > probe->shape.tasks + spill->capacity &&
		    capacity > spill->capacity &&
		    (side == probe_finished_side(probe) || !spill->capacity))
			enlarge(spill, probe, side, capacity);
	}
}

bool drain_take(struct drain *drain, const struct probe *probe, uint64_t overflowed,
		struct entries *out, struct error *err)
{
	unsigned side = probe_finished_side(probe);
	const struct spill *spill = &drain->spills[side];
	size_t size = probe->shape.entry_size;

	if (!empty_map(probe->loaded.maps[PROBE_TASKS + side], size, out, err))
		return false;
	// Emptying a map visits every bucket, and a spill is used only when the first map is full.
	if (spill->capacity && out->count > probe->shape.tasks / 2 &&
	    !empty_map(spill->fd, size, out, err))
		return false;
	out->items = xcalloc(out->count, sizeof *out->items);
	for (size_t i = 0; i < out->count; i++)
		out->items[i] = (struct task_entry *)(out->memory + i * size);
	make_room(drain, probe, out->count + overflowed);
	return true;
}

void drain_clear(struct drain *drain)
{
	for (unsigned side = 0; side < SIDES; side++)
		if (drain->spills[side].capacity)
			close(drain->spills[side].fd);
	*drain = (struct drain){ 0 };
}

void entries_clear(struct entries *entries)
{
	free(entries->items);
	free(entries->memory);
	*entries = (struct entries){ 0 };
}
