// Visits every element of a linked list whose links are scattered over one array. Read as an
// array, each address is known in advance. Read as a list, each address comes from the load before
// it, so the CPU waits out every miss in full.
#include "lesson.h"

enum { COUNT = 1 << 22 };

static void *link_list(void)
{
	uint32_t *next = lesson_memory(COUNT * sizeof *next);

	// This step comes back to its start only after all COUNT elements.
	for (uint32_t i = 0; i < COUNT; i++)
		next[i] = (i * 1664525 + 1013904223) % COUNT;
	return next;
}

static uint64_t scan_array(void *data)
{
	const volatile uint32_t *next = data; // `volatile`: one load each, as in the chase
	uint64_t sum = 0;

	for (uint32_t i = 0; i < COUNT; i++)
		sum += next[i];
	return sum;
}

static uint64_t chase_links(void *data)
{
	const volatile uint32_t *next = data;
	uint64_t sum = 0;

	for (uint32_t i = 0, link = 0; i < COUNT; i++) {
		link = next[link];
		sum += link;
	}
	return sum;
}

const struct lesson chase_lesson = {
	.name = "chase",
	.topic = "memory latency: an array or a pointer chase",
	.fast = { "array", link_list, scan_array },
	.slow = { "list", link_list, chase_links },
};
