// A body of code that samples fall in: a mapped file, the kernel, a JIT's output.
// Samples hold a module and an offset. Names are asked for only when something shows them.
// Only the main thread calls these functions.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

// Lives as long as its module, and one function always has one address. Names are clean text.
struct function {
	struct module *module;
	uint64_t start, size;  // in the module's offsets; the size is 0 when unknown
	const char *name;      // short, with the method visible
	const char *full_name; // with arguments and templates
	bool standin;	       // for all code that has no name, and may yet get one
};

struct listing_line {
	uint64_t offset; // in the module, as in a frame
	unsigned size;
	char *text; // "mov rax, qword ptr [rdi]"
	char *file; // or NULL, where there is no DWARF
	unsigned line;
	char *source; // or NULL; the text of that line, cleaned and trimmed
};

// A function's instructions in order.
struct listing {
	ARRAY(struct listing_line) lines;
	char *note;	  // or NULL; why lines or their source are missing
	uint64_t address; // of the function, as the text of a jump gives it
};

struct module_ops {
	// The function at `offset`; an offset that has no name gets a stand-in such as "[kernel]".
	// While names are loading it returns NULL, unless told to wait.
	const struct function *(*find)(struct module *module, uint64_t offset, bool wait);
	// NULL while loading. The listing lasts until the next call on any module. Optional.
	const struct listing *(*list)(struct module *module, const struct function *function);
	void (*destroy)(struct module *module); // frees what surrounds the struct module
};

struct module {
	unsigned references;
	const struct module_ops *ops;
	char *name, *path; // "libc.so.6", "[kernel]"
	char *note;	   // or NULL; why names are missing, and the remedy
	bool kernel;
};

// Sets up the struct module inside a larger one, with one reference and cleaned names.
void module_init(struct module *module, const struct module_ops *ops, const char *name,
		 const char *path, bool kernel);
struct module *module_share(const struct module *module);
void module_release(struct module *module); // accepts NULL
DEFINE_CLEANUP(module, module_release)

// A module whose functions are already named: for replay, simulation and tests.
struct module *named_module_create(const char *name, const char *path, bool kernel);
// The offset that stands for this function, which is added if it is new. `start` tells apart
// functions that have one name.
uint64_t named_module_offset(struct module *module, const char *name, const char *full_name,
			     uint64_t start);
