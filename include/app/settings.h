// The choices that `W` saves, in settings.ini. They shape the screen and never batch output.
#pragma once

#include "app/options.h"

// Fills in the options that the command line did not give. A missing file is no failure.
MUST_USE bool settings_load(struct options *options, struct error *err);

// Returns the file's path, to be freed; NULL on failure. `theme` may be NULL.
char *settings_save(const struct preferences *preferences, const struct request *request,
		    const char *theme, struct error *err);
