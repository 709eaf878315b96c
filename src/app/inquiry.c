// Options that print something and end.
#include "app/run.h"

#include "base/text.h"
#include "diagnose/check.h"
#include "events/plan.h"
#include "ui/wrap.h"
#include "views/explain.h"

#include <errno.h>

enum { TEXT_COLUMNS = 79, WIDEST_NAME_COLUMN = 40 };

static void print_offers(struct offers *offers)
{
	int width = 0;

	FOR_EACH (offer, offers)
		width = MAX(width, MIN(text_width(offer->name), WIDEST_NAME_COLUMN));
	FOR_EACH (offer, offers) {
		printf("%s%*s  %s", offer->name, MAX(0, width - text_width(offer->name)), "",
		       offer->description);
		printf(strcmp(offer->origin, "built in") == 0 ? "\n" : " [%s]\n", offer->origin);
		if (offer->refusal)
			printf("%*s    not here: %s\n", width, "", offer->refusal);
	}
	offers_clear(offers);
}

static bool list(const struct options *options, struct planner *planner, struct error *err)
{
	struct offers offers = { 0 };

	if (options->list_sets)
		planner_offer_sets(planner, &offers);
	else
		planner_offer_events(planner, options->list_events, &offers);
	if (offers.count == 0) {
		fail(err, 0, "no event's name or description holds '%.64s'", options->list_events);
		return error_suggest(err, "each CPU has names of its own, and this one is %s",
				     planner_cpu_family(planner) ?: planner_cpu_id(planner));
	}
	print_offers(&offers);
	return true;
}

static bool explain(const struct options *options, struct planner *planner, struct error *err)
{
	struct request request = options->request;
	bool chosen = request.set || request.events;
	AUTO_FREE char *set = chosen ? NULL : planner_set_of_metric(planner, options->explain);

	if (!chosen && !set) {
		fail_usage(err, "no set has a metric '%.64s'", options->explain);
		return error_suggest(err, "give a column's title, or a metric's name such as ipc");
	}

	AUTO(plan)
	struct plan *plan =
		chosen ? plan_create(planner, &request, err) : plan_create_whole(planner, set, err);
	if (!plan)
		return false;

	int metric = schema_find_metric(plan->schema, options->explain);
	if (metric < 0)
		return schema_refuse_name(plan->schema, options->explain, err);

	AUTO_FREE char *text = explain_metric(plan->schema, (size_t)metric, NULL, NULL);
	AUTO_FREE char *wrapped = wrap_text(text, TEXT_COLUMNS);
	fputs(wrapped, stdout);
	return true;
}

static bool answer(const struct options *options, struct error *err)
{
	if (options->help) {
		options_write_help(stdout);
	} else if (options->version) {
		puts("pmutop " PMUTOP_VERSION);
	} else if (options->check) {
		AUTO_FREE char *report = check_report();

		fputs(report, stdout);
	} else {
		AUTO(planner) struct planner *planner = planner_create(err);

		return planner && (options->explain ? explain : list)(options, planner, err);
	}
	return true;
}

bool is_inquiry(const struct options *options)
{
	return options->help || options->version || options->check || options->list_sets ||
	       options->list_events || options->explain;
}

bool run_inquiry(const struct options *options, struct error *err)
{
	if (!answer(options, err))
		return false;
	return (fflush(stdout) == 0 && !ferror(stdout)) ||
	       fail(err, errno, "cannot write to standard output");
}
