// spawner COUNT PAGES: runs `shortlived PAGES`, from its own directory, COUNT times, one after
// another; for ever if COUNT is 0.
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char self[4096] = "", path[4200];

	if (argc != 3 || readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
		fputs("usage: spawner COUNT PAGES\n", stderr);
		return 2;
	}
	snprintf(path, sizeof path, "%s/shortlived", dirname(self));
	for (long count = atol(argv[1]), i = 0; count == 0 || i < count; i++) {
		char *arguments[] = { "shortlived", argv[2], NULL };
		int status;
		pid_t child;

		if (posix_spawn(&child, path, NULL, NULL, arguments, environ) != 0 ||
		    waitpid(child, &status, 0) < 0 || status != 0)
			return 1;
	}
	return 0;
}
