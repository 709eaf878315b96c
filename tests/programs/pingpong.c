// pingpong [ROUNDS]: two processes on one CPU pass a byte to and fro through pipes, which takes two
// context switches a round; for ever if ROUNDS is 0.
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	sched_setaffinity(0, sizeof cpus, &cpus);
}

static __attribute__((noinline)) void serve(int in, int out, long rounds)
{
	char byte = 0;

	for (long round = 0; rounds == 0 || round < rounds; round++)
		if (write(out, &byte, 1) != 1 || read(in, &byte, 1) != 1)
			break;
}

static __attribute__((noinline)) void answer(int in, int out)
{
	char byte;

	while (read(in, &byte, 1) == 1 && write(out, &byte, 1) == 1)
		continue;
}

int main(int argc, char **argv)
{
	int there[2], back[2];

	if (pipe(there) != 0 || pipe(back) != 0)
		return 1;
	stay_on_this_cpu();
	if (fork() == 0) {
		close(there[1]);
		answer(there[0], back[1]);
		return 0;
	}
	close(back[1]);
	serve(back[0], there[1], argc > 1 ? atol(argv[1]) : 0);
	close(there[1]);
	wait(NULL);
	return 0;
}
