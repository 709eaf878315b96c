// Reads a file into definitions, and checks its form.
#include "definitions.h"

#include "base/ini.h"
#include "base/text.h"

#include <ctype.h>

enum { MAX_BINDINGS = 512, MAX_NAME_BYTES = 64 };

enum place { IN_SET = 1, IN_CPU = 2, IN_METRIC = 4, IN_HINT = 8, IN_BINDINGS = 16 };

static const struct section_form {
	const char *name;
	unsigned roles;
	enum place place;
	enum binding_kind binding;
} section_forms[] = {
	{ "set", ROLE_SET, IN_SET },
	{ "cpu", ROLE_CPU, IN_CPU },
	{ "events", ROLE_SET | ROLE_CPU | ROLE_SHARED, IN_BINDINGS, BINDING_EVENT },
	{ "quantities", ROLE_CPU | ROLE_SHARED, IN_BINDINGS, BINDING_FORMULA },
	{ "labels", ROLE_SET | ROLE_CPU | ROLE_SHARED, IN_BINDINGS, BINDING_LABEL },
	{ "metric", ROLE_SET | ROLE_CPU | ROLE_SHARED, IN_METRIC },
	{ "hint", ROLE_SET | ROLE_CPU | ROLE_SHARED, IN_HINT },
};

static const struct key_form {
	const char *name;
	enum key key;
	unsigned places;
	enum { TEXT, BOOLEAN, INTEGER, NUMBER } type;
	int least, most;
} key_forms[] = {
	{ "formula", KEY_FORMULA, IN_METRIC },
	{ "condition", KEY_FORMULA, IN_HINT },
	{ "title", KEY_TITLE, IN_METRIC },
	{ "unit", KEY_UNIT, IN_METRIC },
	{ "help", KEY_HELP, IN_METRIC | IN_HINT },
	{ "usual", KEY_USUAL, IN_METRIC },
	{ "advice", KEY_ADVICE, IN_METRIC },
	{ "total_title", KEY_TOTAL_TITLE, IN_METRIC },
	{ "bar", KEY_BAR, IN_METRIC },
	{ "sample", KEY_SAMPLE, IN_METRIC | IN_HINT },
	{ "decimals", KEY_DECIMALS, IN_METRIC, INTEGER, 0, 9 },
	{ "priority", KEY_PRIORITY, IN_METRIC, INTEGER, 0, 100 },
	{ "hidden", KEY_HIDDEN, IN_METRIC, BOOLEAN },
	{ "headline", KEY_HEADLINE, IN_METRIC, BOOLEAN },
	{ "warning", KEY_WARNING, IN_METRIC, NUMBER },
	{ "alarm", KEY_ALARM, IN_METRIC, NUMBER },
	{ "optional", KEY_OPTIONAL, IN_METRIC | IN_HINT, BOOLEAN },
	{ "unless", KEY_UNLESS, IN_METRIC },
	{ "automatic", KEY_AUTOMATIC, IN_METRIC, BOOLEAN },
	{ "description", KEY_DESCRIPTION, IN_SET },
	{ "live", KEY_LIVE, IN_SET, BOOLEAN },
	{ "name", KEY_NAME, IN_CPU },
	{ "match", KEY_MATCH, IN_CPU },
	{ "like", KEY_LIKE, IN_CPU },
	{ "witness", KEY_WITNESS, IN_CPU },
};

struct parser {
	struct definitions *file;
	enum file_role role;
	bool header_only, stopped;
	const struct section_form *form;
	struct section *section;
};

static bool check_name(const char *name, const char *others, struct error *err)
{
	bool valid = (text_is_name_character(*name) && !isdigit((unsigned char)*name)) &&
		     strlen(name) <= MAX_NAME_BYTES;

	for (const char *c = name; *c; c++)
		valid &= text_is_name_character(*c) || strchr(others, *c);
	if (valid)
		return true;
	fail_usage(err, "'%.80s' cannot be a name", name);
	return error_suggest(err, "use up to %d letters, digits and '_', starting with a letter",
			     MAX_NAME_BYTES);
}

static bool add_section(struct parser *parser, const struct ini_entry *entry, struct error *err)
{
	bool metric = parser->form->place == IN_METRIC;
	struct sections *list = metric ? &parser->file->metrics : &parser->file->hints;
	const struct section *earlier = sections_find(list, entry->argument);
	size_t limit = (metric ? MAX_METRICS : MAX_HINTS) / 2;

	if (!*entry->argument)
		return fail_usage(err, "[%s NAME] lacks its name", entry->section);
	if (!check_name(entry->argument, metric ? "" : " -", err))
		return false;
	if (earlier)
		return fail_usage(err, "the %s %s is already defined on line %d", entry->section,
				  entry->argument, earlier->line);
	if (list->count == limit)
		return fail_usage(err, "a file holds at most %zu %ss", limit, entry->section);
	parser->section = *ARRAY_ADD(list) = NEW(struct section);
	parser->section->name =
		metric ? formula_name_of(entry->argument) : xstrdup(entry->argument);
	parser->section->origin = parser->file->origin;
	parser->section->line = entry->line;
	return true;
}

static bool begin_section(struct parser *parser, const struct ini_entry *entry, struct error *err)
{
	const char *names[COUNT_OF(section_forms)];
	size_t count = 0;

	parser->form = NULL;
	for (size_t i = 0; i < COUNT_OF(section_forms); i++) {
		if (!(section_forms[i].roles & parser->role))
			continue;
		names[count++] = section_forms[i].name;
		if (strcmp(section_forms[i].name, entry->section) == 0)
			parser->form = &section_forms[i];
	}
	if (!parser->form) {
		fail_usage(err, "unknown section [%.64s]", entry->section);
		return error_suggest_choices(err, "use %s", names, count);
	}
	if (parser->form->place & (IN_METRIC | IN_HINT))
		return add_section(parser, entry, err);
	if (*entry->argument && (parser->role == ROLE_SET || parser->form->place != IN_BINDINGS))
		return fail_usage(err, "[%s] takes no name", entry->section);
	parser->section = &parser->file->header;
	return true;
}

static bool add_binding(struct parser *parser, const struct ini_entry *entry, struct error *err)
{
	enum binding_kind kind = parser->form->binding;
	AUTO_FREE char *name = formula_name_of(entry->key);

	if (!check_name(entry->key, "-.", err))
		return false;
	if (!*entry->value)
		return fail_usage(err, "%s has no value", entry->key);
	if (parser->file->bindings.count == MAX_BINDINGS)
		return fail_usage(err, "a file holds at most %d events, quantities and labels",
				  MAX_BINDINGS);
	FOR_EACH (other, &parser->file->bindings)
		if ((other->kind == BINDING_LABEL) == (kind == BINDING_LABEL) &&
		    strcmp(other->name, name) == 0 &&
		    strcasecmp(other->scope, entry->argument) == 0)
			return fail_usage(err, "%s is already defined on line %d", entry->key,
					  other->line);
	*ARRAY_ADD(&parser->file->bindings) = (struct binding){ .kind = kind,
								.key = xstrdup(entry->key),
								.name = TAKE(name),
								.scope = xstrdup(entry->argument),
								.text = xstrdup(entry->value),
								.origin = parser->file->origin,
								.line = entry->line };
	return true;
}

static bool read_number(const struct key_form *form, const char *text, double *number,
			struct error *err)
{
	long long integer = 0;
	bool truth = false;

	if (form->type == BOOLEAN && !text_to_boolean(text, &truth))
		return fail_usage(err, "%s must be yes or no, not '%.40s'", form->name, text);
	if (form->type == INTEGER && !text_to_integer(text, form->least, form->most, &integer))
		return fail_usage(err, "%s must be a whole number from %d to %d, not '%.40s'",
				  form->name, form->least, form->most, text);
	*number = (double)(integer + truth);
	if (form->type == NUMBER && !text_to_number(text, -1e300, 1e300, number))
		return fail_usage(err, "%s must be a number such as 2.5, not '%.40s'", form->name,
				  text);
	return true;
}

static bool store_setting(struct parser *parser, const struct key_form *form,
			  const struct ini_entry *entry, struct error *err)
{
	struct setting *setting = &parser->section->settings[form->key];

	if (setting->text)
		return fail_usage(err, "%s is already given on line %d", form->name, setting->line);
	*setting = (struct setting){ .text = xstrdup(entry->value),
				     .origin = parser->file->origin,
				     .line = entry->line };
	return read_number(form, entry->value, &setting->number, err);
}

static bool add_setting(struct parser *parser, const struct ini_entry *entry, struct error *err)
{
	AUTO_FREE char *key = formula_name_of(entry->key);
	const char *names[COUNT_OF(key_forms)];
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(key_forms); i++) {
		if (!(key_forms[i].places & parser->form->place))
			continue;
		if (strcmp(key_forms[i].name, key) == 0)
			return store_setting(parser, &key_forms[i], entry, err);
		names[count++] = key_forms[i].name;
	}
	fail_usage(err, "unknown key '%.64s' in [%s]", entry->key, entry->section);
	return error_suggest_choices(err, "use %s", names, count);
}

static bool take_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	struct parser *parser = context;

	if (!entry->key && parser->header_only && parser->section == &parser->file->header &&
	    parser->form->place != IN_BINDINGS) {
		parser->stopped = true;
		return fail(err, 0, "the header has been read");
	}
	if (!entry->key)
		return begin_section(parser, entry, err);
	if (!parser->form)
		return fail_usage(err, "'%.64s' comes before any [section]", entry->key);
	return parser->form->place == IN_BINDINGS ? add_binding(parser, entry, err)
						  : add_setting(parser, entry, err);
}

static struct definitions *parse(struct parser parser, const char *origin, const char *text,
				 struct error *err)
{
	AUTO(definitions) struct definitions *file = parser.file = NEW(struct definitions);

	file->origin = xstrdup(origin);
	bool whole = text ? ini_read_text(origin, text, strlen(text), take_entry, &parser, err)
			  : ini_read_file(origin, take_entry, &parser, err);
	return whole || parser.stopped ? TAKE(file) : NULL;
}

struct definitions *definitions_read(enum file_role role, const char *origin, const char *text,
				     struct error *err)
{
	return parse((struct parser){ .role = role }, origin, text, err);
}

struct definitions *definitions_peek(enum file_role role, const char *origin, const char *text,
				     struct error *err)
{
	return parse((struct parser){ .role = role, .header_only = true }, origin, text, err);
}
