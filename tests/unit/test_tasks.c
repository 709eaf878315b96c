#include "../../src/tasks/cgroups.h"
#include "support/test.h"
#include "tasks/tasks.h"

// Above any pid that the kernel gives out, so /proc knows none of these.
enum { GONE = (1 << 22) + 100 };
static const uint64_t SECOND = 1000000000;

static struct tasks *start(void)
{
	struct error err;
	struct tasks *tasks = tasks_create(&err);

	assert_ok(tasks, &err);
	return tasks;
}

static struct sighting sighting_of(int pid, uint64_t start_ns, const char *command)
{
	struct sighting sighting = { .pid = pid, .start_ns = start_ns };

	snprintf(sighting.command, sizeof sighting.command, "%s", command);
	return sighting;
}

static struct sighting child_of(const struct process *parent, int pid, const char *command)
{
	uint64_t start_ns = parent->start_ticks * proc_tick_ns();
	struct sighting child = sighting_of(pid, start_ns + SECOND, command);

	child.parent_pid = parent->pid;
	child.parent_start_ns = start_ns;
	return child;
}

TEST(a_stat_file_is_read_whatever_the_name_holds)
{
	struct proc_stat stat;

	assert_true(
		proc_parse_stat("7 (a) R 9 (\nb) Z 3 7 7 0 -1 2097152 10 20 1 2 5 6 7 8 20 0 4 0 "
				"900 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 11 0 0",
				&stat));
	assert_string_equal(stat.name, "a) R 9 (\nb");
	assert_true(stat.zombie && stat.kernel_thread && !proc_stat_ended(&stat));
	assert_int_equal(stat.parent_pid, 3);
	assert_int_equal(stat.cpu, 11);
	assert_int_equal(stat.own.faults, 11);
	assert_int_equal(stat.reaped.faults, 22);
	assert_int_equal(stat.own.kernel_ns, 6 * proc_tick_ns());
	assert_int_equal(stat.reaped.user_ns, 7 * proc_tick_ns());
	assert_int_equal(stat.start_ns, 900 * proc_tick_ns());
	assert_false(proc_parse_stat("7 (cut) R 3 7", &stat));
	assert_false(proc_parse_stat("7 (cut)", &stat));
	assert_false(proc_parse_stat("", &stat));
}

TEST(a_field_is_matched_by_its_whole_key)
{
	static const char text[] = "nonvoluntary: 1\nvoluntary_too: 2\nvoluntary   :   3\n";
	uint64_t value;

	assert_true(proc_field(text, "voluntary", 10, &value));
	assert_int_equal(value, 3);
	assert_false(proc_field(text, "other", 10, &value));
}

static void expect_cgroup(const char *text, const char *expected)
{
	AUTO_FREE char *copy = xstrdup(text);

	assert_string_equal(cgroup_choose(copy), expected);
}

TEST(the_cgroup_comes_from_the_best_hierarchy_in_use)
{
	expect_cgroup("0::/system.slice/a:b.service\n", "/system.slice/a:b.service");
	expect_cgroup("4:memory:/m\n1:name=systemd:/unit\n0::/unified\n", "/unified");
	expect_cgroup("4:memory:/m\n3:cpuacct,cpu:/c\n1:name=systemd:/unit\n", "/unit");
	expect_cgroup("4:memory:/m\n3:cpuacct,cpu:/c\n2:cpuset:/s\n0::/\n", "/c");
	expect_cgroup("2:cpuset:/s\n0::/\n", "/s");
	expect_cgroup("nonsense", "/");
}

TEST(our_own_process_is_described_with_its_ancestors)
{
	AUTO(tasks) struct tasks *tasks = start();
	const struct process *self = tasks_find(tasks, getpid());

	assert_non_null(self);
	assert_string_equal(self->command, "test_tasks");
	assert_contains(self->command_line, "test_tasks");
	assert_int_equal(self->uid, geteuid());
	assert_int_equal(self->cgroup[0], '/');
	assert_int_equal(self->parent ? self->parent->pid : 0, getppid());
	assert_ptr_equal(tasks_find(tasks, getpid()), self);
	assert_null(tasks_find(tasks, GONE));
}

TEST(exec_renaming_and_exit_keep_the_id_and_pid_reuse_does_not)
{
	AUTO(tasks) struct tasks *tasks = start();
	struct sighting seen = sighting_of(GONE, SECOND, "sh");
	const struct process *first = tasks_note(tasks, &seen);

	assert_ptr_equal(tasks_note(tasks, &seen), first);
	strcpy(seen.command, "cc1");
	seen.exec_id++;
	seen.exited = true;

	const struct process *last = tasks_note(tasks, &seen);

	assert_int_equal(last->id, first->id);
	assert_string_equal(first->command, "sh");
	assert_string_equal(last->command, "cc1");
	assert_true(last->exited && !first->exited);

	struct sighting heir = sighting_of(GONE, 2 * SECOND, "heir");

	assert_int_not_equal(tasks_note(tasks, &heir)->id, first->id);
	assert_string_equal(tasks_note(tasks, &seen)->command, "cc1");
	assert_string_equal(tasks_find(tasks, GONE)->command, "heir");
}

TEST(an_orphan_stays_in_its_family)
{
	AUTO(tasks) struct tasks *tasks = start();
	struct sighting parent = child_of(tasks_find(tasks, getpid()), GONE, "parent");
	struct sighting child = child_of(tasks_note(tasks, &parent), GONE + 1, "child");

	tasks_note(tasks, &child);
	parent.exited = true;
	tasks_note(tasks, &parent);
	for (int i = 0; i < 5; i++)
		tasks_end_interval(tasks);
	assert_null(tasks_find(tasks, GONE));
	child.parent_pid = 1;
	child.exec_id++;

	struct sighting grandchild = child_of(tasks_note(tasks, &child), GONE + 2, "grandchild");
	const struct process *youngest = tasks_note(tasks, &grandchild);

	assert_int_equal(youngest->parent->parent->pid, GONE);
	assert_int_equal(youngest->parent->parent->parent->pid, getpid());
}

TEST(a_later_process_with_the_parents_pid_is_no_parent)
{
	AUTO(tasks) struct tasks *tasks = start();
	struct sighting child = sighting_of(GONE, 0, "child");

	child.parent_pid = getpid();
	assert_null(tasks_note(tasks, &child)->parent);
}

TEST(a_process_that_is_gone_gets_its_cgroup_by_id)
{
	AUTO(tasks) struct tasks *tasks = start();
	const struct process *self = tasks_find(tasks, getpid());
	struct sighting alive = sighting_of(getpid(), self->start_ticks * proc_tick_ns(), "x");
	struct sighting gone = sighting_of(GONE, SECOND, "gone");
	struct sighting stranger = sighting_of(GONE + 1, SECOND, "stranger");

	alive.cgroup_id = gone.cgroup_id = UINT64_MAX;
	stranger.cgroup_id = UINT64_MAX - 1;
	stranger.uid = 4000000123;
	tasks_note(tasks, &alive);
	assert_string_equal(tasks_note(tasks, &gone)->cgroup, self->cgroup);
	assert_string_equal(tasks_note(tasks, &stranger)->cgroup, "");
	assert_string_equal(tasks_note(tasks, &stranger)->user, "4000000123");
}

TEST(a_fork_storm_is_forgotten)
{
	AUTO(tasks) struct tasks *tasks = start();
	AUTO(process) struct process *self = process_share(tasks_find(tasks, getpid()));
	unsigned references = self->references;

	for (int i = 0; i < 5000; i++) {
		struct sighting child = child_of(self, GONE + i, "true");

		child.exited = true;
		tasks_note(tasks, &child);
		if (i % 100 == 99)
			tasks_end_interval(tasks);
		assert_in_range(self->references, references, references + 200);
	}
}
