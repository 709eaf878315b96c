// Batch formats. Each writes the same table that the screen would show.
#pragma once

#include "model/table.h"

enum format {
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_FOLDED,
	FORMAT_PROMETHEUS,
	FORMAT_COUNT
};
extern const char *const format_names[FORMAT_COUNT];

struct output_setup {
	enum format format;
	const char *path; // NULL for standard output
	enum grouping by;
	unsigned symbols; // functions to list for each row
	bool total;	  // there will be one table, for the whole run
};

struct output;

// Refuses a setup that the format cannot serve, with a usage error.
struct output *output_open(const struct output_setup *setup, struct error *err);
// Writes and flushes one table. When the reader has gone, it fails with EPIPE in err->errnum.
MUST_USE bool output_write(struct output *output, const struct table *table, struct error *err);
// Accepts NULL. Reports a write that failed late.
MUST_USE bool output_close(struct output *output, struct error *err);
