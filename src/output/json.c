// --format json: one object on a line for each table.
#include "json_print.h"
#include "report.h"

#include <jansson.h>
#include <math.h>

enum { VERSION = 1, DUMP_FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(15) };

static void put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new_nocheck(object, key, value);
}

static void put_text(json_t *object, const char *key, const char *text)
{
	put(object, key, text ? json_string(text) : json_null());
}

static json_t *count_json(double count)
{
	return fabs(count) < 0x1p63 ? json_integer(llround(count)) : json_real(count);
}

static json_t *term_json(struct value value)
{
	json_t *object = json_object();

	if (value.missing) {
		put_text(object, "missing", reason_names[value.missing]);
		return object;
	}
	put(object, "count", count_json(value.number));
	put(object, "coverage", json_real(coverage_rounded(value)));
	return object;
}

static json_t *events_json(const struct report *report, const struct row *row)
{
	json_t *events = json_object();

	for (size_t i = 0; i < report->schema->terms.count; i++) {
		const char *key = report->schema->terms.items[i].key;

		if (key)
			put(events, key, term_json(row_term(report->table, row, i)));
	}
	return events;
}

static json_t *value_json(const char *name, struct value value, bool whole, json_t *missing,
			  json_t *coverage)
{
	if (!value.missing && value.coverage < 1)
		put(coverage, name, json_real(coverage_rounded(value)));
	if (!value.missing)
		return whole ? count_json(value.number) : json_real(value.number);
	put_text(missing, name, reason_names[value.missing]);
	return json_null();
}

static void put_values(json_t *object, const struct report *report, const struct row *row)
{
	json_t *metrics = json_object(), *missing = json_object(), *coverage = json_object();

	for (size_t i = 0; i < BUILTIN_COUNT; i++)
		put(object, facts[i].name,
		    value_json(facts[i].name, row_fact(report->table, row, i), facts[i].unit == 1,
			       missing, coverage));
	for (size_t i = 0; i < report->schema->metrics.count; i++) {
		const char *name = report->schema->metrics.items[i].name;

		put(metrics, name,
		    value_json(name, row_metric(report->table, row, i), false, missing, coverage));
	}
	put(object, "events", events_json(report, row));
	put(object, "metrics", metrics);
	put(object, "missing", missing);
	put(object, "coverage", coverage);
}

static void put_share(json_t *object, const struct profile *profile,
		      const struct profile_entry *entry, unsigned event)
{
	struct value share = entry_share(profile, entry, event);

	put(object, "percent", share.missing ? json_null() : json_real(share.number));
	put(object, "samples", count_json((double)entry->samples[event]));
}

static json_t *symbol_json(const struct sampling *sampling, const struct profile *profile,
			   const struct profile_entry *entry)
{
	json_t *symbol = json_object();

	put_text(symbol, "name", entry_name(entry));
	if (entry->function && strcmp(entry->function->full_name, entry->function->name) != 0)
		put_text(symbol, "full_name", entry->function->full_name);
	put_text(symbol, "module", entry->module->name);
	put(symbol, "kernel", json_boolean(entry->module->kernel));
	if (entry->module->note)
		put_text(symbol, "note", entry->module->note);
	put_share(symbol, profile, entry, 0);
	if (sampling->event_count < 2)
		return symbol;

	json_t *events = json_object();
	for (unsigned i = 0; i < sampling->event_count; i++) {
		json_t *share = json_object();

		put_share(share, profile, entry, i);
		put(events, sampling->events[i].name, share);
	}
	put(symbol, "events", events);
	return symbol;
}

static void put_symbols(json_t *object, const struct report *report, const struct row *row)
{
	AUTO(profile) struct profile *profile = report_functions(report, row);
	json_t *symbols = json_array();

	put(object, "symbols", symbols);
	if (!profile)
		return;
	FOR_EACH (entry, &profile->entries)
		json_array_append_new(symbols,
				      symbol_json(&report->snapshot->sampling, profile, entry));
	put(object, "samples", count_json((double)profile->samples[0]));
}

static json_t *datum_json(struct datum datum)
{
	switch (datum.kind) {
	case DATUM_TEXT:
		return json_string(datum.text);
	case DATUM_NUMBER:
		return json_integer(datum.number);
	case DATUM_FLAG:
		return json_boolean(datum.number);
	default:
		return json_null();
	}
}

static json_t *row_json(const struct report *report, const struct row *row)
{
	const struct hint *hint = row_hint(report->table, row);
	json_t *object = json_object();

	FOR_EACH_FIELD (field, report)
		put(object, field->key, datum_json(field->get(report, row)));
	put_values(object, report, row);
	put_text(object, "hint", hint ? hint->name : NULL);
	put_symbols(object, report, row);
	return object;
}

static void put_sampling(json_t *head, const struct sampling *sampling)
{
	put(head, "lost_samples", count_json((double)sampling->lost));
	if (!sampling->event_count)
		return;
	put(head, "throttled_samples", count_json((double)sampling->throttled));
	put_text(head, "sample_event", sampling->events[0].name);
	put(head, "sample_frequency", json_integer(sampling->frequency));
}

static json_t *head_json(const struct report *report)
{
	const struct snapshot *snapshot = report->snapshot;
	const struct schema *schema = report->schema;
	json_t *head = json_object(), *notices = json_array();

	put(head, "version", json_integer(VERSION));
	put(head, "time", json_real(snapshot->time));
	put(head, "seconds", json_real((double)snapshot->interval_ns / 1e9));
	put_text(head, "host", schema->host);
	put_text(head, "set", schema->set);
	put_text(head, "engine", snapshot->engine);
	put_text(head, "by", grouping_names[report->table->by]);
	put_text(head, "level", level_names[schema->level]);
	put_text(head, "scope", report_scope(report));
	put(head, "total", json_boolean(report->setup->total));
	put(head, "simulated", json_boolean(schema->simulation));
	if (schema->simulation)
		put(head, "simulation", json_sprintf(SIMULATED "%s", schema->simulation));
	put_sampling(head, &snapshot->sampling);
	put(head, "uncounted_tasks", count_json((double)snapshot->uncounted_tasks));
	FOR_EACH (notice, &snapshot->notices)
		json_array_append_new(notices, json_string(notice->text));
	put(head, "notices", notices);
	return head;
}

// Rows are dumped one by one: as jansson's objects they take many times the room of their text.
static void write_json(__attribute__((unused)) void *state, const struct report *report, FILE *out)
{
	fputc('{', out);
	json_print(head_json(report), DUMP_FLAGS | JSON_EMBED, out);
	fputs(",\"rows\":[", out);
	FOR_EACH (row, &report->table->rows) {
		if (row != report->table->rows.items)
			fputc(',', out);
		json_print(row_json(report, *row), DUMP_FLAGS, out);
	}
	fputs("]}\n", out);
}

const struct writer json_writer = { .write = write_json };
