// What every C test includes.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// cmocka's fail() would hide the project's own.
#include <cmocka.h>
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

// TEST(name) { ... } defines a test and registers it; tests/support/main.c runs them in order.
#define TEST(name)                                                                                 \
	static void name(void **state);                                                            \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		test_register(#name, name);                                                        \
	}                                                                                          \
	static void name(__attribute__((unused)) void **state)

void test_register(const char *name, void (*run)(void **state));

#define assert_near(actual, expected, tolerance)                                                   \
	do {                                                                                       \
		double got_ = (actual), wanted_ = (expected);                                      \
		if (!(fabs(got_ - wanted_) <= (tolerance)))                                        \
			fail_msg("%s is %.10g, not %.10g", #actual, got_, wanted_);                \
	} while (0)

#define assert_contains(text, part)                                                                \
	do {                                                                                       \
		const char *text_ = (text), *part_ = (part);                                       \
		if (!text_ || !strstr(text_, part_))                                               \
			fail_msg("\"%s\" is not in \"%s\"", part_, text_ ? text_ : "(null)");      \
	} while (0)

// Passes if `succeeded`; else fails with the error's cause.
#define assert_ok(succeeded, err)                                                                  \
	do {                                                                                       \
		if (!(succeeded))                                                                  \
			fail_msg("%s", (err)->cause);                                              \
	} while (0)

// A seeded generator for property tests: a number below `bound`.
uint64_t test_random(uint64_t *seed, uint64_t bound);

// Lets the static analyzer see that a failed assertion ends the test.
#ifdef __clang_analyzer__
#define _fail(...) abort()
#undef assert_non_null
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#undef assert_true
#define assert_true(condition) ((condition) ? (void)0 : abort())
#endif
