// The past values of one row's metrics, for charts. Each interval is evaluated once, when a chart
// first reaches it, and its values outlive its snapshot.
#pragma once

#include "feed.h"
#include "model/table.h"

enum { TREND_POINTS = 256 };

// All zeros is an empty one.
struct trend {
	struct schema *schema;
	uint64_t serials[TREND_POINTS];
	float *values; // each point's metrics
};

void trend_clear(struct trend *trend);
// Writes the last `count` values, oldest first and NAN where missing, of the one row that `query`
// gives. `count` is at most TREND_POINTS, and `query` is the same at each call.
void trend_series(struct trend *trend, const struct feed *feed, const struct query *query,
		  const struct schema *schema, size_t metric, double values[], size_t count);
