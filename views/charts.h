// Every metric of one process, with its value now, its value since attach and its history.
#pragma once

#include "sheet.h"
#include "trend.h"

struct charts {
	const struct sheet *now; // of the one row
	const struct table *total;
	struct trend *trend;
	const struct feed *feed;
	const struct query *query;
};

// The lines that they would use, given at most `area`.
int charts_height(const struct schema *schema, struct area area);
void charts_draw(const struct charts *charts, struct area area);
