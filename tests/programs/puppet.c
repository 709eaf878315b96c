// puppet: does what each line of its input says, then answers with a pid. It sleeps in between.
//   touch PAGES     takes that many page faults
//   threads COUNT   runs that many threads in turn, each for 1 ms and 100 faults; for ever if 0
//   name NAME       renames itself
//   uid UID         changes its effective user
//   exec PROGRAM    becomes PROGRAM, from a second thread; there is no answer
//   spawn PROGRAM [PID]   starts a child, with that pid if one is given, and answers with it
//   kill PID        kills and reaps that child
#include "pages.h"

#include <linux/sched.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

static void *live_briefly(void *unused)
{
	struct timespec used;

	touch_pages(100);
	do
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	while (used.tv_nsec < 1000000);
	return unused;
}

static void *become(void *program)
{
	execlp(program, program, NULL);
	abort();
}

static void run_threads(void *(*work)(void *), void *argument, long count)
{
	pthread_t thread;

	for (long i = 0; count == 0 || i < count; i++)
		if (pthread_create(&thread, NULL, work, argument) || pthread_join(thread, NULL))
			abort();
}

static pid_t spawn(char *program, pid_t wanted)
{
	struct clone_args arguments = { .exit_signal = SIGCHLD,
					.set_tid = (uintptr_t)&wanted,
					.set_tid_size = 1 };
	pid_t pid = wanted ? (pid_t)syscall(SYS_clone3, &arguments, sizeof arguments) : fork();

	if (pid == 0)
		become(program);
	return pid;
}

static pid_t obey(const char *verb, char *word, pid_t pid)
{
	if (strcmp(verb, "spawn") == 0)
		return spawn(word, pid);
	if (strcmp(verb, "touch") == 0)
		touch_pages(atol(word));
	else if (strcmp(verb, "threads") == 0)
		run_threads(live_briefly, NULL, atol(word));
	else if (strcmp(verb, "exec") == 0)
		run_threads(become, word, 1);
	else if (strcmp(verb, "name") == 0)
		prctl(PR_SET_NAME, word);
	else if (strcmp(verb, "uid") == 0 && seteuid(atoi(word)) < 0)
		abort();
	else if (strcmp(verb, "kill") == 0 && kill(atoi(word), SIGKILL) == 0)
		waitpid(atoi(word), NULL, 0);
	return getpid();
}

int main(void)
{
	char line[256], verb[256], word[256];

	while (fgets(line, sizeof line, stdin)) {
		int pid = 0;

		if (sscanf(line, "%s %s %d", verb, word, &pid) < 2)
			return 2;
		printf("%d\n", obey(verb, word, pid));
		fflush(stdout);
	}
	return 0;
}
