// File capabilities belong to the program and not to its user, who must get no use of them beyond
// measuring. Capabilities that the user holds anyway, as root or as ambient ones, are not lent.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool rights_are_lent(void);

// Gives up for good, in this thread and those it starts, each capability whose bit is not in
// `kept`.
bool rights_limit(uint64_t kept);

// To the end of the block, this thread does without lent capabilities. It may be nested.
#define WITH_USERS_RIGHTS                                                                          \
	__attribute__((cleanup(rights_resume), unused)) uint64_t suspended = rights_suspend()

uint64_t rights_suspend(void);
void rights_resume(const uint64_t *suspended);
