// Failures as plain data: a cause and, where one is known, a remedy.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// Owned by the caller and never allocated, so reporting a failure cannot fail.
struct error {
	int errnum;	  // 0 when no system call was involved
	bool usage;	  // the user's options or files are wrong: exit status 2
	char cause[384];  // "cannot count cycles on CPU 3"
	char remedy[256]; // "grant CAP_PERFMON"; empty when none is known
};

enum { ERROR_LINE_SIZE = 768 };

// Each fills *err, clears its remedy and returns false: `return fail(err, ...)`.
PRINTF_LIKE(3) bool fail(struct error *err, int errnum, const char *format, ...);
PRINTF_LIKE(2) bool fail_usage(struct error *err, const char *format, ...);

// Each amends *err and returns false.
PRINTF_LIKE(2) bool error_suggest(struct error *err, const char *format, ...);
PRINTF_LIKE(2) bool error_prefix(struct error *err, const char *format, ...); // "PREFIX: cause"

// Lists the names, as "a, b or c", in place of the one %s in `remedy`. Returns false.
bool error_suggest_choices(struct error *err, const char *remedy, const char *const names[],
			   size_t count);

// Writes "cause: strerror; remedy" as one cleaned line, and returns `line`.
const char *error_line(const struct error *err, char line[ERROR_LINE_SIZE]);
