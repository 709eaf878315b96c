// Tables as the batch formats print them, and a scratch directory for the files.
#pragma once

#include "output/output.h"

// A path in a directory that is removed at exit, where no file is yet; to be freed.
char *scratch_path(void);

struct printer {
	char *path;
	struct output *output;
	struct query query;
};

struct printer printer_start(struct output_setup setup);
void printer_add(struct printer *printer, const struct snapshot *snapshot);
char *printer_finish(struct printer *printer); // all that it printed, to be freed

// The three steps for one snapshot.
char *printed(const struct snapshot *snapshot, struct output_setup setup);
#define PRINTED(snapshot, ...) printed(snapshot, (struct output_setup){ __VA_ARGS__ })
