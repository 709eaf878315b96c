#include "jit.h"

#include "foreign.h"
#include "function_set.h"
#include "jit_file.h"
#include "jit_map.h"
#include "kernel/kernel.h"
#include "profile/demangle.h"

// An offset is an address with an epoch above it. The epoch moves on each time that the map is seen
// to have changed, so old samples keep their names when an address is used again. The top bit
// marks a sample that was taken before its epoch's last change, and so may be of the epoch before.
enum { ADDRESS_BITS = 48, LAST_EPOCH = (1 << (63 - ADDRESS_BITS)) - 1 };
static const uint64_t EARLY = 1ULL << 63;
enum { MAX_TABLE_BYTES = 2 * MAX_JIT_READ_BYTES, RECHECK_NS = 500000000 };
enum { FILE_TIME_STEP_NS = 10000000 }; // a file's times are those of the last tick

struct jit {
	struct module module;
	struct worker *worker;
	struct map *functions;
	struct jit_file file;
	struct symtab symbols;
	ARRAY(size_t) ages; // for each epoch that has been read, as jit_map_find() takes it
	uint64_t epoch, first_epoch; // epochs before the first were dropped to save memory
	uint64_t stamp, batch, checked_ns, changed_ns;
	bool stale, loading, retired;
};

struct jit_job {
	struct job job;
	struct jit *jit;
	struct jit_file file;
	uint64_t epoch;
	struct symtab symbols;
	struct error problem;
};

static void read_map(struct job *base)
{
	struct jit_job *job = (struct jit_job *)base;

	if (!jit_file_read(&job->file, &job->symbols, &job->problem))
		jit_file_suggest(&job->file, &job->problem);
}

static void load(struct jit *jit);

static void take_map(struct job *base)
{
	AUTO_FREE struct jit_job *job = (struct jit_job *)base;
	AUTO(module) struct module *module = &job->jit->module;
	struct jit *jit = job->jit;

	if (symtab_bytes(&jit->symbols) > MAX_TABLE_BYTES) {
		symtab_clear(&jit->symbols);
		jit->first_epoch = jit->ages.count;
	}
	jit->file = job->file;
	jit_map_merge(&jit->symbols, &job->symbols);
	jit->ages.count = MIN(jit->ages.count, job->epoch);
	while (jit->ages.count <= job->epoch)
		*ARRAY_ADD(&jit->ages) = jit->symbols.text.count;
	if (!jit->retired || !module->note || jit->symbols.all.count)
		module_set_note(module, jit->symbols.all.count ? NULL : &job->problem);
	jit->loading = false;
	load(jit);
}

static void load(struct jit *jit)
{
	if (jit->loading)
		return;
	if (!jit->stale) {
		if (jit->retired)
			cleanup_close(&jit->file.root);
		return;
	}
	struct jit_job *job = NEW(struct jit_job);
	*job = (struct jit_job){ { read_map, take_map }, jit, jit->file, jit->epoch };
	jit->stale = false;
	jit->loading = true;
	module_share(&jit->module);
	worker_submit(jit->worker, &job->job);
}

static void check_file(struct jit *jit)
{
	int64_t changed_at;
	uint64_t stamp = jit_file_stamp(&jit->file, &changed_at);

	jit->checked_ns = kernel_now_ns();
	if (stamp == jit->stamp)
		return;
	jit->epoch += jit->stamp && jit->epoch < LAST_EPOCH;
	jit->stamp = stamp;
	int64_t age_ns = wall_now_ns() - changed_at - FILE_TIME_STEP_NS;
	jit->changed_ns = jit->checked_ns - MIN((uint64_t)MAX(age_ns, 0), jit->checked_ns);
	jit->stale = true;
	load(jit);
}

uint64_t jit_sampled(struct module *module, uint64_t address, uint64_t time, uint64_t batch)
{
	struct jit *jit = (struct jit *)module;

	if (jit->batch != batch)
		check_file(jit);
	jit->batch = batch;
	if (address >> ADDRESS_BITS)
		return 0;
	return (time < jit->changed_ns ? EARLY : 0) | jit->epoch << ADDRESS_BITS | address;
}

void jit_retire(struct module *module)
{
	struct jit *jit = (struct jit *)module;

	if (!module)
		return;
	if (module->references > 1)
		check_file(jit);
	jit->retired = true;
	load(jit);
	module_release(module);
}

static const struct function *function_of(struct jit *jit, const struct symbol *symbol)
{
	const char *listed = symtab_name(&jit->symbols, symbol);
	const char *full_name = generated_without_tier(listed);
	AUTO_FREE char *name = NULL;
	// A method that is compiled again, or listed again, is still one function.
	uint64_t version = hash_string(full_name, 0) >> 1;
	const struct function *known = function_set_find(jit->functions, 0, version);

	if (known)
		return known;
	name = shorten_generated(listed);
	return function_set_add(
		jit->functions,
		&(struct function){ &jit->module, .name = name, .full_name = full_name }, version);
}

// NULL if the address has no name in that epoch.
static const struct function *function_in(struct jit *jit, uint64_t epoch, uint64_t address)
{
	const struct symbol *symbol = NULL;

	if (epoch < jit->ages.count && epoch >= jit->first_epoch)
		symbol = jit_map_find(&jit->symbols, address, jit->ages.items[epoch]);
	return symbol ? function_of(jit, symbol) : NULL;
}

static const struct function *find_function(struct module *module, uint64_t offset, bool wait)
{
	struct jit *jit = (struct jit *)module;
	uint64_t epoch = (offset & ~EARLY) >> ADDRESS_BITS;
	uint64_t address = offset & ((1ULL << ADDRESS_BITS) - 1);

	// Java writes its map on request or at exit, which may be after the last sample.
	if (!jit->retired &&
	    kernel_now_ns() - jit->checked_ns > (wait ? RECHECK_NS / 500 : RECHECK_NS))
		check_file(jit);
	if (wait)
		worker_wait(jit->worker, &jit->loading);
	if (epoch >= jit->ages.count && jit->loading && !wait)
		return NULL;

	const struct function *function = function_in(jit, epoch, address);
	const struct function *before =
		offset & EARLY && epoch > 0 ? function_in(jit, epoch - 1, address) : NULL;

	// A map does not say when each of its lines was written.
	if (!function || (before && before != function))
		return function_set_standin(jit->functions, module);
	return function;
}

static void destroy_jit(struct module *module)
{
	struct jit *jit = (struct jit *)module;

	cleanup_close(&jit->file.root);
	symtab_clear(&jit->symbols);
	map_destroy(jit->functions);
	worker_release(jit->worker);
	free(jit->ages.items);
	free(jit);
}

struct module *jit_create(struct worker *worker, int pid, int64_t born)
{
	static const struct module_ops ops = { .find = find_function, .destroy = destroy_jit };
	struct jit *jit = NEW(struct jit);

	jit_file_init(&jit->file, pid, born);
	module_init(&jit->module, &ops, "[jit]", jit->file.path, false);
	jit->worker = worker_share(worker);
	jit->functions = function_set_create();
	return &jit->module;
}
