// A made-up machine behind kernel/kernel.h, for tests named test_scripted_*.c. It has files,
// a clock, and a PMU that schedules and rotates groups as the kernel does.
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SCRIPTED_KINDS = 2 };

// What is left 0 gives one CPU and no PMU.
struct scripted_machine {
	// "GenuineIntel", "AuthenticAMD", or "Arm", whose model is the part number. Intel has fixed
	// counters for cycles and instructions, Arm for cycles, and AMD has none.
	const char *vendor;
	unsigned family, model, stepping;
	const char *online; // "0-3,8"
	bool smt;
	int paranoid; // 2 refuses kernel mode and whole CPUs; 3 refuses everything
	bool silent;  // hardware events open and run, but count nothing
	struct scripted_kind {
		const char *pmu, *cpus; // `cpus` only on a hybrid
		unsigned counters;	// general ones
		bool slots;		// has Intel's slots and topdown-* events
	} kinds[SCRIPTED_KINDS];
};

// Forgets the last machine. The user's own configuration is put out of reach.
void scripted_start(const struct scripted_machine *given);
// Adds or replaces a file; NULL removes it.
__attribute__((format(printf, 2, 3))) void scripted_file(const char *text, const char *path_format,
							 ...);
// Events on a CPU that goes offline stay frozen, even after it returns.
void scripted_set_online(const char *cpus);

// How often an event happens in each nanosecond; 0 until set. Raw events are PERF_TYPE_RAW on
// every kind. A quarter of each count is in kernel mode.
void scripted_rate(unsigned kind, uint32_t type, uint64_t config, double per_ns);
// Makes opening the event fail with ENOENT.
void scripted_lack(unsigned kind, uint32_t type, uint64_t config);
// Someone else holds this many general counters: groups still open, but may never run.
void scripted_steal(unsigned counters);

// Runs a task on a CPU, which moves the clock on.
void scripted_run(int pid, int cpu, uint64_t ns);
// The same on every online CPU at once, for a task that nobody counts.
void scripted_run_everywhere(uint64_t ns);

size_t scripted_open_events(void);
size_t scripted_attempts(void); // calls to open, since the start
