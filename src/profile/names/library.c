#include "library.h"

#include "base/map.h"
#include "foreign.h"
#include "image.h"
#include "jit.h"

enum {
	MAX_UNMAPPED_FILES = 1024,
	UNMAPPED_INTERVALS = 60, // for which a file is kept, in case it is run again
	MAX_TABLE_BYTES = 64 << 20,
	MAX_LOAD_ATTEMPTS = 8,
	SAMPLES_OF_A_HOT_FILE = 8,
};

struct shelved {
	uint64_t device, inode, name_hash; // its key; hard links keep their own names
	uint64_t generation, checked_batch;
	unsigned unmapped_intervals;
	struct image *image;
};

struct library {
	struct worker *worker;
	struct map *files;
	struct image *kernel, *vdso;
	uint64_t kernel_fingerprint;
	bool modules_checked; // in this interval
	struct frame standins[STANDIN_COUNT];
	uint64_t batch;
	size_t table_bytes; // as of the last interval's end
};

static void release_image(struct image *image)
{
	module_release(image ? &image->module : NULL);
}

static void free_shelved(void *item)
{
	release_image(((struct shelved *)item)->image);
	free(item);
}

struct library *library_create(struct error *err)
{
	struct worker *worker = worker_create(err);
	struct library *library = worker ? NEW(struct library) : NULL;

	if (library)
		*library = (struct library){ worker, map_create(MAP_TRIPLE, free_shelved),
					     .batch = 1 };
	return library;
}

void library_destroy(struct library *library)
{
	if (!library)
		return;
	worker_settle(library->worker);
	map_destroy(library->files);
	release_image(library->kernel);
	release_image(library->vdso);
	for (int i = 0; i < STANDIN_COUNT; i++)
		module_release(library->standins[i].module);
	worker_release(library->worker);
	free(library);
}

int library_descriptor(const struct library *library)
{
	return worker_descriptor(library->worker);
}

bool library_pump(struct library *library)
{
	return worker_finish_jobs(library->worker);
}

void library_start_batch(struct library *library)
{
	library->batch++;
}

struct frame library_standin(struct library *library, enum standin standin)
{
	static const struct {
		const char *name, *note;
	} standins[STANDIN_COUNT] = {
		[STANDIN_UNKNOWN] = { "[unknown]",
				      "the process had gone, or its mappings may not be read" },
		[STANDIN_OUTSIDE] = { "[unknown]",
				      "it ran outside our pid namespace; run pmutop on the host" },
		[STANDIN_GUEST] = { "[guest]", "this code ran inside a virtual machine" },
		[STANDIN_UNSAMPLED_KERNEL] = { "[kernel]",
					       "kernel time is estimated, as sampling it is not allowed; run as root, or set sysctl kernel.perf_event_paranoid=1" },
		[STANDIN_BRIEF_TASKS] = { "[unsampled]",
					  "tasks ended before their next sample, so their time is estimated; raise -F, or run as root" },
	};
	struct frame *frame = &library->standins[standin];
	const char *name = standins[standin].name;

	if (!frame->module) {
		frame->module = named_module_create(name, "", standin == STANDIN_UNSAMPLED_KERNEL);
		frame->offset = named_module_offset(frame->module, name, name, 0);
		string_set(&frame->module->note, standins[standin].note);
	}
	return *frame;
}

static struct module *built_in(struct library *library, struct image **slot, enum image_kind kind,
			       const char *name)
{
	if (!*slot)
		*slot = image_create(library->worker, kind, name, &(struct origin){ (char *)name });
	return &(*slot)->module;
}

// Outside the kernel's own text, modules come and go. Earlier samples keep the table that was true
// for them.
static void check_modules(struct library *library, uint64_t address)
{
	const struct image *kernel = library->kernel;

	if (!kernel || !kernel->readable || library->modules_checked ||
	    (address >= kernel->core.start && address < kernel->core.end))
		return;
	library->modules_checked = true;
	if (library->kernel_fingerprint != kallsyms_fingerprint())
		release_image(TAKE(library->kernel));
}

struct module *library_kernel(struct library *library, uint64_t address)
{
	check_modules(library, address);
	if (!library->kernel)
		library->kernel_fingerprint = kallsyms_fingerprint();
	return built_in(library, &library->kernel, IMAGE_KERNEL, "[kernel]");
}

static bool holds_generated_code(const char *path)
{
	static const char *const beginnings[] = {
		"//anon",     "[anon",		"[heap", "[stack",
		"/dev/zero",  "/anon_hugepage", "/SYSV", "/memfd:doublemapper",
		"/memfd:jit", "/memfd:vmem",
	};

	for (size_t i = 0; i < COUNT_OF(beginnings); i++)
		if (strncmp(path, beginnings[i], strlen(beginnings[i])) == 0)
			return true;
	return !*path;
}

static size_t length_without_mark(const char *path)
{
	size_t length = strlen(path), mark = strlen(DELETED_MARK);

	return length > mark && strcmp(path + length - mark, DELETED_MARK) == 0 ? length - mark
										: length;
}

// A rebuilt program often gets the inode number of the one before it.
static bool is_current(struct library *library, struct shelved *shelved, uint64_t generation,
		       int pid)
{
	bool checked = shelved->checked_batch == library->batch;

	if (generation && shelved->generation && generation != shelved->generation)
		return false;
	shelved->generation |= generation;
	shelved->checked_batch = library->batch;
	return checked || !origin_has_changed(&shelved->image->origin, pid);
}

static struct module *file_module(struct library *library, const struct region *region, int pid,
				  uint64_t time)
{
	AUTO_FREE char *path = xstrndup(region->path, length_without_mark(region->path));
	struct shelved fresh = { region->device, region->inode, hash_string(lbasename(path), 0),
				 region->generation };
	struct shelved *shelved = map_find(library->files, &fresh);

	if (shelved && is_current(library, shelved, region->generation, pid))
		return &shelved->image->module;

	struct origin origin = { path, region->device, region->inode, wall_time_ns(time) };
	fresh.image = image_create(library->worker, IMAGE_FILE, lbasename(path), &origin);
	map_add(library->files, xmemdup(&fresh, sizeof fresh, sizeof fresh));
	return &fresh.image->module;
}

struct module *library_module(struct library *library, const struct region *region, int pid,
			      uint64_t time)
{
	if (holds_generated_code(region->path))
		return NULL;
	// A 32-bit process has a vdso of its own, of which we have no copy.
	if (strcmp(region->path, "[vdso]") == 0 && region->start > UINT32_MAX)
		return built_in(library, &library->vdso, IMAGE_VDSO, "[vdso]");
	return file_module(library, region, pid, time);
}

struct module *library_generated(struct library *library, const struct witness *witness)
{
	return jit_create(library->worker, witness->pid,
			  witness->born ? wall_time_ns(witness->born) : 0);
}

// Names are loaded when asked for, unless the file may be out of reach by then.
static void note_witness(struct image *image, const struct witness *witness)
{
	struct task_identity identity;
	struct origin *origin = &image->origin;
	bool first = !origin->pid;

	origin->pid = witness->pid;
	origin->ancestor = witness->ancestor;
	if (first && (task_identity_read(&identity, witness->pid) ||
		      task_identity_read(&identity, witness->ancestor))) {
		origin->uid = identity.uid;
		origin->gid = identity.gid;
	}
	if (image->loaded && !image->readable && image->failures < MAX_LOAD_ATTEMPTS)
		image_unload(image);
	if (first && (witness->in_command || task_sees_other_files(witness->pid) ||
		      (witness->ancestor && task_sees_other_files(witness->ancestor))))
		image_load(image);
}

uint64_t library_sampled(struct library *library, struct module *module, uint64_t offset,
			 const struct witness *witness)
{
	struct image *image = image_of(module);

	if (!image)
		return jit_sampled(module, offset, witness->time, library->batch);
	if (image->kind == IMAGE_FILE && image->origin.pid != witness->pid)
		note_witness(image, witness);
	// A report at the end of a run comes too late for a file that was deleted or upgraded.
	if (++image->samples == SAMPLES_OF_A_HOT_FILE)
		image_load(image);
	return offset;
}

static bool file_stays(void *item, void *context)
{
	struct library *library = context;
	struct shelved *shelved = item;
	struct image *image = shelved->image;
	bool crowded = map_count(library->files) > MAX_UNMAPPED_FILES;

	shelved->unmapped_intervals =
		image->module.references > 1 ? 0 : shelved->unmapped_intervals + 1;
	if (shelved->unmapped_intervals > (crowded ? 0 : UNMAPPED_INTERVALS))
		return false;
	if (!image->used && library->table_bytes + symtab_bytes(&image->symbols) > MAX_TABLE_BYTES)
		image_unload(image);
	library->table_bytes += symtab_bytes(&image->symbols);
	image->used = false;
	return true;
}

void library_end_interval(struct library *library)
{
	library->table_bytes = 0;
	map_retain(library->files, file_stays, library);
	library->modules_checked = false;
}
