#include "../../src/count/bpf/records.h"
#include "support/scene.h"
#include "support/test.h"

TEST(a_wait_that_the_kernel_does_not_keep_is_unsupported_alone)
{
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);
	uint64_t *builtin =
		SCENE_TASK(s, .pid = 1, .command = "t", .cpu_seconds = 0.01)->counts->builtin;

	builtin[BUILTIN_USER_NS] = builtin[BUILTIN_KERNEL_NS] = 0;
	records_mark_unsupported(s, BUILTIN_WAIT_NS);

	AUTO(table) struct table *table = SCENE_TABLE(s, .by = BY_SYSTEM);
	const struct row *row = table->rows.items[0];

	assert_int_equal(row_fact(table, row, BUILTIN_WAIT_NS).missing, REASON_UNSUPPORTED);
	assert_int_equal(row_fact(table, row, BUILTIN_USER_NS).missing, REASON_NOT_COUNTED);
	assert_near(row_fact(table, row, BUILTIN_CPU_NS).number, 0.01, 1e-9);
}
