// Set files, CPU files and the shared files, as they were written. man/pmutop-sets.5 has the form.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "model/request.h"

enum file_role { ROLE_SET = 1, ROLE_CPU = 2, ROLE_SHARED = 4 };

enum key {
	KEY_FORMULA, // or a hint's condition
	KEY_TITLE,
	KEY_UNIT,
	KEY_HELP,
	KEY_USUAL,
	KEY_ADVICE,
	KEY_TOTAL_TITLE,
	KEY_BAR,
	KEY_SAMPLE,
	KEY_DECIMALS,
	KEY_PRIORITY,
	KEY_HIDDEN,
	KEY_HEADLINE,
	KEY_WARNING,
	KEY_ALARM,
	KEY_OPTIONAL,
	KEY_UNLESS,
	KEY_AUTOMATIC,
	KEY_DESCRIPTION,
	KEY_LIVE,
	KEY_NAME,
	KEY_MATCH,
	KEY_LIKE,
	KEY_WITNESS,
	KEY_COUNT
};

// A key's checked value. Numbers and yes/no are in `number` as well.
struct setting {
	char *text; // NULL if it was not given
	double number;
	const char *origin;
	int line;
};

// [metric NAME], [hint NAME], [set] or [cpu].
struct section {
	char *name;
	const char *origin;
	int line;
	struct setting settings[KEY_COUNT];
};

struct sections {
	struct section **items;
	size_t count, capacity;
};

// A line of [events], [quantities] or [labels].
struct binding {
	enum binding_kind { BINDING_EVENT, BINDING_FORMULA, BINDING_LABEL } kind;
	char *key;   // as written
	char *name;  // as formulas write it
	char *scope; // "", "smt" or a core PMU
	char *text;
	const char *origin;
	int line;
};

struct definitions {
	char *origin;
	struct section header;
	ARRAY(struct binding) bindings;
	struct sections metrics, hints;
	struct definitions *base; // owned; what this file adds to
};

// Reads `text`, or the file `origin` if that is NULL.
struct definitions *definitions_read(enum file_role role, const char *origin, const char *text,
				     struct error *err);
// Likewise, but stops after the first section.
struct definitions *definitions_peek(enum file_role role, const char *origin, const char *text,
				     struct error *err);
void definitions_destroy(struct definitions *definitions); // accepts NULL
DEFINE_CLEANUP(definitions, definitions_destroy)

const struct section *sections_find(const struct sections *sections, const char *name);
// The label in the nearest of the files that has one; or NULL.
const char *definitions_label(const struct definitions *definitions, const char *name);

// Lower case, with '_' for all but letters and digits. To be freed.
char *formula_name_of(const char *text);
// Puts "origin:line: " before the cause, and returns false.
bool error_at(struct error *err, const char *origin, int line);

// The metrics, hints and quantities that every set may use.
struct definitions *library_shared(struct error *err);
// Puts the file for this CPU, if there is one, and those it is `like` on top of *definitions.
MUST_USE bool library_add_cpu(struct definitions **definitions, const char *cpu_id,
			      struct error *err);
// Reads a set by name or path. *name becomes its short name, to be freed.
struct definitions *library_set(const char *set, char **name, struct error *err);
// Names and origins of all sets; the user's own hide built-in ones of the same name.
void library_list_sets(struct offers *out);

// Suggests the names nearest to `wrong`, if any is near, and then `otherwise`. Returns false.
bool suggest_nearest(struct error *err, const char *wrong, const struct offers *known,
		     const char *otherwise);
