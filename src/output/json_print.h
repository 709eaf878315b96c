// jansson's values onto a stream.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Prints the value with jansson's flags, and releases it.
void json_print(json_t *value, size_t flags, FILE *out);
