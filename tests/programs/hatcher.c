// hatcher THREADS: runs that many threads one after another. Each takes a page fault and ends.
#include "pages.h"

#include <pthread.h>

static void *touch_one_page(void *unused)
{
	touch_pages(1);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	for (long left = argc > 1 ? atol(argv[1]) : 1; left > 0; left--)
		if (pthread_create(&thread, NULL, touch_one_page, NULL) ||
		    pthread_join(thread, NULL))
			return 1;
	return 0;
}
