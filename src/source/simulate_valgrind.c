#include "simulate_valgrind.h"

#include "base/memory.h"

#include <sys/stat.h>

const char valgrind_model[] = "callgrind, L1I 32 KiB, L1D 32 KiB, last level 8 MiB";

static const char *const options[] = {
	"valgrind",
	"--tool=callgrind",
	"--cache-sim=yes",
	"--branch-sim=yes",
	"--I1=32768,8,64",
	"--D1=32768,8,64",
	"--LL=8388608,16,64",
	"--trace-children=yes",
	"--fair-sched=try",
	// No .valgrindrc is read, no message is mixed with the command's, and no FIFO is made.
	"--command-line-only=yes",
	"--log-fd=-1",
	"--vgdb=no",
	// Each function appears under its own plain name.
	"--compress-strings=no",
	"--demangle=no",
	"--separate-recs=1",
	"--show-below-main=yes",
	// Several dumps a second.
	"--dump-every-bb=2000000",
	// A child would report its parent's undumped counts again, and an exec would drop them.
	"--dump-before=fork",
	"--dump-before=vfork",
	"--dump-before=posix_spawn@*",
	"--dump-before=posix_spawnp@*",
	"--dump-before=execve",
	// A process that renames itself is looked at again.
	"--dump-after=prctl",
};

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool can_run(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name);

	AUTO_FREE char *search = xstrdup(getenv("PATH") ?: "/bin:/usr/bin");

	for (char *rest = search, *directory; (directory = strsep(&rest, ":"));) {
		AUTO_FREE char *path = xasprintf("%s/%s", *directory ? directory : ".", name);

		if (is_program(path))
			return true;
	}
	return false;
}

// valgrind reads % in a file name as a placeholder.
static char *output_option(const char *directory)
{
	AUTO_FREE char *escaped = xcalloc(2, strlen(directory) + 1);

	for (char *end = escaped; *directory; directory++)
		if ((*end++ = *directory) == '%')
			*end++ = '%';
	return xasprintf("--callgrind-out-file=%s/%%p", escaped);
}

char **valgrind_command(char *const *command, const char *directory, struct error *err)
{
	// With this variable, valgrind asks a server for the debug file of every library.
	static const char *const offline[] = { "env", "-u", "DEBUGINFOD_URLS" };
	ARRAY(char *) words = { 0 };

	if (!can_run(options[0])) {
		fail(err, 0, "--simulate needs valgrind, which is not installed");
		error_suggest(err, "run: sudo apt install valgrind (or dnf install valgrind)");
		return NULL;
	}
	if (!can_run(command[0]))
		return dupargv(command);
	for (size_t i = 0; getenv(offline[2]) && i < COUNT_OF(offline); i++)
		*ARRAY_ADD(&words) = xstrdup(offline[i]);
	for (size_t i = 0; i < COUNT_OF(options); i++)
		*ARRAY_ADD(&words) = xstrdup(options[i]);
	*ARRAY_ADD(&words) = output_option(directory);
	*ARRAY_ADD(&words) = xstrdup("--");
	while (*command)
		*ARRAY_ADD(&words) = xstrdup(*command++);
	*ARRAY_ADD(&words) = NULL;
	return words.items;
}
