// Every option, with how its value is read and where that goes.
#pragma once

#include "app/options.h"

enum { MAX_OPTIONS = 64 };

struct option_row {
	const char *name;
	char letter;	      // or 0
	const char *argument; // or NULL; in brackets if it may be left out
	const char *help;
	bool (*read)(struct options *options, const struct option_row *row, const char *value,
		     struct error *err);
	size_t field;	    // its offset in struct options
	double least, most; // of a number
	const char *const *choices;
	size_t choice_count;
	const char *heading; // or NULL; starts a part of --help
};

// A NULL name ends it.
extern const struct option_row option_rows[];
