#include "definitions.h"

#include <ctype.h>

char *formula_name_of(const char *text)
{
	char *name = xstrdup(text);

	for (char *c = name; *c; c++)
		*c = isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_';
	return name;
}

bool error_at(struct error *err, const char *origin, int line)
{
	err->usage = true;
	return origin ? error_prefix(err, "%s:%d", origin, line) : false;
}

const struct section *sections_find(const struct sections *sections, const char *name)
{
	FOR_EACH (section, sections)
		if (strcasecmp((*section)->name, name) == 0)
			return *section;
	return NULL;
}

const char *definitions_label(const struct definitions *definitions, const char *name)
{
	for (; definitions; definitions = definitions->base)
		FOR_EACH (binding, &definitions->bindings)
			if (binding->kind == BINDING_LABEL && strcmp(binding->name, name) == 0)
				return binding->text;
	return NULL;
}

static void section_clear(struct section *section)
{
	free(section->name);
	for (size_t key = 0; key < KEY_COUNT; key++)
		free(section->settings[key].text);
}

static void sections_clear(struct sections *sections)
{
	FOR_EACH (section, sections) {
		section_clear(*section);
		free(*section);
	}
	free(sections->items);
}

void definitions_destroy(struct definitions *definitions)
{
	if (!definitions)
		return;
	FOR_EACH (binding, &definitions->bindings) {
		free(binding->key);
		free(binding->name);
		free(binding->scope);
		free(binding->text);
	}
	free(definitions->bindings.items);
	section_clear(&definitions->header);
	sections_clear(&definitions->metrics);
	sections_clear(&definitions->hints);
	definitions_destroy(definitions->base);
	free(definitions->origin);
	free(definitions);
}
