// What the formats share: one table with its samples, and the fields that identify a row.
#pragma once

#include "model/profile.h"
#include "output/output.h"

// Comes before the model of a simulation, in every format.
#define SIMULATED "SIMULATED: "

struct report {
	const struct output_setup *setup;
	const struct table *table;
	const struct snapshot *snapshot;
	const struct schema *schema;
	const struct window *window; // NULL when there are no functions to list
};

// A format. Only `write` is required. Its state starts as zeros.
struct writer {
	size_t state_size;
	void (*write)(void *state, const struct report *report, FILE *out);
	bool (*finish)(void *state, struct error *err); // frees what the state holds
	bool (*accepts)(const struct output_setup *setup, struct error *err);
	bool replaces_file; // each table takes the place of the last
};

extern const struct writer text_writer, csv_writer, json_writer, folded_writer, prometheus_writer;

// The row's hottest functions, no more than were asked for; NULL if none were.
// A NULL row stands for all of them.
struct profile *report_functions(const struct report *report, const struct row *row);
const char *entry_name(const struct profile_entry *entry);
// Its percentage of one sampled event; missing where the row has no sample of that event.
struct value entry_share(const struct profile *profile, const struct profile_entry *entry,
			 unsigned event);

// The number in full for a program to read, rounded if `whole`; or the reason why there is none.
const char *value_text(struct value value, bool whole, char out[VALUE_TEXT_SIZE]);
// Coverage without the noise of its float; never rounded up to 1.
double coverage_rounded(struct value value);

// What the rows count. Rows of CPUs hold all that ran there, unless the tasks were divided by CPU.
const char *report_scope(const struct report *report);
// "P-core" for a CPU or core of a hybrid machine; else "".
const char *row_kind(const struct report *report, const struct row *row);

struct datum {
	enum { DATUM_NONE, DATUM_TEXT, DATUM_NUMBER, DATUM_FLAG } kind;
	const char *text;
	long long number;
};

struct field {
	const char *key;
	const char *title;  // its column in text; NULL for none
	unsigned groupings; // a bit for each enum grouping that has it
	struct datum (*get)(const struct report *report, const struct row *row);
};

// The field after `field` that this table's rows have. NULL starts and ends the list.
const struct field *field_next(const struct report *report, const struct field *field);
#define FOR_EACH_FIELD(field, report)                                                              \
	for (const struct field *field = NULL; (field = field_next(report, field));)
