#include "trend.h"

#include <math.h>

void trend_clear(struct trend *trend)
{
	schema_release(trend->schema);
	free(trend->values);
	memset(trend, 0, sizeof *trend);
}

static void start_again(struct trend *trend, const struct schema *schema)
{
	trend_clear(trend);
	trend->schema = schema_share(schema);
	trend->values = xcalloc(TREND_POINTS * schema->metrics.count, sizeof *trend->values);
}

// An interval of another set has a part in the chart if it has the same metric at the same level.
static float measure(const struct table *table, const struct schema *schema, size_t metric)
{
	const struct schema *own = table->snapshot->schema;
	int index = own == schema ? (int)metric
				  : schema_find_metric(own, schema->metrics.items[metric].name);

	if (index < 0 || own->level != schema->level || table->rows.count == 0)
		return NAN;

	struct value value = row_metric(table, table->rows.items[0], index);

	return value.missing ? NAN : (float)value.number;
}

static void fill_point(const struct schema *schema, const struct snapshot *snapshot,
		       const struct query *query, float point[])
{
	struct error err;
	AUTO(table) struct table *table = table_build(snapshot, query, &err);

	for (size_t i = 0; i < schema->metrics.count; i++)
		point[i] = table ? measure(table, schema, i) : NAN;
}

static double value_at(struct trend *trend, const struct feed *feed, const struct query *query,
		       size_t metric, size_t age)
{
	uint64_t serial = feed_serial(feed) - age;
	size_t slot = serial % TREND_POINTS;
	float *point = trend->values + slot * trend->schema->metrics.count;

	if (trend->serials[slot] != serial) {
		const struct snapshot *snapshot = feed_at(feed, age);

		if (!snapshot)
			return NAN;
		fill_point(trend->schema, snapshot, query, point);
		trend->serials[slot] = serial;
	}
	return point[metric];
}

void trend_series(struct trend *trend, const struct feed *feed, const struct query *query,
		  const struct schema *schema, size_t metric, double values[], size_t count)
{
	if (trend->schema != schema)
		start_again(trend, schema);
	for (size_t age = 0; age < count; age++)
		values[count - 1 - age] = value_at(trend, feed, query, metric, age);
}
