#include "option_table.h"

#include "base/text.h"

#define FIELD(type) ((type *)((char *)options + row->field))
#define READER(name)                                                                               \
	static bool name(struct options *options, const struct option_row *row,                    \
			 __attribute__((unused)) const char *value,                                \
			 __attribute__((unused)) struct error *err)

static const char *keep(struct options *options, char *text)
{
	return *ARRAY_ADD(&options->strings) = text;
}

READER(read_flag)
{
	*FIELD(bool) = true;
	return !value || text_to_boolean(value, FIELD(bool)) ||
	       fail_usage(err, "expected yes or no, not '%.64s'", value);
}

READER(read_text)
{
	if (value && !*value && *row->argument != '[')
		return fail_usage(err, "the value is empty");
	*FIELD(const char *) = keep(options, xstrdup(value ? value : ""));
	return true;
}

// Given twice, the lists are joined.
READER(read_list)
{
	const char *before = *FIELD(const char *);

	if (!read_text(options, row, value, err))
		return false;
	if (before)
		*FIELD(const char *) = keep(options, concat(before, ",", value, NULL));
	return true;
}

READER(read_count)
{
	long long number;

	if (!text_to_integer(value, (long long)row->least, (long long)row->most, &number))
		return fail_usage(err, "expected a whole number from %.0f to %.0f, not '%.64s'",
				  row->least, row->most, value);
	*FIELD(unsigned) = (unsigned)number;
	return true;
}

READER(read_seconds)
{
	return text_to_number(value, row->least, row->most, FIELD(double)) ||
	       fail_usage(err, "expected seconds from %g to %g, such as 0.5, not '%.64s'",
			  row->least, row->most, value);
}

READER(read_choice)
{
	int choice = text_to_choice(value, row->choices, row->choice_count);
	char list[160];

	if (choice < 0)
		return fail_usage(
			err, "expected %s, not '%.64s'",
			text_join_choices(list, sizeof list, row->choices, row->choice_count),
			value);
	*FIELD(unsigned) = (unsigned)choice;
	return true;
}

READER(read_ranges)
{
	struct ranges *ranges = FIELD(struct ranges);
	size_t before = ranges->count;

	if (!ranges_parse(ranges, value, err))
		return false;
	FOR_EACH (range, ranges)
		if (range->first < row->least)
			return fail_usage(err, "expected numbers from %.0f up, not %d", row->least,
					  range->first);
	return ranges->count > before || fail_usage(err, "the list is empty");
}

READER(read_threads)
{
	*FIELD(enum grouping) = BY_THREAD;
	return true;
}

static const char *const engine_names[ENGINE_CHOICE_COUNT] = { "auto", "bpf", "task" };

#define AS(reader, member) reader, offsetof(struct options, member)
#define CHOICE(member, names)                                                                      \
	AS(read_choice, member), .choices = names, .choice_count = COUNT_OF(names)

// clang-format off
const struct option_row option_rows[] = {
	{ "set", 's', "NAME|FILE", "the event set (see --list-sets)",
	  AS(read_text, request.set), .heading = "What to measure" },
	{ "events", 'e', "LIST", "events, spelt as for perf or libpfm4",
	  AS(read_list, request.events) },
	{ "level", 0, "LEVEL", "count in user mode, kernel mode or all",
	  CHOICE(request.level, level_names) },
	{ "engine", 0, "ENGINE", "auto, bpf or task",
	  CHOICE(engine, engine_names) },
	{ "delay", 'd', "SECONDS", "time between updates (default 1)",
	  AS(read_seconds, preferences.delay), MIN_DELAY, MAX_DELAY },
	{ "iterations", 'n', "N", "stop after N intervals",
	  AS(read_count, iterations), 1, INT32_MAX },
	{ "simulate", 0, NULL, "run COMMAND on simulated caches; needs no PMU",
	  AS(read_flag, simulate) },

	{ "pid", 'p', "LIST", "only these processes, with all their threads",
	  AS(read_ranges, selection.pids), 1, .heading = "Whom to measure" },
	{ "children", 0, NULL, "with -p, their descendants too",
	  AS(read_flag, selection.children) },
	{ "user", 'u', "NAME", "only this user's tasks",
	  AS(read_text, selection.user) },
	{ "cgroup", 'G', "PATH", "only tasks in or below this cgroup",
	  AS(read_text, selection.cgroup) },
	{ "cpu", 'C', "LIST", "only what ran on these CPUs",
	  AS(read_ranges, selection.cpus) },
	{ "idle", 'i', NULL, "list idle tasks too",
	  AS(read_flag, preferences.idle) },

	{ "by", 0, "KEY", "process, thread, command, user, cgroup, cpu, core, socket, node or system",
	  CHOICE(preferences.by, grouping_names), .heading = "Rows" },
	{ "threads", 'H', NULL, "the same as --by thread",
	  AS(read_threads, preferences.by) },
	{ "sort", 0, "METRIC", "largest first; or pid, user, command, hint or function",
	  AS(read_text, preferences.sort) },
	{ "reverse", 0, NULL, "reverse the order",
	  AS(read_flag, preferences.reverse) },
	{ "filter", 0, "TEXT", "only rows whose name holds TEXT",
	  AS(read_text, filter) },
	{ "where", 0, "FORMULA", "only rows like 'ipc < 0.5 && cpu_percent > 10'",
	  AS(read_text, where) },

	{ "symbols", 0, "N", "each row's N hottest functions; 0, the default in batch, turns sampling off",
	  AS(read_count, symbols), 0, 100000, .heading = "Functions" },
	{ "sample-event", 0, "EVENT", "sample by EVENT, or several (default cpu-clock)",
	  AS(read_list, request.sample_events) },
	{ "frequency", 'F', "HZ", "samples a second",
	  AS(read_count, request.frequency), 1, INT32_MAX },
	{ "call-graph", 'g', NULL, "sample callers too, by frame pointers",
	  AS(read_flag, request.call_graph) },

	{ "batch", 'b', NULL, "print reports, with no screen",
	  AS(read_flag, batch), .heading = "Output" },
	{ "format", 0, "FORMAT", "text, csv, json, folded or prometheus",
	  CHOICE(format, format_names) },
	{ "output", 'o', "FILE", "write reports to FILE",
	  AS(read_text, output) },
	{ "total", 0, NULL, "one report at the end, for the whole run",
	  AS(read_flag, total) },
	{ "record", 0, "FILE", "store every interval; - is standard output",
	  AS(read_text, record) },
	{ "replay", 0, "FILE", "show a recording; - is standard input",
	  AS(read_text, replay) },

	{ "theme", 0, "NAME|FILE", "default, light, high-contrast, colour-blind, monochrome or your own",
	  AS(read_text, theme), .heading = "Screen" },
	{ "tree", 0, NULL, "start with processes under their parents",
	  AS(read_flag, preferences.tree) },
	{ "command-lines", 0, NULL, "show and filter whole command lines",
	  AS(read_flag, preferences.command_lines) },

	{ "check", 0, NULL, "what this machine can count, and why not the rest",
	  AS(read_flag, check), .heading = "Information" },
	{ "list-sets", 0, NULL, "list the event sets",
	  AS(read_flag, list_sets) },
	{ "list-events", 0, "[=PATTERN]", "list the events",
	  AS(read_text, list_events) },
	{ "explain", 0, "METRIC", "what a metric means, and how it is counted",
	  AS(read_text, explain) },
	{ "help", 'h', NULL, "show this",
	  AS(read_flag, help) },
	{ "version", 'V', NULL, "show the version",
	  AS(read_flag, version) },
	{ 0 },
};
// clang-format on

_Static_assert(COUNT_OF(option_rows) <= MAX_OPTIONS, "struct options has a bit for each row");
