// Page faults on demand, for the workloads that need them.
#pragma once

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Takes exactly one fault for each page.
static __attribute__((noinline)) void touch_pages(long pages)
{
	size_t page = sysconf(_SC_PAGESIZE), size = pages * page;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		abort();
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page)
		((volatile char *)memory)[offset] = 1;
	munmap(memory, size);
}
