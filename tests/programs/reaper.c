// reaper: pid 1 of a test's namespace. It reaps orphans, and ends when its standard input does, so
// nothing outlives a test run even if that is killed.
#include <signal.h>
#include <stdio.h>

int main(void)
{
	signal(SIGCHLD, SIG_IGN);
	puts("ready");
	fflush(stdout);
	while (getchar() != EOF)
		continue;
	return 0;
}
