// This program is its own specimen: its file, its functions and its source.
#include "../../src/profile/names/elf_symbols.h"
#include "../../src/profile/names/foreign.h"
#include "../../src/profile/names/library.h"
#include "base/files.h"
#include "kernel/kernel.h"
#include "support/test.h"

#include <fcntl.h>
#include <poll.h>

static __attribute__((noinline)) int specimen(int value)
{
	return value * value + 1; // the specimen's line
}

static struct frame locate(struct library *library, uintptr_t address)
{
	struct regions regions = { 0 };
	struct frame frame = { 0 };

	assert_true(regions_read(&regions, getpid(), getpid()));
	FOR_EACH (region, &regions) {
		if (address < region->start || address >= region->end)
			continue;
		frame.module = library_module(library, region, getpid(), kernel_now_ns());
		frame.offset = library_sampled(library, frame.module,
					       address - region->start + region->offset,
					       &(struct witness){ getpid() });
	}
	regions_clear(&regions);
	assert_non_null(frame.module);
	return frame;
}

static void await_news(struct library *library)
{
	assert_int_equal(poll(&(struct pollfd){ library_descriptor(library), POLLIN }, 1, 60000),
			 1);
	library_pump(library);
}

TEST(a_name_arrives_later_and_outlives_the_library)
{
	struct error err;
	struct library *library = library_create(&err);
	struct frame frame = locate(library, (uintptr_t)specimen + 1);
	AUTO(module) struct module *module = module_share(frame.module);

	assert_ptr_equal(locate(library, (uintptr_t)locate).module, module);
	assert_null(module->ops->find(module, frame.offset, false));
	await_news(library);

	const struct function *function = module->ops->find(module, frame.offset, false);
	assert_string_equal(function->name, "specimen");
	library_destroy(library);
	assert_ptr_equal(module->ops->find(module, frame.offset - 1, true), function);
}

static const struct listing *list(struct library *library, struct frame frame)
{
	const struct function *function = frame.module->ops->find(frame.module, frame.offset, true);
	const struct listing *listing;

	while (!(listing = frame.module->ops->list(frame.module, function)))
		await_news(library);
	return listing;
}

TEST(a_listing_has_every_instruction_and_its_source)
{
	struct error err;
	struct library *library = library_create(&err);
	struct frame frame = locate(library, (uintptr_t)specimen);
	const struct function *function = frame.module->ops->find(frame.module, frame.offset, true);
	const struct listing *listing = list(library, frame);
	uint64_t next = function->start;
	bool multiplies = false;

	FOR_EACH (line, &listing->lines) {
		assert_int_equal(line->offset, next);
		next += line->size;
		if (strstr(line->text, "mul")) {
			assert_contains(line->source, "the specimen's line");
			assert_contains(line->file, "/tests/unit/test_profile_files.c");
			multiplies = true;
		}
	}
	assert_true(multiplies && next == function->start + function->size);
	library_destroy(library);
}

static __attribute__((noinline)) int call_library(void)
{
	return getppid() + 1;
}

TEST(the_target_of_a_library_call_is_its_plt_entry)
{
	struct error err;
	struct library *library = library_create(&err);
	struct frame frame = locate(library, (uintptr_t)call_library);
	AUTO(elf_file) struct elf_file *file = elf_file_open(foreign_open_link("/proc/self/exe"));
	const struct listing *listing = list(library, frame);
	unsigned found = 0;

	FOR_EACH (line, &listing->lines) {
		const char *number = strstr(line->text, "0x");
		uint64_t target;

		if (number && elf_file_offset(file, strtoull(number, NULL, 16), &target))
			found += !strcmp(frame.module->ops->find(frame.module, target, true)->name,
					 "getppid@plt");
	}
	assert_int_equal(found, 1);
	library_destroy(library);
}

TEST(a_file_is_opened_with_the_rights_of_another_user)
{
	char path[] = "/tmp/pmutop-private-XXXXXX";
	AUTO_CLOSE int root = foreign_root(0);

	if (geteuid() != 0) {
		print_message("needs root\n");
		skip();
	}
	AUTO_CLOSE int created = mkstemp(path);
	fchmod(created, 0640);
	AUTO_CLOSE int refused = foreign_open_as(root, path, 65534, 65534);
	AUTO_CLOSE int ours = foreign_open(root, path, 0);
	fchmod(created, 0644);
	AUTO_CLOSE int allowed = foreign_open_as(root, path, 65534, 65534);
	unlink(path);
	assert_true(refused < 0 && ours >= 0 && allowed >= 0);
}

// Returns how many symbols it found.
static size_t load_damaged(const char *bytes, size_t size, size_t size_once_open)
{
	AUTO(elf_file) struct elf_file *file = elf_file_open(memory_file(bytes, size));
	struct symtab symbols = { 0 };

	if (!file)
		return 0;
	assert_int_equal(ftruncate(file->fd, (off_t)size_once_open), 0);
	elf_symbols_load(file, -1, NULL, &symbols);
	FOR_EACH (symbol, &symbols.all)
		assert_true(symbol->rank == RANK_NAMELESS || symbol->name < symbols.text.count);

	size_t count = symbols.all.count;
	symtab_clear(&symbols);
	return count;
}

TEST(damaged_and_shrinking_files_do_no_harm)
{
	struct error err;
	size_t size, ends = 4096;
	AUTO_FREE char *whole = file_read("/bin/sh", 16 << 20, &size, &err);
	uint64_t seed = 3;

	assert_non_null(whole);
	assert_true(load_damaged(whole, size, size) > 10);
	for (int round = 0; round < 500; round++) {
		AUTO_FREE char *copy = xmemdup(whole, size, size);

		// The headers are at the two ends.
		for (int i = 0; i < 30; i++) {
			size_t places[] = { test_random(&seed, ends),
					    size - 1 - test_random(&seed, ends),
					    test_random(&seed, size) };

			copy[places[i % 3]] = (char)test_random(&seed, 256);
		}
		load_damaged(copy, size, round % 4 ? size : test_random(&seed, size));
	}
}
