#include "ledger.h"

#include "base/text.h"
#include "report.h"

#include <math.h>

#define OVERFLOW_LABEL "[other]"

static void series_destroy(void *item)
{
	struct series *series = item;

	free(series->label);
	free(series->events.items);
	free(series);
}

static struct ledger_event *find_event(struct ledger *ledger, const char *name)
{
	FOR_EACH (event, &ledger->events)
		if (strcmp(event->name, name) == 0)
			return event;
	if (ledger->events.count == LEDGER_MAX_EVENTS)
		return NULL;
	struct ledger_event *event = ARRAY_ADD(&ledger->events);
	event->name = xstrdup(name);
	return event;
}

static void bind_events(struct ledger *ledger, const struct table *table)
{
	const struct schema *schema = table->snapshot->schema;

	FOR_EACH (event, &ledger->events) {
		event->term = -1;
		event->missing = REASON_NOT_COUNTED;
	}
	for (size_t i = 0; i < schema->terms.count; i++) {
		const struct term *term = &schema->terms.items[i];
		struct ledger_event *event = term->key ? find_event(ledger, term->key) : NULL;

		if (event) {
			event->term = (int)i;
			event->missing = table->rows.count ? REASON_UNSUPPORTED : term->missing;
		}
	}
}

static void forget_stale(struct ledger *ledger)
{
	size_t kept = 0;

	FOR_EACH (series, &ledger->series) {
		if (ledger->seconds - (*series)->last_seen <= LEDGER_STALE_SECONDS)
			ledger->series.items[kept++] = *series;
		else
			map_remove(ledger->by_label, *series);
	}
	ledger->series.count = kept;
}

static struct series *find_series(struct ledger *ledger, const char *label, size_t most)
{
	struct series *series = map_find(ledger->by_label, &label);

	if (series)
		return series;
	if (ledger->series.count >= most)
		return find_series(ledger, OVERFLOW_LABEL, SIZE_MAX);
	series = NEW(struct series);
	series->label = xstrdup(label);
	map_add(ledger->by_label, series);
	return *ARRAY_ADD(&ledger->series) = series;
}

// A term that is a difference of scaled counts can be below 0, which would look like a restart.
static void add_value(struct sum *sum, struct value value, bool whole)
{
	if (value.missing)
		return;
	sum->known = true;
	sum->amount += fmax(whole ? round(value.number) : value.number, 0);
}

static void add_event(struct event_sums *sums, struct value value, struct value cpu_seconds)
{
	if (value.missing == REASON_IDLE ||
	    (value.missing == REASON_UNSUPPORTED && !sums->count.known))
		return;
	add_value(&sums->count, value, true);
	add_value(&sums->uncounted_seconds, value.missing ? cpu_seconds : value_of(0), false);
	sums->coverage = (struct sum){ true, value.missing ? 0 : coverage_rounded(value) };
}

static void add_builtins(struct series *series, const struct table *table, const struct row *row)
{
	double cpu_seconds = row_fact(table, row, BUILTIN_CPU_NS).number;
	struct value user = row_fact(table, row, BUILTIN_USER_NS);

	for (size_t i = 0; i < BUILTIN_COUNT; i++) {
		struct value value = row_fact(table, row, i);

		if (builtin_is_mode(i) && cpu_seconds > 0)
			value.number *= 1 + series->unsplit_seconds / cpu_seconds;
		add_value(&series->builtins[i], value, facts[i].unit == 1);
	}
	if (user.missing)
		series->unsplit_seconds += cpu_seconds;
	else if (cpu_seconds > 0)
		series->unsplit_seconds = 0;
}

static void add_row(struct ledger *ledger, struct series *series, const struct table *table,
		    const struct row *row)
{
	struct value cpu_seconds = row_fact(table, row, BUILTIN_CPU_NS);

	series->last_seen = ledger->seconds;
	add_builtins(series, table, row);
	for (size_t i = 0; i < ledger->events.count; i++) {
		struct ledger_event *event = &ledger->events.items[i];
		struct value value = event->term < 0 ? value_missing(REASON_NOT_COUNTED)
						     : row_term(table, row, event->term);

		if (i == series->events.count)
			(void)ARRAY_ADD(&series->events);
		add_event(&series->events.items[i], value, cpu_seconds);
		event->missing = MIN(event->missing, value.missing);
	}
}

void ledger_add(struct ledger *ledger, const struct table *table)
{
	bool by_place = grouping_is_by_place(table->by);
	size_t most = by_place ? LEDGER_MAX_PLACES : LEDGER_MAX_NAMES;

	if (!ledger->by_label)
		ledger->by_label = map_create(MAP_STRING, series_destroy);
	if (ledger->series.count >= most)
		forget_stale(ledger);
	ledger->seconds += (double)table->snapshot->interval_ns / 1e9;
	bind_events(ledger, table);
	FOR_EACH (row, &table->rows) {
		char label[LEDGER_LABEL_SIZE];

		if (by_place)
			snprintf(label, sizeof label, "%d", (*row)->number);
		else
			text_clean_into(label, sizeof label, (*row)->name);
		add_row(ledger, find_series(ledger, label, most), table, *row);
	}
}

void ledger_clear(struct ledger *ledger)
{
	FOR_EACH (event, &ledger->events)
		free(event->name);
	free(ledger->events.items);
	free(ledger->series.items);
	map_destroy(ledger->by_label);
	*ledger = (struct ledger){ 0 };
}
