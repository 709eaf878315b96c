// Text from outside made safe to show, and numbers read from text.
// Only LC_CTYPE is ever taken from the locale, so numbers always have a decimal point.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { TEXT_REPLACEMENT = 0xfffd, TEXT_CHARACTER_BYTES = 4 };

// The one cleaner. Decodes a character of the string at *text and moves past it; 0 at the end.
// A byte that is not UTF-8 gives U+FFFD; a control character or a bidi mark gives '?'.
uint32_t text_next(const char **text);
// Writes a character as UTF-8, with no NUL after it, and returns the end.
char *text_encode(char *out, uint32_t character);

// Copies as many whole cleaned characters as fit in `size` bytes, and returns `out`.
char *text_clean_into(char *out, size_t size, const char *text);
// A cleaned copy, to be freed. NULL gives "".
char *text_clean(const char *text);
// The bytes that a cleaned copy needs at most, with its NUL.
size_t text_clean_size(const char *text);

// Terminal columns: 0, 1 or 2 for a character, and their sum for a string.
int text_character_width(uint32_t character);
int text_width(const char *text);
// The length in bytes of the longest beginning of `text` that fits in `columns`.
size_t text_fit(const char *text, int columns);

// Either may be NULL, which equals only NULL.
bool text_equal(const char *a, const char *b);
// Cuts white space from both ends, in place, and returns the new beginning.
char *text_trim(char *text);
// An ASCII letter, a digit or '_'.
bool text_is_name_character(char c);
// Lowers the ASCII letters in place, and returns `text`.
char *text_lower(char *text);

// Each reads the whole of `text`, and returns false unless it is such a value inside the range.
MUST_USE bool text_to_integer(const char *text, long long least, long long most, long long *out);
MUST_USE bool text_to_number(const char *text, double least, double most, double *out);
MUST_USE bool text_to_boolean(const char *text, bool *out); // yes/no, true/false, on/off, 1/0
// The index of `text` in `names`, in any letter case; -1 if it is not there.
int text_to_choice(const char *text, const char *const names[], size_t count);
// Writes "a, b or c" and returns `out`.
const char *text_join_choices(char *out, size_t size, const char *const names[], size_t count);
