// The kernel's symbols, with those of its modules and BPF programs. Offsets are addresses.
#pragma once

#include "base/error.h"
#include "symtab.h"

// The addresses of the kernel's own code, which no module shares.
struct kernel_text {
	uint64_t start, end;
};

// Reads text in the format of /proc/kallsyms. False if its addresses are hidden.
// A BPF program is named only within bounds that are in `symbols` already.
bool kallsyms_parse(FILE *file, struct symtab *symbols, struct kernel_text *core);
MUST_USE bool kallsyms_load(struct symtab *symbols, struct kernel_text *core, struct error *err);

// Changes when a kernel module comes or goes.
uint64_t kallsyms_fingerprint(void);
