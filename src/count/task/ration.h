// Shares the descriptors that we may open among the threads that want events.
#pragma once

#include "census.h"

// What the limit leaves now, less a part for the sampler and for files.
size_t ration_descriptors(void);

// Opens events on threads that have run lately and closes the others'. Those of `attached_pid`, of
// named processes, and then the busiest come first. Returns how many busy ones found no room.
size_t ration_meters(const struct census *census, const struct round *round, size_t descriptors,
		     int attached_pid);
void ration_close_all(const struct census *census);
