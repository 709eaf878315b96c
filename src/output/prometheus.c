// --format prometheus: counters that only grow, in the text exposition format.
#include "ledger.h"
#include "report.h"

#include <stddef.h>

struct exposition {
	const struct report *report;
	const struct ledger *ledger;
	FILE *out;
};

static bool accepts_setup(const struct output_setup *setup, struct error *err)
{
	if (setup->by != BY_PROCESS && setup->by != BY_THREAD)
		return true;
	fail_usage(err, "a Prometheus series for each %s would never stop multiplying",
		   grouping_names[setup->by]);
	return error_suggest(err, "use --by command, user, cgroup or cpu");
}

// Starts the labels or adds to them; *opened tells which.
static void print_label(const char *name, const char *value, bool *opened, FILE *out)
{
	fprintf(out, "%c%s=\"", *opened ? ',' : '{', name);
	for (; *value; value++) {
		if (*value == '"' || *value == '\\')
			fputc('\\', out);
		fputc(*value, out);
	}
	fputc('"', out);
	*opened = true;
}

// `labels` has names and values in turn, and ends with NULL. A NULL value leaves its label out.
static void print_sample(const struct exposition *page, const char *name, const char *const *labels,
			 double number)
{
	bool opened = false;

	fprintf(page->out, "pmutop_%s", name);
	for (; labels && *labels; labels += 2)
		if (labels[1])
			print_label(labels[0], labels[1], &opened, page->out);
	if (page->report->schema->simulation)
		print_label("simulated", "true", &opened, page->out);
	fprintf(page->out, "%s %s\n", opened ? "}" : "",
		value_text(value_of(number), false, (char[VALUE_TEXT_SIZE]){ 0 }));
}

static void print_family(const struct exposition *page, const char *name, const char *help)
{
	const char *suffix = strrchr(name, '_');

	fprintf(page->out, "# HELP pmutop_%s %s\n# TYPE pmutop_%s %s\n", name, help, name,
		suffix && strcmp(suffix, "_total") == 0 ? "counter" : "gauge");
}

static void print_of_series(const struct exposition *page, const char *name,
			    const struct series *series, const char *event, double number)
{
	enum grouping by = page->report->table->by;
	const char *labels[] = { grouping_names[by], by == BY_SYSTEM ? NULL : series->label,
				 "event", event, NULL };

	print_sample(page, name, labels, number);
}

static void print_builtins(const struct exposition *page)
{
	for (size_t i = 0; i < BUILTIN_COUNT; i++) {
		AUTO_FREE char *name = xasprintf("%s_total", facts[i].name);

		print_family(page, name, facts[i].help);
		FOR_EACH (series, &page->ledger->series)
			if ((*series)->builtins[i].known)
				print_of_series(page, name, *series, NULL,
						(*series)->builtins[i].amount);
	}
}

static const struct event_family {
	const char *name, *help;
	size_t offset;
} event_families[] = {
	{ "events_total", "Events counted, scaled for multiplexing",
	  offsetof(struct event_sums, count) },
	{ "event_coverage_ratio", "Share of the time that was counted, when it last ran",
	  offsetof(struct event_sums, coverage) },
	{ "event_uncounted_seconds_total", "CPU time that adds nothing to pmutop_events_total",
	  offsetof(struct event_sums, uncounted_seconds) },
};

static void print_events(const struct exposition *page, const struct event_family *family)
{
	print_family(page, family->name, family->help);
	FOR_EACH (series, &page->ledger->series) {
		for (size_t i = 0; i < (*series)->events.count; i++) {
			const struct sum *sum = (const void *)((char *)&(*series)->events.items[i] +
							       family->offset);

			if (sum->known)
				print_of_series(page, family->name, *series,
						page->ledger->events.items[i].name, sum->amount);
		}
	}
}

static void print_missing(const struct exposition *page)
{
	print_family(page, "event_missing", "An event that no row has, with the reason");
	FOR_EACH (event, &page->ledger->events) {
		const char *labels[] = { "event", event->name, "reason",
					 reason_names[event->missing], NULL };

		if (event->missing > REASON_IDLE)
			print_sample(page, "event_missing", labels, 1);
	}
}

static void print_single(const struct exposition *page, const char *name, const char *help,
			 const char *const *labels, double number)
{
	print_family(page, name, help);
	print_sample(page, name, labels, number);
}

static void print_state(const struct exposition *page)
{
	const struct snapshot *snapshot = page->report->snapshot;
	const struct schema *schema = snapshot->schema;
	AUTO_FREE char *model =
		schema->simulation ? concat(SIMULATED, schema->simulation, NULL) : NULL;
	const char *labels[] = { "set",	       schema->set,
				 "engine",     snapshot->engine,
				 "level",      level_names[schema->level],
				 "scope",      report_scope(page->report),
				 "simulation", model,
				 NULL };

	print_single(page, "info", "What is being counted", labels, 1);
	print_single(page, "last_interval_timestamp_seconds", "The end of the last interval", NULL,
		     snapshot->time);
	print_single(page, "measured_seconds_total", "The length of all intervals", NULL,
		     page->ledger->seconds);
	print_single(page, "uncounted_tasks", "Tasks that ran uncounted in the last interval", NULL,
		     (double)snapshot->uncounted_tasks);
	FOR_EACH (notice, &snapshot->notices)
		fprintf(page->out, "# note: %s\n", notice->text);
}

static void write_prometheus(void *ledger, const struct report *report, FILE *out)
{
	const struct exposition page = { report, ledger, out };

	ledger_add(ledger, report->table);
	print_state(&page);
	print_builtins(&page);
	for (size_t i = 0; i < COUNT_OF(event_families); i++)
		print_events(&page, &event_families[i]);
	print_missing(&page);
	fputc('\n', out);
}

static bool finish_prometheus(void *ledger, __attribute__((unused)) struct error *err)
{
	ledger_clear(ledger);
	return true;
}

const struct writer prometheus_writer = {
	.state_size = sizeof(struct ledger),
	.write = write_prometheus,
	.finish = finish_prometheus,
	.accepts = accepts_setup,
	.replaces_file = true,
};
