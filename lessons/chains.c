// Raises a number to a power, with the same instructions in both variants. A multiplication takes
// about three cycles, but a new one can start every cycle if it does not need the last result.
#include "lesson.h"

enum { STEPS = 1 << 20 };

// OPAQUE stops the compiler from regrouping or vectorizing the multiplications.
static inline uint64_t multiply(uint64_t value, uint64_t factor)
{
	value *= factor;
	OPAQUE(value);
	return value;
}

static void *choose_factor(void)
{
	uint64_t *factor = lesson_memory(sizeof *factor);

	*factor = 7;
	return factor;
}

static uint64_t power_in_one_chain(void *data)
{
	uint64_t factor = *(uint64_t *)data, a = 1;

	for (int i = 0; i < STEPS; i++) {
		a = multiply(a, factor);
		a = multiply(a, factor);
		a = multiply(a, factor);
		a = multiply(a, factor);
	}
	return a;
}

static uint64_t power_in_four_chains(void *data)
{
	uint64_t factor = *(uint64_t *)data, a = 1, b = 1, c = 1, d = 1;

	for (int i = 0; i < STEPS; i++) {
		a = multiply(a, factor);
		b = multiply(b, factor);
		c = multiply(c, factor);
		d = multiply(d, factor);
	}
	return a * b * c * d;
}

const struct lesson chains_lesson = {
	.name = "chains",
	.topic = "parallel instructions: four dependency chains or one",
	.fast = { "four-chains", choose_factor, power_in_four_chains },
	.slow = { "one-chain", choose_factor, power_in_one_chain },
};
