// The language of metrics, hints and --where.
//
//   numbers  names  ( )  - !  * /  + -  < <= > >= == !=  &&  ||
//   min(a, b)  max(a, b)  abs(a)  if(test, a, b)  first(a, b): a unless it is missing
//
// Names are letters, digits and '_', in any letter case. Arithmetic on a missing value is missing,
// a comparison with one is false, and a division by zero is `idle`.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "model/value.h"

enum { FORMULA_MAX_BYTES = 4096, FORMULA_MAX_DEPTH = 64, FORMULA_MAX_NAMES = 64 };

struct formula;

// Fails with a usage error that gives the column.
struct formula *formula_parse(const char *text, struct error *err);
// The same, with more names that may hold any character, such as "page-faults:u". NULL ends them.
struct formula *formula_parse_naming(const char *text, const char *const *names, struct error *err);
void formula_destroy(struct formula *formula); // accepts NULL
DEFINE_CLEANUP(formula, formula_destroy)

// The distinct names in it, in lower case and in order of first use.
size_t formula_name_count(const struct formula *formula);
const char *formula_name(const struct formula *formula, size_t index);

// `operands` has a value for each name. The result has the least coverage among those used.
struct value formula_evaluate(const struct formula *formula, const struct value *operands);

// The text with each name replaced by its entry of `replacements`, to be freed.
char *formula_substitute(const struct formula *formula, const char *const *replacements);
