// The header's line of totals: each headline metric with its recent past, and the coverage.
#include "cells.h"
#include "state.h"
#include "strip.h"

enum { MOST_HEADLINES = 12, FIRST_HEADLINES = 2 };
enum { NUMBER_WIDTH = 7, LEAST_SPARKLINE = 6, MOST_SPARKLINE = 12 };
// What stays longest on a narrow screen is at the end.
enum { KEEP_FULL_COVERAGE, KEEP_LATER_HEADLINE, KEEP_FIRST_HEADLINE, KEEP_GAPS };

static struct query machine_query(const struct dashboard *dashboard)
{
	return (struct query){ .by = BY_SYSTEM, .selection = &dashboard->selection };
}

// The machine's load is a share of all its CPUs, where a row's is a share of one.
static unsigned divisor_of(const struct sheet *machine, const struct metric *metric)
{
	return metric_is_load(metric) ? MAX(sheet_selected(machine)->cpus, 1) : 1;
}

static void draw_headline(struct dashboard *dashboard, struct area area, size_t index)
{
	const struct sheet *machine = &dashboard->machine;
	const struct schema *schema = machine->table->snapshot->schema;
	const struct metric *metric = &schema->metrics.items[index];
	struct value value = row_metric(machine->table, sheet_selected(machine), index);
	struct query query = machine_query(dashboard);
	struct area number = area_take_left(&area, NUMBER_WIDTH);
	double values[MOST_SPARKLINE];

	value.number /= divisor_of(machine, metric);
	// Tasks are read one after another, so a busy machine's can add up to a hair too much.
	if (metric_is_load(metric) && sheet_selected(machine)->cpus > 0)
		value.number = MIN(value.number, 100);
	value_draw(number, metric, value, machine->totals);
	if (area_is_empty(area))
		return;
	trend_series(&dashboard->machine_trend, &dashboard->feed, &query, schema, index, values,
		     area.width);
	graph_sparkline(area, STYLE_CHART, values, area.width,
			metric_scale(metric) * divisor_of(machine, metric));
}

static void add_coverage(struct strip *strip, const struct sheet *machine)
{
	const struct snapshot *snapshot = machine->table->snapshot;
	struct value coverage = row_coverage(machine->table, sheet_selected(machine));
	bool partly = coverage.coverage < 0.995F, hardware = false;

	FOR_EACH (counter, &snapshot->schema->counters)
		hardware |= counter->hardware;
	if (!coverage.missing && (hardware || partly))
		strip_add(strip, partly ? KEEP_GAPS : KEEP_FULL_COVERAGE, STYLE_TEXT,
			  "counted %3.0f%%", 100 * coverage.coverage);
	if (snapshot->uncounted_tasks > 0)
		strip_add(strip, KEEP_GAPS, STYLE_WARNING, "%llu uncounted",
			  (unsigned long long)snapshot->uncounted_tasks);
}

// The first metrics have short sparklines already. All get longer ones where there is room.
static void share_spare_width(struct strip *strip, int count, int width)
{
	int first = MIN(count, FIRST_HEADLINES), spare = width - strip_width(strip);
	int each = MIN((spare + first * LEAST_SPARKLINE) / MAX(count, 1), MOST_SPARKLINE);

	for (int i = 0; i < count && each >= LEAST_SPARKLINE; i++)
		strip->pieces[i].width += each - (i < first ? LEAST_SPARKLINE : 0);
}

// Most changes, such as a sort or a filter, leave the machine's row as it is.
static const struct sheet *machine_sheet(struct dashboard *dashboard)
{
	struct sheet *machine = &dashboard->machine;

	if (!machine->table || machine->table->snapshot != view_figures(dashboard))
		sheet_update(machine, dashboard, NULL, machine_query(dashboard));
	return machine;
}

const char *headlines_scope(struct dashboard *dashboard)
{
	return table_scope(machine_sheet(dashboard)->table);
}

void headlines_forget(struct dashboard *dashboard)
{
	sheet_clear(&dashboard->machine);
	dashboard->machine = (struct sheet){ 0 };
	trend_clear(&dashboard->machine_trend);
}

void headlines_draw(struct dashboard *dashboard, struct area line)
{
	const struct sheet *machine = machine_sheet(dashboard);
	const struct schema *schema = machine->table->snapshot->schema;
	size_t metrics[MOST_HEADLINES], count = 0;
	struct strip strip = { 0 };

	for (size_t i = 0; i < schema->metrics.count && count < MOST_HEADLINES; i++) {
		const struct metric *metric = &schema->metrics.items[i];
		bool first = count < FIRST_HEADLINES;

		if (!metric->headline)
			continue;

		struct piece *piece =
			strip_add(&strip, first ? KEEP_FIRST_HEADLINE : KEEP_LATER_HEADLINE,
				  STYLE_TITLE, "%s", metric_title(metric, machine->totals));

		piece->width += NUMBER_WIDTH + (first ? LEAST_SPARKLINE : 0);
		metrics[count++] = i;
	}
	add_coverage(&strip, machine);
	share_spare_width(&strip, (int)count, line.width);
	strip_draw(&strip, line);
	for (size_t i = 0; i < count; i++)
		draw_headline(dashboard, strip.pieces[i].area, metrics[i]);
}
