// Built in many ways by the tests. It spends its time in HOT(), which is not exported and follows
// a function that is; as a program, for as many milliseconds as its argument says, or for ever.
// Then it becomes the program NEXT, if there is one.
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef HOT
#define HOT hot
#endif

long exported_neighbour(long value);
void run(long milliseconds);

long exported_neighbour(long value)
{
	return value + 1;
}

static __attribute__((noinline)) void HOT(void)
{
	for (volatile long step = 0; step < 200000; step++) // the hot line
		continue;
}

void run(long milliseconds)
{
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	while (milliseconds == 0 || clock() < end)
		HOT();
}

int main(int argc, char **argv)
{
	run(argc > 1 ? atol(argv[1]) : 0);
#ifdef NEXT
	execl(NEXT, NEXT, argc > 2 ? argv[2] : "0", NULL);
#endif
	return 0;
}
