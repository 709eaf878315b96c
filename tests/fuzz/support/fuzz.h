// What every fuzz target includes.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

// libFuzzer's entry points.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Each target defines this. `text` is a copy of the input with a NUL after it.
void fuzz(char *text, size_t size);

// What must hold for any input, beside what the sanitizers check.
#define REQUIRE(condition)                                                                         \
	((condition) ? (void)0                                                                     \
		     : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

// Requires that a refusal names a cause, as text that is safe to print.
void fuzz_refused(const struct error *err);

// A private directory that stands for XDG_CONFIG_HOME.
const char *fuzz_home(void);
// Writes one of the user's files, such as "cpus/mine.ini". The path is to be freed.
char *fuzz_file(const char *name, const void *data, size_t size);
