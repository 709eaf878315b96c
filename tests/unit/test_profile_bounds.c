// Whatever is sampled, and for however long, what is kept of it has a limit.
#include "../../src/profile/names/function_set.h"
#include "../../src/profile/names/image.h"
#include "../../src/profile/names/library.h"
#include "../../src/profile/sampling/bins.h"
#include "support/test.h"

static struct module *file_numbered(struct library *library, uint64_t inode)
{
	struct region region = { 0x1000, 0x2000, .inode = inode,
				 .path = (char *)"/nowhere/lib.so" };

	return library_module(library, &region, getpid(), 0);
}

// A module that has been forgotten comes back without its note.
static bool is_kept_after(unsigned files, unsigned intervals, bool mapped)
{
	struct error err;
	struct library *library = library_create(&err);
	struct module *held = mapped ? module_share(file_numbered(library, 1)) : NULL;

	for (unsigned inode = 1; inode <= files; inode++)
		string_set(&file_numbered(library, inode)->note, "known");
	while (intervals-- > 0)
		library_end_interval(library);

	unsigned kept = 0;
	for (unsigned inode = 1; inode <= files; inode++)
		kept += file_numbered(library, inode)->note != NULL;
	assert_true(kept <= 1024);

	bool first_kept = file_numbered(library, 1)->note;
	module_release(held);
	library_destroy(library);
	return first_kept;
}

TEST(files_that_nothing_maps_are_forgotten_with_time_or_in_a_crowd)
{
	assert_true(is_kept_after(10, 5, false));
	assert_false(is_kept_after(10, 100, false));
	assert_true(is_kept_after(10, 100, true));
	assert_true(is_kept_after(5000, 1, true));
}

TEST(tables_that_are_not_in_use_are_freed_past_a_limit)
{
	enum { FILES = 10, TABLE_BYTES = 20 << 20 };
	struct error err;
	struct library *library = library_create(&err);
	size_t bytes = 0;

	for (unsigned inode = 1; inode <= FILES; inode++) {
		struct image *image = image_of(file_numbered(library, inode));

		image->loaded = symtab_extend_text(&image->symbols, TABLE_BYTES, &(uint32_t){ 0 });
		image->used = true;
	}
	library_end_interval(library);
	assert_true(image_of(file_numbered(library, FILES))->loaded);
	library_end_interval(library);
	for (unsigned inode = 1; inode <= FILES; inode++)
		bytes += symtab_bytes(&image_of(file_numbered(library, inode))->symbols);
	assert_in_range(bytes, TABLE_BYTES, 64 << 20);
	library_destroy(library);
}

TEST(functions_past_the_limit_share_the_modules_name)
{
	AUTO(module) struct module *module = named_module_create("lib.so", "", false);
	AUTO(map) struct map *functions = function_set_create();
	const struct function *last = NULL;

	for (uint64_t start = 0; start < 70000; start++)
		last = function_set_add(functions, &(struct function){ module, start, 1, "f", "f" },
					0);
	assert_string_equal(last->name, "[lib.so]");
	assert_true(map_count(functions) < 66000);
}

TEST(an_interval_refuses_new_stacks_past_the_limit_and_still_counts_known_ones)
{
	AUTO(module) struct module *module = named_module_create("lib.so", "", false);
	struct bins *bins = bins_create();
	struct stack stack = { .depth = MAX_STACK_DEPTH };
	struct ring_record sample = { .pid = 1 };

	for (bool taken = true; taken; sample.tid++) {
		for (unsigned i = 0; i < stack.depth; i++)
			stack.frames[i] = (struct frame){ module_share(module), i };
		taken = bins_add(bins, &sample, 0, &stack, false);
		assert_true(sample.tid * sizeof stack.frames < 40 << 20);
	}
	for (unsigned i = 0; i < stack.depth; i++)
		module_share(module);
	assert_true(bins_add(bins, &(struct ring_record){ .pid = 1 }, 0, &stack, false));
	bins_destroy(bins);
	assert_int_equal(module->references, 1);
}
