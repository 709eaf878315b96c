#include "app/settings.h"

#include "app/privilege.h"
#include "base/buffer.h"
#include "base/catalog.h"
#include "base/files.h"
#include "base/ini.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

enum { SETTINGS_VERSION = 1 };

// Each setting is the option of that name. The command line's `rival` overrides it too.
static const struct setting {
	const char *name, *rival;
} settings[] = {
	{ "delay" },	     { "by", "threads" }, { "sort" },	       { "reverse", "sort" },
	{ "tree" },	     { "idle" },	  { "command-lines" }, { "set", "events" },
	{ "events", "set" }, { "level" },	  { "theme" },
};

static const struct setting *setting_named(const char *name, struct error *err)
{
	const char *names[COUNT_OF(settings)];

	for (size_t i = 0; i < COUNT_OF(settings); i++)
		names[i] = settings[i].name;

	int index = text_to_choice(name, names, COUNT_OF(names));
	if (index >= 0)
		return &settings[index];
	fail_usage(err, "there is no setting '%.64s'", name);
	error_suggest_choices(err, "use %s", names, COUNT_OF(names));
	return NULL;
}

static bool check_version(const char *text, struct error *err)
{
	long long version;

	if (text_to_integer(text, 1, SETTINGS_VERSION, &version))
		return true;
	fail_usage(err, "this pmutop reads settings of version %d, not '%.16s'", SETTINGS_VERSION,
		   text);
	return error_suggest(err, "upgrade pmutop, or remove the file");
}

static bool read_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	__attribute__((cleanup(options_clear))) struct options overridden = { 0 };
	struct options *options = context;

	if (strcmp(entry->section, "settings") != 0)
		return fail_usage(err, "expected the section [settings]");
	if (!entry->key)
		return true;
	if (strcmp(entry->key, "version") == 0)
		return check_version(entry->value, err);

	const struct setting *setting = setting_named(entry->key, err);
	if (!setting)
		return false;

	bool given = options_given(options, setting->name) ||
		     (setting->rival && options_given(options, setting->rival));
	return options_set(given ? &overridden : options, setting->name, entry->value, err);
}

bool settings_load(struct options *options, struct error *err)
{
	AUTO_FREE char *path = config_path("settings.ini");

	return !path || access(path, F_OK) != 0 || ini_read_file(path, read_entry, options, err);
}

// A file named from the current directory must still be found from another. A pipe is used up.
static bool write_name(FILE *out, const char *key, const char *name)
{
	AUTO_FREE char *whole = name && catalog_is_path(name) ? realpath(name, NULL) : NULL;

	name = whole ? whole : name;
	if (!name || !*name || file_is_pipe(name))
		return true;
	fprintf(out, "%s = %s\n", key, name);
	return !strpbrk(name, "\r\n") && !strstr(name, " ;") && !strstr(name, " # ") &&
	       strlen(name) < INI_MAX_LINE_BYTES - 16;
}

static bool write_settings(FILE *out, const struct preferences *preferences,
			   const struct request *request, const char *theme)
{
	static const char *const answers[] = { "no", "yes" };

	fprintf(out,
		"# Written by pmutop when W is pressed. See pmutop(1).\n[settings]\nversion = %d\n",
		SETTINGS_VERSION);
	fprintf(out,
		"delay = %g\nby = %s\nreverse = %s\ntree = %s\ncommand-lines = %s\nidle = %s\nlevel = %s\n",
		preferences->delay, grouping_names[preferences->by], answers[preferences->reverse],
		answers[preferences->tree], answers[preferences->command_lines],
		answers[preferences->idle], level_names[request->level]);
	return write_name(out, "sort", preferences->sort) && write_name(out, "set", request->set) &&
	       write_name(out, "events", request->events) && write_name(out, "theme", theme);
}

static bool make_folders(char *path, struct error *err)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, 0700) != 0 && errno != EEXIST)
			return fail(err, errno, "cannot create %s", path);
		*slash = '/';
	}
	return true;
}

// A link, as dotfile managers make, stays a link.
static bool store(char *path, const char *text, size_t size, struct error *err)
{
	privilege_act_as_owner(path, false);
	AUTO_FREE char *target = realpath(path, NULL);
	bool stored = make_folders(path, err) &&
		      file_replace(target ? target : path, text, size, 0644, err);
	privilege_act_as_self();
	return stored;
}

char *settings_save(const struct preferences *preferences, const struct request *request,
		    const char *theme, struct error *err)
{
	AUTO_FREE char *path = config_path("settings.ini");
	AUTO_BUFFER struct buffer text = { 0 };
	bool whole = write_settings(buffer_stream(&text), preferences, request, theme);

	buffer_finish(&text);
	if (!path)
		fail(err, 0,
		     "cannot save settings: HOME is not set, or is not trusted with file capabilities");
	else if (!whole)
		fail(err, 0,
		     "cannot save settings: a name is too long, or holds a line break or ' ;'");
	else if (store(path, text.bytes, text.size, err))
		return TAKE(path);
	return NULL;
}
