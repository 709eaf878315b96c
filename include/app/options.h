// The command line. One table gives both the parser and --help.
#pragma once

#include "output/output.h"
#include "views/dashboard.h"

enum { DEFAULT_SYMBOLS = 5 };

// Strings point into argv, or into `strings`.
struct options {
	struct preferences preferences;
	struct request request;
	struct selection selection;
	enum format format;
	enum engine_choice engine;
	unsigned iterations, symbols;
	bool batch, total, simulate;
	const char *output, *filter, *where, *record, *replay, *theme;
	char **command;	    // or NULL
	char **environment; // the command's

	// Each of these prints something and ends.
	bool help, version, check, list_sets;
	const char *list_events, *explain;

	uint64_t given; // a bit for each row of the table
	ARRAY(char *) strings;
};

MUST_USE bool options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_clear(struct options *options);

// Whether the option with this long name was on the command line.
bool options_given(const struct options *options, const char *name);
// Sets an option as if it had been given, but does not mark it so.
MUST_USE bool options_set(struct options *options, const char *name, const char *value,
			  struct error *err);

bool options_ask_for_batch(const struct options *options);
bool options_record_to_stdout(const struct options *options);

// Refuses options that contradict each other, and fills in the defaults that depend on others.
// `batch` must be decided by then.
MUST_USE bool options_settle(struct options *options, struct error *err);
// The table that batch output shows.
struct query options_query(const struct options *options);

void options_write_help(FILE *out);
