// loop INSTRUCTIONS [PROCESSES [AT_ONCE [PAGES]]]: runs a loop of exactly that many instructions,
// itself or in each of that many children, of which one runs at a time unless more are asked for.
// Whoever runs the loop first touches that many pages, and holds them until it exits.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void execute(unsigned long instructions)
{
	unsigned long rounds = instructions / 2;

	if (rounds == 0)
		return;
#ifdef __aarch64__
	__asm__ volatile("1: subs %0, %0, 1\n b.ne 1b" : "+r"(rounds) : : "cc");
#else
	__asm__ volatile("1: dec %0\n jnz 1b" : "+r"(rounds) : : "cc");
#endif
}

static void hold(unsigned long pages)
{
	if (pages == 0)
		return;

	size_t page_size = getpagesize(), size = pages * page_size;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		abort();
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page_size)
		memory[offset] = 1;
}

static unsigned long argument(int count, char **words, int index, unsigned long otherwise)
{
	return index < count ? strtoul(words[index], NULL, 10) : otherwise;
}

int main(int count, char **words)
{
	unsigned long instructions = argument(count, words, 1, 2);
	unsigned long processes = argument(count, words, 2, 0);
	unsigned long at_once = argument(count, words, 3, 1);
	unsigned long pages = argument(count, words, 4, 0);

	if (processes == 0) {
		hold(pages);
		execute(instructions);
	}
	for (unsigned long started = 1; started <= processes; started++) {
		if (fork() == 0) {
			hold(pages);
			execute(instructions);
			_exit(0);
		}
		if (started >= at_once)
			wait(NULL);
	}
	while (wait(NULL) > 0)
		continue;
	return 0;
}
