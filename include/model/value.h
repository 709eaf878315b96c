// A number with its coverage, or the reason why there is none.
#pragma once

#include <stdbool.h>

// From the weakest to the strongest: a result takes the strongest reason among its operands.
enum reason {
	REASON_NONE,
	REASON_IDLE, // nothing happened that it could be a share of
	REASON_NOT_COUNTED,
	REASON_DENIED,
	REASON_UNSUPPORTED,
	REASON_COUNT
};

// "", "idle", "not-counted", "denied", "unsupported".
extern const char *const reason_names[REASON_COUNT];

struct value {
	double number;	// finite; meaningless when missing
	float coverage; // counted time over the time that should have been counted, 0 to 1
	enum reason missing;
};

static inline struct value value_of(double number)
{
	return (struct value){ .number = number, .coverage = 1 };
}

static inline struct value value_missing(enum reason reason)
{
	return (struct value){ .missing = reason };
}

static inline bool value_is_true(struct value value)
{
	return !value.missing && value.number != 0;
}

enum { VALUE_TEXT_SIZE = 32 };

// Writes the number in at most `width` columns, dropping decimals and then using k, M, G, T, P
// or E as needed. A missing value gives its reason, shortened to fit. Returns `out`.
const char *value_format(struct value value, int decimals, int width, char out[VALUE_TEXT_SIZE]);
