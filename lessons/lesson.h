// A lesson is two ways to compute one result, which differ in one thing.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct variant {
	const char *name; // of the process too, so at most 15 bytes
	void *(*prepare)(void);
	uint64_t (*round)(void *data); // a fixed amount of work on what `prepare` gave
};

struct lesson {
	const char *name, *topic;
	struct variant fast, slow;
};

extern const struct lesson order_lesson, branches_lesson, chase_lesson, chains_lesson,
	sharing_lesson, tlb_lesson, faults_lesson, syscalls_lesson;

// Emits no instruction, but the compiler must compute `value` here and then forgets what it is.
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

// Zeroed memory in ordinary pages, never huge ones.
void *lesson_memory(size_t size);
// Ends the program, saying what could not be done and why (errno).
_Noreturn void lesson_fail(const char *action);
