#include "layout.h"

// The kernel's default vm.max_map_count. Unmapping leaves no record, so old entries can pile up.
enum { MAX_MAPPINGS = 1 << 16 };

struct layout {
	unsigned references;
	ARRAY(struct mapping) mappings; // in order, and apart
};

struct layout *layout_share(struct layout *layout)
{
	if (layout)
		layout->references++;
	return layout;
}

void layout_release(struct layout *layout)
{
	if (!layout || --layout->references > 0)
		return;
	FOR_EACH (mapping, &layout->mappings)
		module_release(mapping->module);
	free(layout->mappings.items);
	free(layout);
}

// The index of the first mapping that ends after `address`.
static size_t first_after(const struct layout *layout, uint64_t address)
{
	size_t low = 0, high = layout->mappings.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (layout->mappings.items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct mapping *layout_find(const struct layout *layout, uint64_t start, uint64_t end)
{
	size_t at = layout ? first_after(layout, start) : 0;

	if (!layout || at == layout->mappings.count || layout->mappings.items[at].start >= end)
		return NULL;
	return &layout->mappings.items[at];
}

static void insert_at(struct layout *layout, size_t at, struct mapping mapping)
{
	struct mapping *last = ARRAY_ADD(&layout->mappings), *slot = &layout->mappings.items[at];

	memmove(slot + 1, slot, (last - slot) * sizeof *slot);
	*slot = mapping;
	if (mapping.module)
		module_share(mapping.module);
}

static struct layout *make_private(struct layout **slot)
{
	struct layout *shared = *slot;

	if (shared && shared->references == 1 && shared->mappings.count < MAX_MAPPINGS)
		return shared;
	*slot = NEW(struct layout);
	(*slot)->references = 1;
	if (shared && shared->mappings.count < MAX_MAPPINGS)
		FOR_EACH (mapping, &shared->mappings)
			insert_at(*slot, (*slot)->mappings.count, *mapping);
	layout_release(shared);
	return *slot;
}

// Makes `address` a border between mappings, and returns the index of the first one after it.
static size_t split(struct layout *layout, uint64_t address)
{
	size_t at = first_after(layout, address);

	if (at == layout->mappings.count || layout->mappings.items[at].start >= address)
		return at;
	insert_at(layout, at, layout->mappings.items[at]);
	layout->mappings.items[at].end = layout->mappings.items[at + 1].start = address;
	return at + 1;
}

void layout_remove(struct layout **slot, uint64_t start, uint64_t end)
{
	struct layout *layout = make_private(slot);
	size_t first = split(layout, start), last = split(layout, end);
	struct mapping *mappings = layout->mappings.items;

	if (first >= last)
		return;
	for (size_t i = first; i < last; i++)
		module_release(mappings[i].module);
	memmove(mappings + first, mappings + last,
		(layout->mappings.count - last) * sizeof *mappings);
	layout->mappings.count -= last - first;
}

void layout_insert(struct layout **slot, const struct mapping *mapping)
{
	layout_remove(slot, mapping->start, mapping->end);
	insert_at(*slot, first_after(*slot, mapping->start), *mapping);
}
