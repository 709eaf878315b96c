// The command line that runs a program under callgrind.
#pragma once

#include "base/error.h"

// The simulated machine in words. It is the same on every host, so a class gets the same numbers.
extern const char valgrind_model[];

// Dumps go into `directory`, as PID.PART and at last as PID. Free the result with freeargv().
// A command that cannot be run comes back as it is, so that it fails as it would without valgrind.
char **valgrind_command(char *const *command, const char *directory, struct error *err);
