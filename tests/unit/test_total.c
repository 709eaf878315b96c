#include "model/history.h"
#include "model/profile.h"
#include "model/total.h"
#include "support/scene.h"
#include "support/test.h"

static struct profile *functions_of(const struct window *window, struct profile_query query,
				    const char *expected)
{
	struct profile *profile = profile_build(window, &query);
	char text[256] = "";

	FOR_EACH (entry, &profile->entries)
		snprintf(text + strlen(text), sizeof text - strlen(text), "%s %.0f/%.0f ",
			 entry->function->name, entry->percent[0], entry->inclusive[0]);
	assert_string_equal(text, expected);
	return profile;
}

TEST(profiles_give_self_inclusive_callers_and_a_tree)
{
	AUTO(module) struct module *app = named_module_create("app", "/bin/app", false);
	AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

	SCENE_TASK(s, .pid = 5, .command = "app", .cpu_seconds = 1);
	scene_samples(s, app, "main;walk;walk;hash", 60);
	scene_samples(s, app, "main;hash", 15);
	scene_samples(s, app, "main;walk", 25);

	AUTO(table) struct table *table = SCENE_TABLE(s, 0);
	AUTO(window)
	struct window *window = window_create(table, (const struct snapshot *[]){ s }, 1, 1, true);
	AUTO(profile)
	struct profile *all = functions_of(window, (struct profile_query){ .inclusive = true },
					   "hash 75/75 walk 25/85 main 0/100 ");
	const struct function *hash = all->entries.items[0].function;
	profile_destroy(functions_of(
		window, (struct profile_query){ .relation = RELATION_CALLERS, .function = hash },
		"walk 60/60 main 15/15 "));

	AUTO(call_node) struct call_node *root = call_tree_build(window, table->rows.items[0], 0);
	const struct call_node *first = root->first_child->first_child;
	assert_int_equal(root->samples, 100);
	assert_ptr_equal(first->function, hash);
	assert_int_equal(first->next_sibling->self_samples, 25);
}

TEST(older_samples_decay_and_follow_a_process_into_its_folded_row)
{
	AUTO(module) struct module *app = named_module_create("app", "/bin/app", false);
	AUTO(snapshot) struct snapshot *old = scene_snapshot(NULL);
	AUTO(snapshot) struct snapshot *now = scene_snapshot(NULL);

	SCENE_TASK(old, .pid = 5, .command = "sh", .cpu_seconds = 1);
	scene_samples(old, app, "before", 10);
	SCENE_TASK(now, .pid = 5, .command = "app", .cpu_seconds = 1, .exited = true);
	scene_samples(now, app, "after", 10);

	AUTO(table) struct table *table = SCENE_TABLE(now, .fold_exited = true);
	AUTO(window)
	struct window *window =
		window_create(table, (const struct snapshot *[]){ now, old }, 2, 0.25, true);
	profile_destroy(functions_of(window, (struct profile_query){ table->rows.items[0] },
				     "after 80/80 before 20/20 "));
}

TEST(a_thread_whose_first_events_are_in_another_row_has_true_rates_and_coverage)
{
	AUTO(schema) struct schema *schema = scene_schema_unlinked();
	struct error err;

	scene_metric(schema, "hz", "HZ", "cycles / cpu_seconds", 0);
	assert_ok(schema_link(schema, &err), &err);

	AUTO(total) struct total *total = total_create(100, 100, 0);
	AUTO(snapshot) struct snapshot *first = scene_snapshot(schema);
	AUTO(snapshot) struct snapshot *second = scene_snapshot(schema);
	struct counts *unseen =
		SCENE_TASK(first, .pid = 5, .command = "a", .cpu_seconds = 0.25)->counts;

	unseen->lent_ns = 250000000;
	unseen->readings[SCENE_CYCLES] = (struct reading){ 0 };
	SCENE_TASK(first, .pid = 5, .tid = 6, .command = "a", .cpu_seconds = 0.25,
		   .counts = { 900 })
		->counts->borrowed_ns = 250000000;
	SCENE_TASK(second, .pid = 5, .command = "a", .cpu_seconds = 0.75, .counts = { 300 });
	total_add(total, first);
	total_add(total, second);

	AUTO(table) struct table *whole = SCENE_TABLE(total_snapshot(total), 0);
	struct value cycles = row_term(whole, whole->rows.items[0], SCENE_CYCLES);
	assert_near(cycles.number, 1200, 1e-9);
	assert_near(cycles.coverage, 1, 1e-6);

	AUTO(table) struct table *each = SCENE_TABLE(total_snapshot(total), .by = BY_THREAD);
	cycles = row_term(each, each->rows.items[0], SCENE_CYCLES);
	assert_near(cycles.number, 300, 1e-9);
	assert_near(cycles.coverage, 0.75, 1e-6);
	assert_near(scene_value(each, 0, "hz").number, 400, 1e-6);
	assert_near(row_term(each, each->rows.items[1], SCENE_CYCLES).number, 900, 1e-9);
	assert_near(scene_value(each, 1, "hz").number, 1800, 1e-6);
}

static void assert_row(const struct table *table, size_t index, const char *name, double seconds)
{
	assert_string_equal(table->rows.items[index]->name, name);
	assert_int_equal(table->rows.items[index]->tasks, 1);
	assert_near(row_fact(table, table->rows.items[index], BUILTIN_CPU_NS).number, seconds,
		    1e-9);
}

TEST(a_total_keeps_what_a_process_did_under_each_owner_and_name)
{
	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(total) struct total *total = total_create(100, 100, 0);
	AUTO(snapshot) struct snapshot *first = scene_snapshot(schema);
	AUTO(snapshot) struct snapshot *second = scene_snapshot(schema);

	SCENE_TASK(first, .pid = 5, .command = "su", .user = "root", .cpu_seconds = 0.75);
	SCENE_TASK(second, .pid = 5, .command = "app", .user = "www", .cpu_seconds = 0.25);
	total_add(total, first);
	total_add(total, second);
	// One that is held is copied before it is added to.
	AUTO(snapshot) struct snapshot *held = snapshot_share(total_snapshot(total));
	total_add(total, second);
	assert_ptr_not_equal(held, total_snapshot(total));

	const struct snapshot *sum = total_snapshot(total);
	AUTO(table) struct table *processes = SCENE_TABLE(sum, .by = BY_PROCESS);
	assert_int_equal(processes->rows.count, 1);
	assert_row(processes, 0, "app", 1.25);

	AUTO(table) struct table *users = SCENE_TABLE(sum, .by = BY_USER);
	assert_row(users, 0, "root", 0.75);
	assert_row(users, 1, "www", 0.5);

	AUTO(table) struct table *commands = SCENE_TABLE(sum, .by = BY_COMMAND);
	assert_row(commands, 0, "su", 0.75);
	assert_row(commands, 1, "app", 0.5);

	AUTO(table)
	struct table *roots = SCENE_TABLE(sum, .selection = &(struct selection){ .user = "root" });
	assert_row(roots, 0, "app", 0.75);
}

TEST(renamed_processes_are_counted_once_in_each_row_however_they_are_merged)
{
	for (size_t most_records = 4; most_records <= 400; most_records *= 100) {
		AUTO(schema) struct schema *schema = scene_schema();
		AUTO(total) struct total *total = total_create(most_records, 100, 0);

		for (int pid = 2; pid < 42; pid++) {
			AUTO(snapshot) struct snapshot *snapshot = scene_snapshot(schema);

			SCENE_TASK(snapshot, .pid = pid / 2,
				   .command = pid % 2 ? "after" : "before", .exited = pid % 2,
				   .cpu_seconds = pid % 2 ? 0.5 : 0.25);
			total_add(total, snapshot);
		}
		for (enum grouping by = BY_COMMAND; by <= BY_USER; by++) {
			AUTO(table)
			struct table *table = SCENE_TABLE(total_snapshot(total), .by = by);

			assert_int_equal(table->rows.count, by == BY_COMMAND ? 2 : 1);
			FOR_EACH (row, &table->rows) {
				assert_int_equal((*row)->processes, 20);
				assert_int_equal((*row)->tasks, 20);
			}
		}

		AUTO(table)
		struct table *threads = SCENE_TABLE(total_snapshot(total), .by = BY_THREAD);
		FOR_EACH (row, &threads->rows)
			assert_true(strcmp((*row)->name, "after") == 0);
	}
}

TEST(a_total_sums_raw_counts_and_leaves_a_shared_copy_alone)
{
	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(total) struct total *total = total_create(100, 100, 0);
	AUTO(snapshot) struct snapshot *first = scene_snapshot(schema);
	AUTO(snapshot) struct snapshot *second = scene_snapshot(schema);

	SCENE_TASK(first, .pid = 5, .command = "sh", .cpu_seconds = 0.5,
		   .events_missing = REASON_NOT_COUNTED);
	SCENE_TASK(second, .pid = 5, .command = "app", .cpu_seconds = 0.5, .exited = true,
		   .counts = { 100, 200 });
	total_add(total, first);
	AUTO(snapshot) struct snapshot *shared = snapshot_share(total_snapshot(total));
	total_add(total, second);

	AUTO(table) struct table *table = SCENE_TABLE(total_snapshot(total), 0);
	const struct row *row = table->rows.items[0];
	assert_true(table->rows.count == 1 && row->exited && row->tasks == 1);
	assert_string_equal(row->name, "app");
	assert_near(scene_value(table, 0, "cpu_percent").number, 50, 1e-9);
	assert_near(row_term(table, row, SCENE_CYCLES).number, 200, 1e-9);
	assert_near(row_term(table, row, SCENE_CYCLES).coverage, 0.5, 1e-6);
	assert_int_equal(shared->interval_ns, 1000000000);
}

TEST(a_total_stays_bounded_and_loses_no_count)
{
	AUTO(module) struct module *app = named_module_create("app", "/bin/app", false);
	AUTO(schema) struct schema *schema = scene_schema();
	AUTO(total) struct total *total = total_create(50, 50, 0);

	for (int pid = 1; pid <= 1000; pid++) {
		AUTO(snapshot) struct snapshot *s = scene_snapshot(schema);
		AUTO_FREE char *name = xasprintf("f%d", pid);

		SCENE_TASK(s, .pid = pid, .command = "cc", .exited = true, .cpu_seconds = 0.1,
			   .faults = 3);
		scene_samples(s, app, name, 1);
		SCENE_TASK(s, .pid = 5000, .command = "jit", .cpu_seconds = 0.1);
		scene_samples(s, app, "hot", 5);
		for (int tid = 0; tid < 2; tid++)
			SCENE_TASK(s, .pid = 5000, .tid = 10000 + 2 * pid + tid, .command = "jit",
				   .cpu_seconds = 0.01)
				->exited = true;
		total_add(total, s);
	}

	const struct snapshot *sum = total_snapshot(total);
	AUTO(table) struct table *table = SCENE_TABLE(sum, .fold_exited = true, .sort = "faults");
	AUTO(window) struct window *window = window_create(table, &sum, 1, 1, true);
	AUTO(profile) struct profile *profile = profile_build(window, &(struct profile_query){ 0 });
	assert_true(sum->records.count <= 60 && sum->samples.count <= 100);
	assert_int_equal(table->rows.items[0]->processes, 1000);
	assert_int_equal(table->rows.items[1]->tasks, 2001);
	assert_near(row_fact(table, table->rows.items[0], BUILTIN_FAULTS).number, 3000, 0);
	assert_int_equal(profile->samples[0], 6000);
	assert_string_equal(profile->entries.items[0].function->name, "hot");
}

TEST(history_forgets_the_oldest)
{
	AUTO(history) struct history *by_count = history_create(3, SIZE_MAX);
	AUTO(history) struct history *by_size = history_create(3, 1);

	for (int time = 1; time <= 5; time++) {
		AUTO(snapshot) struct snapshot *s = scene_snapshot(NULL);

		s->time = time;
		history_add(by_count, s);
		history_add(by_size, s);
	}
	assert_near(history_at(by_count, 2)->time, 3, 0);
	assert_null(history_at(by_count, 3));
	assert_int_equal(history_count(by_size), 1);
	assert_near(history_at(by_size, 0)->time, 5, 0);
}

TEST(cgroups_get_readable_names)
{
#define ID "3f2a9c01b7de0123456789abcdef0123456789abcdef0123456789abcdef0123"
	static const char *const cases[][2] = {
		{ "/system.slice/nginx.service", "nginx.service" },
		{ "/user.slice/user@1.service/app.slice/app\\x2dx.scope", "app-x.scope" },
		{ "/system.slice/docker-" ID ".scope", "docker 3f2a9c01b7de" },
		{ "/docker/" ID, "docker 3f2a9c01b7de" },
		{ "/kubepods/burstable/pod1/" ID, "k8s 3f2a9c01b7de" },
		{ "/lxc.payload.web/system.slice/ssh.service", "lxc web ssh.service" },
		{ "/batch/job\\x1b", "/batch/job?" },
		{ "/", "/" },
	};
	char label[64];

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(cgroup_label(cases[i][0], label, sizeof label), cases[i][1]);
}
