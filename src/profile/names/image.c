#include "image.h"

#include "elf_symbols.h"
#include "foreign.h"
#include "function_set.h"
#include "listing.h"
#include "profile/demangle.h"

#include <inttypes.h>
#include <sys/auxv.h>

// Work on an image, with a copy of all that the worker needs of it.
struct image_job {
	struct job job;
	struct image *image;
	enum image_kind kind;
	struct origin origin;
	struct error problem;
	// For a table.
	struct symtab symbols;
	struct kernel_text core;
	bool readable;
	// For a listing.
	const struct function *function;
	struct listing *listing;
};

static void submit(struct image *image, struct job steps, const struct function *function)
{
	struct image_job *job = NEW(struct image_job);

	*job = (struct image_job){ steps, image, image->kind, image->origin, .function = function };
	module_share(&image->module);
	worker_submit(image->worker, &job->job);
}

static void free_job(struct image_job *job)
{
	module_release(&job->image->module);
	free(job);
}

// Every 64-bit process has the same vdso as we have. Its section headers come last.
static int copy_vdso(void)
{
	const Elf64_Ehdr *vdso = (const void *)getauxval(AT_SYSINFO_EHDR);

	return vdso ? memory_file(vdso, vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr)) : -1;
}

// *root is to be closed.
static struct elf_file *open_elf(struct image_job *job, int *root)
{
	struct found_file found;

	if (job->kind == IMAGE_VDSO)
		found = (struct found_file){ copy_vdso(), foreign_root(0) };
	else if (!origin_open(&job->origin, &found, &job->problem))
		return NULL;
	*root = found.root;

	struct elf_file *file = elf_file_open(found.fd);
	if (!file)
		fail(&job->problem, 0, "%s is not a readable ELF file", job->origin.path);
	return file;
}

static void load_elf_table(struct image_job *job)
{
	AUTO_CLOSE int root = -1;

	AUTO(elf_file) struct elf_file *file = open_elf(job, &root);
	job->readable = file;
	if (!file || elf_symbols_load(file, root, job->origin.path, &job->symbols))
		return;
	if (job->kind == IMAGE_VDSO) {
		elf_name_jump_targets(file, &job->symbols);
	} else {
		fail(&job->problem, 0, "%s is stripped", lbasename(job->origin.path));
		error_suggest(&job->problem, "install its debug symbols to name all its functions");
	}
}

static void load_table(struct job *base)
{
	struct image_job *job = (struct image_job *)base;

	if (job->kind == IMAGE_KERNEL)
		job->readable = kallsyms_load(&job->symbols, &job->core, &job->problem);
	else
		load_elf_table(job);
	symtab_pack(&job->symbols);
}

static void take_table(struct job *base)
{
	struct image_job *job = (struct image_job *)base;
	struct image *image = job->image;

	image->symbols = job->symbols;
	image->core = job->core;
	image->readable = job->readable;
	image->failures += !job->readable;
	image->loaded = true;
	image->loading = false;
	module_set_note(&image->module, &job->problem);
	free_job(job);
}

void image_load(struct image *image)
{
	if (image->loaded || image->loading)
		return;
	image->loading = true;
	submit(image, (struct job){ load_table, take_table }, NULL);
}

void image_unload(struct image *image)
{
	symtab_clear(&image->symbols);
	image->loaded = false;
}

static const struct function *make_function(struct image *image, const struct symbol *symbol)
{
	AUTO_FREE char *raw = symtab_copy_name(&image->symbols, symbol);
	AUTO_FREE char *name = raw ? demangle_short(raw)
				   : xasprintf("%s+0x%" PRIx64, image->module.name, symbol->start);
	AUTO_FREE char *full_name = raw ? demangle_full(raw) : xstrdup(name);
	struct function function = { &image->module, symbol->start, symbol->size, name, full_name };

	return function_set_add(image->functions, &function, 0);
}

static const struct function *find_function(struct module *module, uint64_t offset, bool wait)
{
	struct image *image = (struct image *)module;

	image->used = true;
	image_load(image);
	if (wait)
		worker_wait(image->worker, &image->loading);
	if (!image->loaded && !wait)
		return NULL;

	const struct symbol *symbol = symtab_find(&image->symbols, offset);
	bool named = symbol && symbol->rank != RANK_NAMELESS;
	if (!named && (!image->readable || !image->loaded || image->kind == IMAGE_KERNEL))
		return function_set_standin(image->functions, module);

	struct symbol bare = { .start = offset };
	symbol = symbol ? symbol : &bare;

	const struct function *function = function_set_find(image->functions, symbol->start, 0);
	return function ? function : make_function(image, symbol);
}

static void build_listing(struct job *base)
{
	struct image_job *job = (struct image_job *)base;
	AUTO_CLOSE int root = -1;
	char line[ERROR_LINE_SIZE];

	if (job->kind == IMAGE_KERNEL) {
		job->listing = listing_create("kernel code is not disassembled");
		return;
	}
	AUTO(elf_file) struct elf_file *file = open_elf(job, &root);
	job->listing = file ? listing_build(file, root, &job->origin, job->function)
			    : listing_create(error_line(&job->problem, line));
}

static void take_listing(struct job *base)
{
	struct image_job *job = (struct image_job *)base;

	job->image->listing = job->listing;
	job->image->listing_pending = false;
	free_job(job);
}

static const struct listing *list_function(struct module *module, const struct function *function)
{
	struct image *image = (struct image *)module;

	if (image->listed != function && !image->listing_pending) {
		listing_destroy(TAKE(image->listing));
		image->listed = function;
		image->listing_pending = true;
		submit(image, (struct job){ build_listing, take_listing }, function);
	}
	return image->listing;
}

static void destroy_image(struct module *module)
{
	struct image *image = (struct image *)module;

	symtab_clear(&image->symbols);
	map_destroy(image->functions);
	listing_destroy(image->listing);
	worker_release(image->worker);
	free(image->origin.path);
	free(image);
}

static const struct module_ops image_ops = { find_function, list_function, destroy_image };

struct image *image_create(struct worker *worker, enum image_kind kind, const char *name,
			   const struct origin *origin)
{
	struct image *image = NEW(struct image);

	module_init(&image->module, &image_ops, name, origin->path, kind == IMAGE_KERNEL);
	image->kind = kind;
	image->origin = *origin;
	image->origin.path = xstrdup(origin->path);
	image->worker = worker_share(worker);
	image->functions = function_set_create();
	return image;
}

struct image *image_of(struct module *module)
{
	return module->ops == &image_ops ? (struct image *)module : NULL;
}
