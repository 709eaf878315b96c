// What options mean together.
#include "app/options.h"

// A command counts as the option "--".
static const struct {
	const char *option, *others[8], *why;
} conflicts[] = {
	{ "replay",
	  { "--", "simulate", "set", "events", "level", "engine" },
	  "a recording holds what was measured then" },
	{ "simulate",
	  { "pid", "cpu", "engine" },
	  "only a command can be simulated, and on no real CPU" },
	{ "pid", { "--" }, "measure either running processes or a command" },
};

static bool has(const struct options *options, const char *name)
{
	return strcmp(name, "--") == 0 ? options->command != NULL : options_given(options, name);
}

static bool check_conflicts(const struct options *options, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
		for (const char *const *other = conflicts[i].others; *other; other++) {
			if (!has(options, conflicts[i].option) || !has(options, *other))
				continue;
			fail_usage(err, "--%s cannot go with --%s", conflicts[i].option,
				   **other == '-' ? " COMMAND" : *other);
			return error_suggest(err, "%s", conflicts[i].why);
		}
	}
	return true;
}

static bool check_needs(const struct options *options, struct error *err)
{
	bool report_to_stdout = !options->output || strcmp(options->output, "-") == 0;
	bool wants_report = options->total || options->output || options_given(options, "format");

	if (options->simulate && !options->command)
		return fail_usage(err, "--simulate needs a command: pmutop --simulate -- COMMAND");
	if (options->selection.children && !options->selection.pids.count && !options->command)
		return fail_usage(err, "--children needs -p");
	if (options->format == FORMAT_FOLDED && options_given(options, "symbols") &&
	    !options->symbols)
		return fail_usage(err,
				  "--format folded needs samples, which --symbols 0 turns off");
	if (options_record_to_stdout(options) && wants_report && report_to_stdout) {
		fail_usage(err, "--record - and the report cannot share standard output");
		return error_suggest(err, "send the report to a file with -o");
	}
	return true;
}

static void settle_sampling(struct options *options)
{
	const struct request *request = &options->request;
	bool chosen = options_given(options, "symbols");
	bool implied = !options->batch || options->format == FORMAT_FOLDED || request->call_graph ||
		       request->sample_events || request->frequency;

	if (!chosen && implied)
		options->symbols = DEFAULT_SYMBOLS;
	// A recording may be looked at on the screen later, so it gets functions too.
	options->request.sample = options->symbols > 0 || (!chosen && options->record);
}

// A cgroup may be named by its folder. With cgroup v1, each hierarchy is a folder of the mount.
static const char *cgroup_of_folder(const char *path)
{
	static const char mount[] = "/sys/fs/cgroup";
	const size_t length = sizeof mount - 1;

	if (strncmp(path, mount, length) != 0 || (path[length] && path[length] != '/'))
		return path;
	path += length;
	if (*path && access("/sys/fs/cgroup/cgroup.procs", F_OK) != 0)
		path = strchrnul(path + 1, '/');
	return *path ? path : "/";
}

bool options_settle(struct options *options, struct error *err)
{
	if (!check_conflicts(options, err) || !check_needs(options, err))
		return false;
	if (options->format == FORMAT_PROMETHEUS && !has(options, "by") && !has(options, "threads"))
		options->preferences.by = BY_COMMAND;
	if (options->selection.cgroup)
		options->selection.cgroup = cgroup_of_folder(options->selection.cgroup);
	options->request.idle = options->preferences.idle;
	options->request.threads = options->preferences.by == BY_THREAD;
	settle_sampling(options);
	return true;
}

bool options_record_to_stdout(const struct options *options)
{
	return options->record && strcmp(options->record, "-") == 0;
}

bool options_ask_for_batch(const struct options *options)
{
	return options->batch || options->total || options->output ||
	       options_given(options, "format") || options_record_to_stdout(options);
}

struct query options_query(const struct options *options)
{
	const struct preferences *preferences = &options->preferences;

	return (struct query){ .by = preferences->by,
			       .selection = &options->selection,
			       .sort = preferences->sort,
			       .reverse = preferences->reverse,
			       .filter = options->filter,
			       .where = options->where,
			       .command_lines = preferences->command_lines,
			       .idle = preferences->idle };
}
