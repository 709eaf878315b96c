// pmutop-lesson: runs one variant of a lesson, or both side by side. See pmutop-lesson(1).
#include "lesson.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static const struct lesson *const lessons[] = {
	&order_lesson, &branches_lesson, &chase_lesson,	   &chains_lesson, &sharing_lesson,
	&tlb_lesson,   &faults_lesson,	 &syscalls_lesson, NULL,
};

void lesson_fail(const char *action)
{
	err(EXIT_FAILURE, "cannot %s", action);
}

void *lesson_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		lesson_fail("get memory");
	madvise(memory, size, MADV_NOHUGEPAGE);
	return memory;
}

static _Noreturn void list_lessons(void)
{
	printf("usage: pmutop-lesson [--rounds N] NAME [VARIANT]\n"
	       "With no VARIANT both run side by side; with no --rounds, until interrupted.\n\n"
	       "%-9s %-12s %-12s %s\n",
	       "NAME", "FAST", "SLOW", "TOPIC");
	for (const struct lesson *const *lesson = lessons; *lesson; lesson++)
		printf("%-9s %-12s %-12s %s\n", (*lesson)->name, (*lesson)->fast.name,
		       (*lesson)->slow.name, (*lesson)->topic);
	exit(EXIT_SUCCESS);
}

static const struct lesson *find_lesson(const char *name)
{
	for (const struct lesson *const *lesson = lessons; *lesson; lesson++)
		if (strcasecmp((*lesson)->name, name) == 0)
			return *lesson;
	errx(EXIT_USAGE, "there is no lesson '%s'; pmutop-lesson alone lists them", name);
}

static const struct variant *find_variant(const struct lesson *lesson, const char *name)
{
	if (strcasecmp(lesson->fast.name, name) == 0)
		return &lesson->fast;
	if (strcasecmp(lesson->slow.name, name) == 0)
		return &lesson->slow;
	errx(EXIT_USAGE, "%s has no variant '%s'; choose %s or %s", lesson->name, name,
	     lesson->fast.name, lesson->slow.name);
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// With 0 rounds it never returns.
static int run_variant(const struct variant *variant, long rounds)
{
	prctl(PR_SET_NAME, variant->name);

	void *data = variant->prepare();
	double start_ms = now_ms();
	uint64_t result = 0;

	for (long round = 0; rounds == 0 || round < rounds; round++)
		result = variant->round(data);
	printf("%-12s %10.4f ms a round, result %" PRIu64 "\n", variant->name,
	       (now_ms() - start_ms) / rounds, result);
	if (fflush(stdout) != 0)
		lesson_fail("write the result");
	return EXIT_SUCCESS;
}

static void start_variant(const struct variant *variant, long rounds)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		lesson_fail("start a process");
	if (child > 0)
		return;
	// However the parent ends, no spinner is left behind.
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	exit(getppid() == parent ? run_variant(variant, rounds) : EXIT_FAILURE);
}

static int run_both(const struct lesson *lesson, long rounds)
{
	int status;

	start_variant(&lesson->fast, rounds);
	start_variant(&lesson->slow, rounds);
	while (wait(&status) > 0)
		if (status != 0)
			return EXIT_FAILURE;
	return EXIT_SUCCESS;
}

static long parse_rounds(const char *text)
{
	char *end;

	errno = 0;
	long rounds = strtol(text, &end, 10);

	if (errno || *end || rounds < 1)
		errx(EXIT_USAGE, "--rounds takes a whole number from 1 up, not '%s'", text);
	return rounds;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "rounds", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	long rounds = 0;

	for (int option; (option = getopt_long(argc, argv, "r:h", options, NULL)) != -1;) {
		if (option == 'h')
			list_lessons();
		if (option != 'r')
			return EXIT_USAGE;
		rounds = parse_rounds(optarg);
	}
	if (optind == argc)
		list_lessons();
	if (argc - optind > 2)
		errx(EXIT_USAGE, "'%s' is one word too many: give a lesson and a variant",
		     argv[optind + 2]);

	const struct lesson *lesson = find_lesson(argv[optind]);
	const char *variant = argv[optind + 1];

	return variant ? run_variant(find_variant(lesson, variant), rounds)
		       : run_both(lesson, rounds);
}
