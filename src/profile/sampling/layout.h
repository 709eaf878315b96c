// The executable mappings of one address space. A fork shares them until either side changes.
#pragma once

#include "model/module.h"

struct mapping {
	uint64_t start, end;
	uint64_t bias;	       // an address less this is an offset in the module
	uint64_t since;	       // samples older than this may be of something else
	struct module *module; // NULL for generated code
	uint64_t inode;
};

// NULL is an empty layout.
struct layout;

struct layout *layout_share(struct layout *layout);
void layout_release(struct layout *layout);

// A mapping that overlaps the range, or NULL. It lasts until the layout changes.
const struct mapping *layout_find(const struct layout *layout, uint64_t start, uint64_t end);
// Replaces whatever the mapping overlaps, and shares its module.
void layout_insert(struct layout **slot, const struct mapping *mapping);
void layout_remove(struct layout **slot, uint64_t start, uint64_t end);
