// A mangled name.
#include "profile/demangle.h"
#include "support/fuzz.h"

void fuzz(char *text, __attribute__((unused)) size_t size)
{
	free(demangle_full(text));
	free(demangle_short(text));
}
