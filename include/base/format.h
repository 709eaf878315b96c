// For the body of a printf-like function, whose last named parameter is `format`.
#pragma once

#include "base/memory.h"

#include <stdarg.h>

// Writes the text into an array, cut to fit.
#define FORMAT_INTO(array, format)                                                                 \
	do {                                                                                       \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		vsnprintf(array, sizeof(array), format, arguments);                                \
		va_end(arguments);                                                                 \
	} while (0)

// Gives the text, to be freed.
#define FORMAT_NEW(format)                                                                         \
	({                                                                                         \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		char *text_ = xvasprintf(format, arguments);                                       \
		va_end(arguments);                                                                 \
		text_;                                                                             \
	})
