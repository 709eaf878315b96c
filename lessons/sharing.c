// Two threads count, each in a counter of its own. When the counters lie in one cache line, the
// two cores take that line from each other at every step, though they share no data.
#include "lesson.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

// Far enough for CPUs that fetch lines in pairs.
enum { STEPS = 1 << 21, FAR = 256 / sizeof(atomic_ulong) };

static void *make_counters(void)
{
	return lesson_memory((FAR + 1) * sizeof(atomic_ulong));
}

// `volatile` keeps the compiler from merging the steps into one addition.
static void *count_up(void *data)
{
	volatile atomic_ulong *counter = data;

	*counter = 0;
	for (int i = 0; i < STEPS; i++)
		atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
	return NULL;
}

static uint64_t count_in_two_threads(atomic_ulong *mine, atomic_ulong *theirs)
{
	pthread_t other;

	if ((errno = pthread_create(&other, NULL, count_up, theirs)))
		lesson_fail("start a thread");
	count_up(mine);
	pthread_join(other, NULL);
	return *mine + *theirs;
}

static uint64_t count_far_apart(void *data)
{
	atomic_ulong *counters = data;

	return count_in_two_threads(&counters[0], &counters[FAR]);
}

static uint64_t count_side_by_side(void *data)
{
	atomic_ulong *counters = data;

	return count_in_two_threads(&counters[0], &counters[1]);
}

const struct lesson sharing_lesson = {
	.name = "sharing",
	.topic = "false sharing: two threads' counters in two cache lines or one",
	.fast = { "own-lines", make_counters, count_far_apart },
	.slow = { "shared-line", make_counters, count_side_by_side },
};
