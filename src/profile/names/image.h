// A module whose names come from a symbol table: a mapped file, the vdso or the kernel.
#pragma once

#include "kallsyms.h"
#include "model/module.h"
#include "origin.h"
#include "symtab.h"
#include "worker.h"

enum image_kind { IMAGE_FILE, IMAGE_VDSO, IMAGE_KERNEL };

struct image {
	struct module module;
	enum image_kind kind;
	struct origin origin;
	struct worker *worker;
	struct map *functions;
	struct symtab symbols;
	struct kernel_text core; // of the kernel, once loaded
	bool loading, loaded, readable;
	unsigned failures;
	uint64_t samples;
	bool used; // asked for a name since this was last cleared
	// The one function whose listing is held or on its way.
	const struct function *listed;
	struct listing *listing;
	bool listing_pending;
};

// Copies `origin`.
struct image *image_create(struct worker *worker, enum image_kind kind, const char *name,
			   const struct origin *origin);
// NULL if the module is of another kind.
struct image *image_of(struct module *module);

// Starts loading the table, unless that has been done.
void image_load(struct image *image);
// Frees the table, which is loaded again when needed. Functions stay valid.
void image_unload(struct image *image);
