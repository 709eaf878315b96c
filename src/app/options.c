#include "option_table.h"

#include "ui/wrap.h"

#include <getopt.h>

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 29, HELP_WIDTH = 79 };

static int code_of(const struct option_row *row)
{
	return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - option_rows);
}

static const struct option_row *row_with_code(int code)
{
	const struct option_row *row = option_rows;

	while (row->name && code_of(row) != code)
		row++;
	return row->name ? row : NULL;
}

static const struct option_row *row_named(const char *name)
{
	const struct option_row *row = option_rows;

	while (row->name && strcmp(row->name, name) != 0)
		row++;
	return row;
}

bool options_given(const struct options *options, const char *name)
{
	return options->given >> (row_named(name) - option_rows) & 1;
}

bool options_set(struct options *options, const char *name, const char *value, struct error *err)
{
	const struct option_row *row = row_named(name);

	return row->read(options, row, value, err) || error_prefix(err, "%s", name);
}

static void describe_to_getopt(struct option *longs, char *shorts)
{
	shorts = stpcpy(shorts, "+:");
	for (const struct option_row *row = option_rows; row->name; row++) {
		int argument = !row->argument	       ? no_argument
			       : *row->argument == '[' ? optional_argument
						       : required_argument;

		*longs++ = (struct option){ row->name, argument, NULL, code_of(row) };
		if (row->letter)
			shorts += sprintf(shorts, "%c%s", row->letter, argument ? ":" : "");
	}
}

static bool refuse_option(int code, const char *word, struct error *err)
{
	const struct option_row *row = row_with_code(optopt);

	if (row)
		fail_usage(err, "--%s %s", row->name,
			   code == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		fail_usage(err, "there is no option -%c", optopt);
	else
		fail_usage(err, "the option %.64s is unknown or ambiguous", word);
	return error_suggest(err, "see pmutop --help");
}

static bool take_command(struct options *options, char **rest, bool after_dashes, struct error *err)
{
	if (after_dashes && !*rest)
		return fail_usage(err, "no command follows --");
	if (!after_dashes && *rest) {
		fail_usage(err, "unexpected argument '%.64s'", *rest);
		return error_suggest(err, options->list_events
						  ? "write --list-events=PATTERN"
						  : "put -- before a command, or -p before a pid");
	}
	options->command = *rest ? rest : NULL;
	return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
	struct option longs[MAX_OPTIONS] = { 0 };
	char shorts[2 * MAX_OPTIONS];
	int next = 1;

	*options = (struct options){ .preferences.delay = 1 };
	if (argc < 1)
		return true;
	describe_to_getopt(longs, shorts);
	optind = 0;
	for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1; next = optind) {
		const struct option_row *row = row_with_code(code);

		if (!row)
			return refuse_option(code, argv[optind - 1], err);
		if (!row->read(options, row, optarg, err))
			return error_prefix(err, "--%s", row->name);
		options->given |= 1ULL << (row - option_rows);
	}
	return take_command(options, argv + optind, optind > next, err);
}

void options_clear(struct options *options)
{
	FOR_EACH (text, &options->strings)
		free(*text);
	free(options->strings.items);
	ranges_clear(&options->selection.pids);
	ranges_clear(&options->selection.cpus);
}

static void write_wrapped(FILE *out, int column, const char *text)
{
	AUTO_FREE char *wrapped = wrap_text(text, HELP_WIDTH - HELP_COLUMN);

	for (char *rest = wrapped; *rest; column = 0)
		fprintf(out, "%*s%s\n", HELP_COLUMN - column, "", strsep(&rest, "\n"));
}

void options_write_help(FILE *out)
{
	fputs("Usage: pmutop [OPTIONS] [-- COMMAND ARG...]\n"
	      "Live CPU performance counters for each process and CPU, with hot functions.\n",
	      out);
	for (const struct option_row *row = option_rows; row->name; row++) {
		const char *argument = row->argument ? row->argument : "";

		if (row->heading)
			fprintf(out, "\n%s\n", row->heading);

		int column =
			row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "      ");
		column += fprintf(out, "--%s%s%s", row->name,
				  *argument && *argument != '[' ? " " : "", argument);
		write_wrapped(out, column, row->help);
	}
	fputs("\nOn the screen, ? lists the keys. See also pmutop(1).\n", out);
}
