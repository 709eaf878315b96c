#include "../../src/profile/sampling/layout.h"
#include "../../src/profile/sampling/record.h"
#include "../../src/profile/sampling/stack.h"
#include "kernel/kernel.h"
#include "support/test.h"

#define HEADER(type, misc, words) ((type) | (uint64_t)(misc) << 32 | (uint64_t)(words)*8 << 48)
#define TASK(pid, tid) ((pid) | (uint64_t)(tid) << 32)

TEST(a_sample_is_decoded_with_its_chain)
{
	uint64_t words[] = { HEADER(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, 9),
			     7,
			     0x1234,
			     TASK(41, 42),
			     1000,
			     250,
			     2,
			     PERF_CONTEXT_USER,
			     0x1234 };
	struct ring_record record;

	assert_true(ring_record_parse(words, sizeof words, &record));
	assert_true(record.type == RING_SAMPLE && record.pid == 41 && record.tid == 42);
	assert_true(record.source == 7 && record.time == 1000 && record.sample.period == 250);
	assert_int_equal(record.data_size, 16);
	words[6] = 3;
	assert_false(ring_record_parse(words, sizeof words, &record));
}

TEST(precise_samples_that_the_cpu_dropped_are_lost)
{
	uint64_t words[] = { HEADER(PERF_RECORD_LOST_SAMPLES, 0, 5), 3, TASK(41, 42), 1000, 7 };
	struct ring_record record;

	assert_true(ring_record_parse(words, sizeof words, &record));
	assert_true(record.type == RING_LOST && record.lost == 3);
}

static unsigned depth_of(unsigned mode, uint64_t address, uint64_t *chain, size_t size)
{
	struct library *library = library_create(&(struct error){ 0 });
	struct rings rings = { 0 };
	struct spaces *spaces = spaces_create(library, &rings, 0);
	struct stack stack;

	spaces_start_batch(spaces, true);
	spaces_prepare(spaces, getpid());
	stack_resolve(&stack, spaces, library,
		      &(struct ring_record){ .type = RING_SAMPLE,
					     .pid = getpid(),
					     .tid = getpid(),
					     .time = kernel_now_ns(),
					     .data = chain,
					     .data_size = size,
					     .sample = { address, 1, mode } });
	stack_release(stack.frames, stack.depth);
	spaces_destroy(spaces);
	library_destroy(library);
	return stack.depth;
}

TEST(a_precise_samples_callers_are_those_of_its_own_mode)
{
	const uint64_t user = (uintptr_t)depth_of + 1, kernel = 0xffffffff81000100;
	uint64_t entered[] = { PERF_CONTEXT_KERNEL, kernel, kernel, PERF_CONTEXT_USER, user, user };
	uint64_t returned[] = { PERF_CONTEXT_USER, user, user };

	assert_int_equal(depth_of(PERF_RECORD_MISC_USER, user, entered, sizeof entered), 2);
	assert_int_equal(depth_of(PERF_RECORD_MISC_KERNEL, kernel, entered, sizeof entered), 4);
	assert_int_equal(depth_of(PERF_RECORD_MISC_KERNEL, kernel, returned, sizeof returned), 3);
}

TEST(a_mapping_needs_a_whole_path)
{
	uint64_t words[] = { HEADER(PERF_RECORD_MMAP2, 0, 13),
			     TASK(41, 41),
			     0x1000,
			     0x2000,
			     0x3000,
			     0,
			     99,
			     1,
			     0,
			     0,
			     TASK(41, 41),
			     1000,
			     7 };
	struct ring_record record;

	memcpy(&words[9], "/bin/sh", 8);
	assert_true(ring_record_parse(words, sizeof words, &record));
	assert_true(record.type == RING_MAP && record.map.offset == 0x3000 &&
		    record.map.inode == 99);
	assert_string_equal(record.data, "/bin/sh");
	memset(&words[9], 'x', 8);
	assert_false(ring_record_parse(words, sizeof words, &record));
}

TEST(random_records_never_point_outside_themselves)
{
	uint64_t seed = 1;
	unsigned accepted = 0;

	for (int round = 0; round < 20000; round++) {
		size_t count = 1 + test_random(&seed, 16);
		AUTO_FREE uint64_t *words = xcalloc(count, sizeof *words);
		struct ring_record record;

		for (size_t i = 1; i < count; i++)
			words[i] = test_random(&seed, 2) ? test_random(&seed, 12) : ~0ULL;
		words[0] = HEADER(test_random(&seed, 20), test_random(&seed, 1 << 16), count);
		if (!ring_record_parse(words, count * sizeof *words, &record) || !record.data)
			continue;
		assert_true((char *)record.data + record.data_size <= (char *)(words + count));
		accepted++;
	}
	assert_true(accepted > 100);
}

TEST(a_layout_that_only_grows_starts_again)
{
	enum { MAPPINGS = 100000 };
	struct layout *layout = NULL;
	size_t kept = 0;

	for (uint64_t i = 0; i < MAPPINGS; i++)
		layout_insert(&layout, &(struct mapping){ 2 * i, 2 * i + 1 });
	for (uint64_t i = 0; i < MAPPINGS; i++)
		kept += layout_find(layout, 2 * i, 2 * i + 1) != NULL;
	assert_in_range(kept, 1, 1 << 16);
	assert_non_null(layout_find(layout, 2 * MAPPINGS - 2, 2 * MAPPINGS));
	layout_release(layout);
}

TEST(a_layout_agrees_with_a_plain_array_and_leaves_its_fork_alone)
{
	enum { SIZE = 64 };
	AUTO(module) struct module *module = named_module_create("m", "", false);
	struct layout *layout = NULL, *forked = NULL;
	uint64_t expected[SIZE] = { 0 }, at_fork[SIZE] = { 0 }, seed = 2;

	for (uint64_t round = 1; round < 2000; round++) {
		uint64_t start = test_random(&seed, SIZE),
			 end = start + 1 + test_random(&seed, SIZE - start);
		uint64_t bias = test_random(&seed, 4) ? round : 0;

		if (bias)
			layout_insert(&layout, &(struct mapping){ start, end, bias, 0, module });
		else
			layout_remove(&layout, start, end);
		for (uint64_t at = 0; at < SIZE; at++) {
			const struct mapping *now = layout_find(layout, at, at + 1);
			const struct mapping *then = layout_find(forked, at, at + 1);

			expected[at] = at >= start && at < end ? bias : expected[at];
			assert_int_equal(now ? now->bias : 0, expected[at]);
			assert_int_equal(then ? then->bias : 0, at_fork[at]);
		}
		if (round % 10 == 0) {
			layout_release(forked);
			forked = layout_share(layout);
			memcpy(at_fork, expected, sizeof at_fork);
		}
	}
	layout_release(layout);
	layout_release(forked);
	assert_int_equal(module->references, 1);
}
