// relay THREADS: runs that many threads one after another, each for a fifth of a millisecond.
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static void *run_leg(void *unused)
{
	for (struct timespec used = { 0 }; used.tv_nsec < 200000;
	     clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used))
		for (volatile int step = 0; step < 50000; step++)
			continue;
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	for (int left = argc > 1 ? atoi(argv[1]) : 0; left > 0; left--)
		if (pthread_create(&thread, NULL, run_leg, NULL) || pthread_join(thread, NULL))
			abort();
	return 0;
}
