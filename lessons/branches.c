// Adds up the large values of an array. The code and the values are the same in both variants.
// Sorted, the `if` goes one way for half the array; unsorted, no predictor can guess it.
#include "lesson.h"

enum { COUNT = 1 << 18 };

static void *sorted_values(void)
{
	uint8_t *values = lesson_memory(COUNT);

	for (int i = 0; i < COUNT; i++)
		values[i] = i / (COUNT / 256);
	return values;
}

static void *shuffled_values(void)
{
	uint8_t *values = sorted_values();
	uint64_t random = 1;

	for (int i = COUNT - 1; i > 0; i--) {
		random = random * 6364136223846793005 + 1;
		int other = (random >> 33) % (i + 1);
		uint8_t held = values[i];

		values[i] = values[other];
		values[other] = held;
	}
	return values;
}

static uint64_t sum_large_values(void *data)
{
	const uint8_t *values = data;
	uint64_t sum = 0;

	for (int i = 0; i < COUNT; i++) {
		if (values[i] >= 128) {
			sum += values[i];
			OPAQUE(sum); // or even -O1 replaces the branch with a conditional move
		}
	}
	return sum;
}

const struct lesson branches_lesson = {
	.name = "branches",
	.topic = "branch prediction: one test on sorted or unsorted values",
	.fast = { "sorted", sorted_values, sum_large_values },
	.slow = { "unsorted", shuffled_values, sum_large_values },
};
