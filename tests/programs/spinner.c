// spinner [SECONDS [THREADS]]: each thread spends 75 % of its time in three_quarters() and 25 % in
// one_quarter(), until it has used that much CPU time; for ever if SECONDS is 0.
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static double seconds;
static pthread_barrier_t all_started; // else the first threads would starve their creator

// Both functions run this one loop, at one alignment, so a step costs the same in each.
static inline __attribute__((always_inline)) void spin(long steps)
{
	unsigned long value = 1;

	for (long i = 0; i < steps; i++) {
		value = value * value + 1;
		__asm__ volatile("" : "+r"(value));
	}
}

static __attribute__((noinline, aligned(64))) void three_quarters(long steps)
{
	spin(3 * steps);
}

static __attribute__((noinline, aligned(64))) void one_quarter(long steps)
{
	spin(steps);
}

static double thread_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void *alternate(void *unused)
{
	unsigned seed = 1;

	pthread_barrier_wait(&all_started);
	while (seconds == 0 || thread_seconds() < seconds) {
		// Rounds of uneven length cannot fall into step with a sampling clock.
		long steps = 100000 + rand_r(&seed) % 200000;

		three_quarters(steps);
		one_quarter(steps);
	}
	return unused;
}

int main(int argc, char **argv)
{
	int others = argc > 2 ? atoi(argv[2]) - 1 : 0;
	pthread_t *threads = calloc(others + 1, sizeof *threads);

	seconds = argc > 1 ? atof(argv[1]) : 0;
	pthread_barrier_init(&all_started, NULL, others + 1);
	for (int i = 0; i < others; i++)
		if (pthread_create(&threads[i], NULL, alternate, NULL) != 0)
			abort();
	alternate(NULL);
	for (int i = 0; i < others; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}
