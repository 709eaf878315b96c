// What a command and all its descendants have used, whether they still run or have been reaped.
#pragma once

#include "census.h"

struct family_total {
	struct usage usage;
	bool alive; // and so the switches of its dead threads and children are not in `usage`
};

struct family_total total_of_family(const struct census *census);
