// The Counters view: each group of events and its share of time on the PMU.
#include "ui/graph.h"
#include "views/view.h"

#include "base/text.h"

#include <math.h>

enum { INTERVALS = 40, GROUP_COLUMNS = 6, SHARE_COLUMNS = 8, COUNT_COLUMNS = 12 };
enum { LEAST_EVENT_COLUMNS = 16, LEAST_ENCODING_COLUMNS = 25 };

// A counter, or a quantity that has none.
struct entry {
	const char *name, *remark;
	int counter; // or -1
	bool leads;  // the first of its group
	struct value scaled;
};

struct counters {
	struct view view;
	uint64_t version;
	struct table *system;
	ARRAY(struct entry) entries;
	double shares[MAX_COUNTERS];
	double history[MAX_COUNTERS][INTERVALS]; // of the shares, oldest first
	int event_columns;
	struct list scroll;
};

// Each counter's share of time on the PMU; NAN where it was never enabled.
static void find_shares(const struct counters *counters, const struct snapshot *snapshot,
			double shares[])
{
	const struct schema *schema = counters->system->snapshot->schema;
	const struct selection *selection = view_selection(counters->view.dashboard);
	struct reading sums[MAX_COUNTERS] = { 0 };

	// A task that has no events open was not kept off the PMU by other groups.
	if (snapshot && snapshot->schema == schema)
		FOR_EACH (record, &snapshot->records)
			for (size_t i = 0; i < schema->counters.count; i++)
				if (!record->counts->events_missing &&
				    selection_has_process(selection, record->process))
					reading_add(&sums[i], record->counts->readings[i]);
	for (size_t i = 0; i < schema->counters.count; i++)
		shares[i] = sums[i].enabled_ns
				    ? (double)sums[i].running_ns / (double)sums[i].enabled_ns
				    : NAN;
}

static void note_history(struct counters *counters)
{
	double shares[MAX_COUNTERS];

	for (size_t age = 0; age < INTERVALS; age++) {
		find_shares(counters, view_snapshot(counters->view.dashboard, age), shares);
		for (size_t i = 0; i < counters->system->snapshot->schema->counters.count; i++)
			counters->history[i][INTERVALS - 1 - age] = shares[i];
	}
}

static void add_counter(struct counters *counters, size_t index)
{
	const struct table *table = counters->system;
	const struct counter *counter = &table->snapshot->schema->counters.items[index];
	const struct counter_state *state = &table->snapshot->counter_states[index];

	*ARRAY_ADD(&counters->entries) =
		(struct entry){ counter->event, counter->encoding, (int)index,
				index == 0 || state[-1].group != state->group,
				table->rows.count ? row_counter(table, table->rows.items[0], index)
						  : value_missing(REASON_IDLE) };
}

static void add_missing_term(struct counters *counters, const struct term *term)
{
	const char *name = term->key ? term->key : term->name;

	FOR_EACH (entry, &counters->entries)
		if (strcmp(entry->name, name) == 0)
			return;
	*ARRAY_ADD(&counters->entries) =
		(struct entry){ name, term->why, -1, false, value_missing(term->missing) };
}

static void refresh(struct counters *counters)
{
	struct focus focus = view_focus(counters->view.dashboard);
	const struct snapshot *snapshot = view_figures(counters->view.dashboard);
	struct error err;

	if (counters->version == focus.version)
		return;
	counters->version = focus.version;
	table_destroy(counters->system);
	counters->system = table_build(
		snapshot,
		&(struct query){ .by = BY_SYSTEM,
				 .selection = view_selection(counters->view.dashboard) },
		&err);
	counters->entries.count = 0;
	if (!counters->system)
		return;
	find_shares(counters, snapshot, counters->shares);
	note_history(counters);
	for (size_t i = 0; i < snapshot->schema->counters.count; i++)
		add_counter(counters, i);
	FOR_EACH (term, &snapshot->schema->terms)
		if (term->missing)
			add_missing_term(counters, term);
	counters->event_columns = LEAST_EVENT_COLUMNS;
	FOR_EACH (entry, &counters->entries)
		counters->event_columns = MAX(counters->event_columns, text_width(entry->name) + 1);
}

static void draw_kind(const struct counters *counters, struct area line, unsigned kind)
{
	const struct schema *schema = counters->system->snapshot->schema;
	const struct core_kind *core = &schema->kinds.items[kind];
	unsigned events = 0, groups = 0;

	FOR_EACH (entry, &counters->entries) {
		const struct counter *counter =
			entry->counter < 0 ? NULL : &schema->counters.items[entry->counter];

		if (counter && counter->hardware && counter->kind == kind) {
			events++;
			groups += entry->leads;
		}
	}
	area_printf(&line, STYLE_STRONG, " %s%s%u hardware event%s in %u group%s", core->name,
		    *core->name ? ": " : "", events, events == 1 ? "" : "s", groups,
		    groups == 1 ? "" : "s");
	if (core->counters)
		area_printf(&line, STYLE_STRONG, ", %u general counters", core->counters);
	area_line(&line, STYLE_DIM, "   %s", counters->system->snapshot->scope);
}

// Whether the groups need more counters than some kind of core has, or is known to have.
static bool is_crowded(const struct schema *schema)
{
	unsigned needed[MAX_CORE_KINDS] = { 0 };
	bool crowded = false;

	FOR_EACH (counter, &schema->counters)
		crowded |= counter->hardware &&
			   ++needed[counter->kind] > schema->kinds.items[counter->kind].counters;
	return crowded;
}

static const char *verdict(const struct counters *counters)
{
	const struct schema *schema = counters->system->snapshot->schema;
	bool hardware = false, ran = false, shared = false, gaps = false;

	FOR_EACH (entry, &counters->entries) {
		if (entry->counter < 0 || !schema->counters.items[entry->counter].hardware)
			continue;
		hardware = true;
		ran |= !isnan(counters->shares[entry->counter]);
		shared |= counters->shares[entry->counter] < 0.99;
		gaps |= entry->scaled.missing || entry->scaled.coverage < 0.99;
	}
	if (schema->simulation)
		return "SIMULATED: no counter is in use, so nothing takes turns.";
	if (!hardware)
		return "No event is on a PMU. Software events and the scheduler's own figures "
		       "need no counter, so they never take turns.";
	if (shared && is_crowded(schema))
		return "Multiplexed: the groups take turns on the PMU, so each count is an "
		       "estimate: scaled = raw / share of time on the PMU.";
	if (shared)
		return "The groups fit, but another program holds counters or reads are rationed, "
		       "so each count is an estimate: scaled = raw / share of time counted.";
	if (gaps)
		return "Some of the time was not counted, as when a task runs before its events are "
		       "open, so counts are estimates or missing.";
	if (!ran)
		return "Nothing ran that is counted, so no group has been on the PMU.";
	return "Every group stays on the PMU, so counts are exact. Add events in the Events view "
	       "until they no longer fit, and their shares fall.";
}

struct columns {
	struct area group, event, raw, scaled, share, chart, remark;
};

static struct columns split(const struct counters *counters, struct area line)
{
	struct columns columns;

	columns.group = area_take_left(&line, GROUP_COLUMNS + 1);
	columns.event = area_take_left(&line, MIN(counters->event_columns, line.width / 3));
	columns.raw = area_take_left(&line, COUNT_COLUMNS);
	columns.scaled = area_take_left(&line, COUNT_COLUMNS + 1);
	columns.share = area_take_left(&line, SHARE_COLUMNS);
	area_take_left(&line, 2);
	columns.chart = area_take_left(&line, line.width < 2 * LEAST_ENCODING_COLUMNS
						      ? line.width - 1
						      : MIN(INTERVALS, line.width / 2));
	area_take_left(&line, 2);
	columns.remark = line;
	return columns;
}

static void draw_header(const struct counters *counters, struct area line)
{
	struct columns at = split(counters, line);

	area_fill(line, STYLE_HEADER, " ");
	area_put_right(&at.group, GROUP_COLUMNS, STYLE_HEADER, "GROUP");
	area_put(&at.event, STYLE_HEADER, "EVENT");
	area_put_right(&at.raw, at.raw.width, STYLE_HEADER, "RAW");
	area_put_right(&at.scaled, at.scaled.width, STYLE_HEADER, "SCALED");
	area_put_right(&at.share, at.share.width, STYLE_HEADER, "ON PMU");
	area_put_right(&at.chart, at.chart.width, STYLE_HEADER, "LAST INTERVALS");
	area_put(&at.remark, STYLE_HEADER, "ENCODING");
}

static void draw_group(const struct counters *counters, struct columns at, size_t counter)
{
	const struct snapshot *snapshot = counters->system->snapshot;
	double share = counters->shares[counter];
	char text[VALUE_TEXT_SIZE];

	area_printf(&at.group, STYLE_STRONG, "%*u", GROUP_COLUMNS,
		    snapshot->counter_states[counter].group + 1);
	if (!snapshot->schema->counters.items[counter].hardware) {
		area_put_right(&at.share, at.share.width, STYLE_DIM, "no need");
		return;
	}
	snprintf(text, sizeof text, isnan(share) ? "idle" : "%.0f%%", 100 * share);
	area_put_right(&at.share, at.share.width, share < 0.99 ? STYLE_WARNING : STYLE_TEXT, text);
	graph_sparkline(at.chart, STYLE_CHART, counters->history[counter], INTERVALS, 1);
}

static void draw_count(struct area cell, struct value count)
{
	char text[VALUE_TEXT_SIZE];

	area_put_right(&cell, cell.width, count.missing ? STYLE_DIM : STYLE_TEXT,
		       value_format(count, 0, COUNT_COLUMNS - 1, text));
}

static void draw_entry(const struct counters *counters, struct area line, const struct entry *entry)
{
	const struct table *table = counters->system;
	struct columns at = split(counters, line);

	area_put_left(&at.event, at.event.width, entry->counter < 0 ? STYLE_DIM : STYLE_TEXT,
		      entry->name);
	if (entry->counter < 0) {
		area_take_left(&line, at.raw.x - line.x + 1);
		area_line(&line, STYLE_DIM, "%s: %s", reason_names[entry->scaled.missing],
			  entry->remark ? entry->remark : "");
		return;
	}
	if (entry->leads)
		draw_group(counters, at, entry->counter);
	draw_count(
		at.raw,
		entry->scaled.missing
			? entry->scaled
			: value_of(
				  (double)row_reading(table->rows.items[0], entry->counter).count));
	draw_count(at.scaled, entry->scaled);
	area_put_left(&at.remark, at.remark.width, STYLE_DIM, entry->remark);
}

static void draw(struct view *view, struct area area)
{
	struct counters *counters = (struct counters *)view;

	refresh(counters);
	if (!counters->system)
		return;
	for (unsigned kind = 0; kind < counters->system->snapshot->schema->kinds.count; kind++)
		draw_kind(counters, area_take_top(&area, 1), kind);

	struct area words = area_take_top(&area, area.height > 8 ? 2 : 0);
	area_take_left(&words, 1);
	paragraph_draw(&words, STYLE_TEXT, verdict(counters));
	draw_header(counters, area_take_top(&area, 1));
	list_layout_text(&counters->scroll, area, counters->entries.count);
	for (size_t i = counters->scroll.top; i < counters->scroll.end; i++)
		draw_entry(counters, area_take_top(&area, 1), &counters->entries.items[i]);
}

static bool take_input(struct view *view, struct input input)
{
	return list_scroll(&((struct counters *)view)->scroll, input);
}

static void close_view(struct view *view)
{
	struct counters *counters = (struct counters *)view;

	table_destroy(counters->system);
	free(counters->entries.items);
}

const struct view_ops counters_view = {
	.name = "Counters",
	.size = sizeof(struct counters),
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
