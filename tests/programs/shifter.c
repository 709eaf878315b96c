// shifter MODE ARGUMENT...: runs code that is hard to name.
//   plugins MS LIBRARY...  loads each in turn, runs it that long and unloads it
//   generated              for each line of its input, runs a generated loop at one address, and
//                          names it so in its perf map; "-" runs it with no name
//   threads COUNT          that many threads wait in turn for work in thread_work()
//   clock                  reads the time, in the vdso
//   calling                spends its time in leaf(), under a call that ends its function
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define OWN_FUNCTION static __attribute__((noinline))

static void plugins(char **arguments)
{
	for (char **path = arguments + 1; *path; path++) {
		void *library = dlopen(*path, RTLD_NOW);

		((void (*)(long))dlsym(library, "run"))(atol(arguments[0]));
		dlclose(library);
	}
}

static void generated(char **arguments)
{
	// Counts its argument down to 0.
#ifdef __aarch64__
	static const unsigned loop[] = { 0xf1000400, 0x54ffffe1, 0xd65f03c0 };
#else
	static const unsigned char loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
#endif
	char *code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64], name[256];

	(void)arguments;
	memcpy(code, loop, sizeof loop);
	__builtin___clear_cache(code, code + sizeof loop);
	snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
	printf("%lx\n", (unsigned long)code);
	fflush(stdout);
	while (fgets(name, sizeof name, stdin)) {
		if (*name != '-') {
			int map = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);

			dprintf(map, "%lx %zx %s", (unsigned long)code, sizeof loop, name);
			close(map);
		}
		while (poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 0) == 0)
			((void (*)(long))code)(1000000);
	}
}

OWN_FUNCTION void thread_work(void)
{
	for (volatile long step = 0; step < 1000000; step++)
		continue;
}

static void *take_turns(void *unused)
{
	for (;;) {
		thread_work();
		usleep(500000);
	}
	return unused;
}

static void threads(char **arguments)
{
	pthread_t thread;

	for (int i = atoi(arguments[0]); i > 1; i--)
		pthread_create(&thread, NULL, take_turns, NULL);
	puts("ready");
	fflush(stdout);
	take_turns(NULL);
}

static void read_clock(char **arguments)
{
	(void)arguments;
	for (struct timespec now;;)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

OWN_FUNCTION __attribute__((noreturn)) void leaf(void)
{
	// Asking for the frame makes a leaf function keep one.
	for (void *volatile frame = __builtin_frame_address(0);;)
		(void)frame;
}

OWN_FUNCTION void middle(void)
{
	leaf();
}

OWN_FUNCTION void calling(char **arguments)
{
	(void)arguments;
	middle();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(char **arguments);
	} modes[] = {
		{ "plugins", plugins },	 { "generated", generated }, { "threads", threads },
		{ "clock", read_clock }, { "calling", calling },
	};

	for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
		if (strcmp(argv[1], modes[i].name) == 0) {
			modes[i].run(argv + 2);
			return 0;
		}
	}
	return 2;
}
