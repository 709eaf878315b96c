#include "support/scene.h"
#include "support/test.h"

static void expect_rows(const struct snapshot *snapshot, struct query query, const char *expected)
{
	AUTO(table) struct table *table = scene_table(snapshot, &query);
	AUTO_FREE char *names = xstrdup("");

	FOR_EACH (row, &table->rows)
		names = reconcat(names, names, *names ? " " : "", &"...."[4 - (*row)->depth],
				 (*row) -> name, NULL);
	assert_string_equal(names, expected);
}

static struct snapshot *busy_machine(void)
{
	struct snapshot *s = scene_snapshot(NULL);
	const struct process *init =
		SCENE_TASK(s, .pid = 1, .command = "init", .user = "root")->process;
	const struct process *make = SCENE_TASK(s, .pid = 20, .command = "make", .parent = init,
						.cpu_seconds = 0.01, .counts = { 10, 30 })
					     ->process;

	SCENE_TASK(s, .pid = 30, .command = "db", .parent = init, .user = "root", .cgroup = "/a/db",
		   .cpu_seconds = 0.3, .counts = { 100, 40, 10, 5 });
	SCENE_TASK(s, .pid = 30, .tid = 31, .command = "db", .thread_name = "writer",
		   .parent = init, .user = "root", .cgroup = "/a/db", .cpu = 1, .cpu_seconds = 0.2,
		   .counts = { 100, 60 });
	for (int pid = 40; pid < 43; pid++)
		SCENE_TASK(s, .pid = pid, .command = "cc", .parent = make, .exited = true, .cpu = 1,
			   .cgroup = "/ab", .cpu_seconds = 0.2, .faults = 5000,
			   .counts = { 10, 10 });
	SCENE_TASK(s, .pid = 50, .command = "secret", .parent = init, .cpu = 2, .cpu_seconds = 0.1,
		   .events_missing = REASON_DENIED);
	scene_cpus(s, 4);
	return s;
}

TEST(every_grouping_gives_its_rows_and_adds_up)
{
	static const char *const expected[GROUPING_COUNT] = {
		"db cc cc cc secret make",
		"db writer cc cc cc secret make",
		"cc db secret make",
		"ann root",
		"/ab /a/db /",
		"cpu 0 cpu 1 cpu 2 cpu 3",
		"core 0 core 1",
		"socket 0",
		"node 0",
		"system",
	};
	AUTO(snapshot) struct snapshot *s = busy_machine();

	for (enum grouping by = 0; by < GROUPING_COUNT; by++) {
		AUTO(table) struct table *table = SCENE_TABLE(s, .by = by);
		double sum = 0;

		expect_rows(s, (struct query){ .by = by }, expected[by]);
		for (size_t i = 0; i < table->rows.count; i++)
			sum += scene_value(table, i, "cpu_percent").number;
		assert_near(sum, 121, 1e-9);
	}
}

TEST(a_missing_value_sorts_last_both_ways_and_fails_comparisons)
{
	AUTO(snapshot) struct snapshot *s = busy_machine();

	expect_rows(s, (struct query){ BY_COMMAND, .sort = "IPC" }, "make cc db secret");
	expect_rows(s, (struct query){ BY_COMMAND, .sort = "ipc", .reverse = true },
		    "db cc make secret");
	expect_rows(s, (struct query){ BY_COMMAND, .where = "ipc < 2" }, "cc db");
	expect_rows(s, (struct query){ BY_COMMAND, .where = "ipc >= 2" }, "make");
	expect_rows(s, (struct query){ BY_COMMAND, .sort = "command" }, "cc db make secret");
	expect_rows(s, (struct query){ BY_COMMAND, .sort = "hint" }, "cc db secret make");
}

TEST(filters_and_selections_choose_tasks)
{
	AUTO(snapshot) struct snapshot *s = busy_machine();
	struct selection make = { .pids = { &(struct range){ 20, 20 }, 1 }, .children = true };
	struct selection init = { .pids = { &(struct range){ 1, 1 }, 1 } };

	expect_rows(s, (struct query){ .filter = "MAK" }, "make");
	expect_rows(s, (struct query){ .filter = "30" }, "db");
	expect_rows(s, (struct query){ BY_THREAD, .filter = "writ" }, "writer");
	expect_rows(s, (struct query){ .selection = &make }, "cc cc cc make");
	expect_rows(s, (struct query){ .selection = &init }, "init");
	expect_rows(s, (struct query){ .selection = &(struct selection){ .cgroup = "a/" } }, "db");
	expect_rows(s,
		    (struct query){ .selection = &(struct selection){ .user = "0" }, .idle = true },
		    "db init");
}

TEST(exited_processes_fold_and_a_tree_has_subtree_totals)
{
	AUTO(snapshot) struct snapshot *s = busy_machine();
	AUTO(table) struct table *tree = SCENE_TABLE(s, .tree = true, .fold_exited = true);
	const struct row *cc = tree->rows.items[2];

	expect_rows(s, (struct query){ .tree = true, .fold_exited = true },
		    "init .make ..cc .db .secret");
	expect_rows(s, (struct query){ .tree = true, .filter = "cc" }, "init .make ..cc ..cc ..cc");
	assert_near(scene_value(tree, 0, "cpu_percent").number, 121, 1e-9);
	assert_near(scene_value(tree, 1, "cpu_percent").number, 61, 1e-9);
	assert_true(cc->folded && cc->exited && cc->processes == 3 && cc->branches == 1);
	assert_string_equal(row_hint(tree, cc)->name, "faults");
}

TEST(a_kept_process_stays_when_it_has_no_record)
{
	AUTO(snapshot) struct snapshot *before = busy_machine();
	AUTO(snapshot) struct snapshot *now = scene_snapshot(NULL);
	AUTO(table)
	struct table *table = SCENE_TABLE(now, .keep = before->records.items[2].process);

	assert_non_null(table_find(table, scene_id(30)));
	assert_near(scene_value(table, 0, "cpu_percent").number, 0, 0);
	assert_int_equal(scene_value(table, 0, "ipc").missing, REASON_IDLE);
}

TEST(an_offline_cpu_is_not_counted)
{
	AUTO(snapshot) struct snapshot *s = busy_machine();

	s->cpus.items[3].offline = true;
	AUTO(table) struct table *table = SCENE_TABLE(s, .by = BY_CPU);
	assert_int_equal(scene_value(table, 3, "cpu_percent").missing, REASON_NOT_COUNTED);
	assert_int_equal(scene_value(table, 3, "ipc").missing, REASON_NOT_COUNTED);
	assert_int_equal(scene_value(table, 2, "ipc").missing, REASON_DENIED);
}

TEST(a_wrong_name_lists_the_right_ones)
{
	AUTO(snapshot) struct snapshot *s = busy_machine();
	struct error err;

	assert_null(table_build(s, &(struct query){ .sort = "ipx" }, &err));
	assert_contains(err.remedy, "ipc");
	assert_null(table_build(s, &(struct query){ .where = "ipx > 1" }, &err));
	assert_true(err.usage);
}
