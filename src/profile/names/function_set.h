// The functions that a module has handed out, which must last as long as it does.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "model/module.h"

struct map *function_set_create(void);

// `version` tells apart functions that have had one start in turn.
const struct function *function_set_find(const struct map *functions, uint64_t start,
					 uint64_t version);
// Cleans and copies the names. Past a limit on their number, gives the module's stand-in.
const struct function *function_set_add(struct map *functions, const struct function *function,
					uint64_t version);
// For code with no name: "[kernel]", "[libfoo.so]".
const struct function *function_set_standin(struct map *functions, struct module *module);

// Sets the module's note to the error's cause and remedy; NULL clears it.
void module_set_note(struct module *module, const struct error *err);
