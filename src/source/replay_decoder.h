// Builds snapshots from the lines of a recording, and trusts none of them.
#pragma once

#include "replay_names.h"

// Set `names`, which it borrows, and `position`; the rest starts as zeros.
struct decoder {
	struct names *names;
	uint64_t position; // the index of the interval being read
	bool recognised;   // the first line was ours
	bool newer;	   // and of a version that we cannot read
	bool skipping;	   // leave out what intervals hold
	size_t length;	   // of the text since the last one ended
	struct snapshot *draft;
};

void decoder_clear(struct decoder *decoder);
// Sets *out, for the caller to release, if the line ends an interval.
MUST_USE bool decoder_take(struct decoder *decoder, const char *text, size_t length,
			   struct snapshot **out, struct error *err);
