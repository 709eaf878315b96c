// Shipped sets and hints, and users' own set and CPU files.
#include "base/files.h"
#include "scripted/trial.h"
#include "support/test.h"

#include <sys/stat.h>

struct home {
	char root[32], *folder, *file;
};

#define AUTO_HOME __attribute__((cleanup(home_remove), unused))

// Starts a Zen 4 whose user has one file, FOLDER/mine.ini.
static struct home home_with(const char *folder, const char *text)
{
	struct home home = { "/tmp/pmutop-test-XXXXXX" };
	struct error err;

	scripted_start(&scripted_zen4);
	assert_non_null(mkdtemp(home.root));
	setenv("XDG_CONFIG_HOME", home.root, 1);

	AUTO_FREE char *top = config_path("");
	home.folder = config_path(folder);
	home.file = concat(home.folder, "/mine.ini", NULL);
	assert_int_equal(mkdir(top, 0700) | mkdir(home.folder, 0700), 0);
	assert_ok(file_replace(home.file, text, strlen(text), 0600, &err), &err);
	return home;
}

static void home_remove(struct home *home)
{
	AUTO_FREE char *top = concat(home->root, "/pmutop", NULL);

	unlink(home->file);
	rmdir(home->folder);
	rmdir(top);
	rmdir(home->root);
	free(home->file);
	free(home->folder);
}

static void assert_refused(const char *folder, const char *text, const char *part)
{
	AUTO_HOME struct home home = home_with(folder, text);
	char line[ERROR_LINE_SIZE];
	struct error err;

	assert_null(trial_plan((struct request){ *folder == 's' ? "mine" : "cache" }, &err));
	assert_true(err.usage);
	assert_contains(error_line(&err, line), part);
}

TEST(a_sets_own_event_wins_over_a_built_in_quantity)
{
	AUTO_HOME struct home home = home_with(
		"sets",
		"[events]\nfaults = page-faults\n"
		"[metric faults_per_ms]\ntitle = FLT/ms\nformula = faults / (cpu_seconds * 1000)\n");

	scripted_rate(0, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 5e-6);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ home.file });
	assert_string_equal(trial.plan->schema->set, "mine");
	assert_string_equal(trial.plan->schema->metrics.items[0].name, "cpu_percent");
	assert_value(trial_metric(&trial, "faults_per_ms"), 5);
}

TEST(shared_metrics_are_inherited_or_pulled_in_hidden)
{
	AUTO_HOME struct home home =
		home_with("sets", "[Metric IPC]\r\nTitle = SPEED\r\n"
				  "[metric twice]\r\nformula = 2 * branch_percent\r\n");

	scripted_rate(0, HARDWARE(CPU_CYCLES), 1);
	scripted_rate(0, HARDWARE(INSTRUCTIONS), 2);
	scripted_rate(0, HARDWARE(BRANCH_INSTRUCTIONS), 0.2);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ "MINE" });
	const struct schema *schema = trial.plan->schema;
	assert_value(trial_metric(&trial, "SPEED"), 2);
	assert_value(trial_metric(&trial, "twice"), 20);
	assert_true(schema->metrics.items[schema_find_metric(schema, "branch_percent")].hidden);
}

TEST(a_users_cpu_file_comes_before_the_built_in_one)
{
	AUTO_HOME struct home home =
		home_with("cpus", "[cpu]\nmatch = authenticamd-25-11\nlike = zen4\n"
				  "[events]\nhalf = r77\n[quantities]\nllc_misses = 2 * half\n");

	scripted_rate(0, PERF_TYPE_RAW, 0x77, 0.01);
	scripted_rate(0, PERF_TYPE_RAW, 0xde43, 0.04);

	AUTO_TRIAL struct trial trial = trial_second((struct request){ "cache" });
	assert_value(trial_metric(&trial, "llc_miss_percent"), 50);
}

TEST(a_mistake_gets_its_file_and_line)
{
	assert_refused("sets", "", "defines no metric");
	assert_refused("sets", "x = 1\n", "mine.ini:1: 'x' comes before");
	assert_refused("sets", "[metrics a]\n", "mine.ini:1: unknown section");
	assert_refused("sets", "[metric a]\nformla = 1\n", "mine.ini:2: unknown key");
	assert_refused("sets", "\n[metric a]\ntitle = A\n", "mine.ini:2: a has no formula");
	assert_refused("sets", "[metric a]\nformula = 1 +\n", "mine.ini:2: ");
	assert_refused("sets", "[metric a]\nformula = cycels\n",
		       "2: unknown name 'cycels'; did you mean cycles");
	assert_refused("sets", "[metric a]\nformula = b\n[metric b]\nformula = a\n",
		       "4: a is defined by itself");
	assert_refused("sets", "[metric ipc]\n[metric IPC]\n",
		       "2: the metric IPC is already defined on line 1");
	assert_refused("sets", "[metric ipc]\nwarning = 0,5\n", "2: warning must be a number");
	assert_refused("sets", "[metric ipc]\nsample = cylces\n", "2: unknown event 'cylces'");
	assert_refused("sets", "[events]\na = cylces\n", "mine.ini:2: unknown event");
	assert_refused("cpus", "[cpu]\nmatch = *\nlike = mine\n",
		       "mine.ini:3: 'like = mine' leads in a circle");
	assert_refused("cpus", "[cpu]\nmatch = *\n[quantities]\nl2_misses = l2_misses\n",
		       "mine.ini:4: l2_misses is defined by itself");
	assert_refused("cpus", "[cpu]\nmatch = *\n[quantities]\nl2_misses = what\n",
		       "mine.ini:4: unknown event or quantity 'what'");
}

static void assert_explained(struct planner *planner, const char *set)
{
	struct error err;
	AUTO(plan) struct plan *plan = plan_create_whole(planner, set, &err);

	assert_ok(plan, &err);
	assert_true(*plan->schema->description);
	assert_true(plan->schema->hints.count >= 5);
	FOR_EACH (metric, &plan->schema->metrics)
		if (!*metric->help || !*metric->usual || !*metric->advice)
			fail_msg("%s lacks help, usual or advice", metric->name);
	FOR_EACH (hint, &plan->schema->hints)
		assert_true(*hint->help);
}

TEST(every_shipped_metric_is_explained_and_every_set_works_on_zen_4)
{
	struct offers sets = { 0 };
	struct error err;

	scripted_start(&scripted_zen4);

	AUTO(planner) struct planner *planner = planner_create(&err);
	planner_offer_sets(planner, &sets);
	assert_int_equal(sets.count, 9);
	FOR_EACH (set, &sets) {
		assert_null(set->refusal);
		assert_explained(planner, set->name);
	}
	assert_explained(planner, "simulate");
	offers_clear(&sets);

	AUTO_FREE char *set = planner_set_of_metric(planner, "frontend_stall_percent");
	assert_string_equal(set, "topdown");
	assert_null(planner_set_of_metric(planner, "nothing"));
}

TEST(a_set_that_cannot_be_counted_stays_on_offer_with_the_reason)
{
	struct offers sets = { 0 };
	struct error err;

	scripted_start(&(struct scripted_machine){ 0 });

	AUTO(planner) struct planner *planner = planner_create(&err);
	planner_offer_sets(planner, &sets);
	assert_int_equal(sets.count, 9);
	FOR_EACH (set, &sets)
		assert_string_equal(set->refusal ?: "",
				    strcmp(set->name, "software") == 0
					    ? ""
					    : "this machine offers no hardware counters");
	offers_clear(&sets);
}

// An upstream build of inih cuts longer ones.
TEST(shipped_lines_are_short)
{
	for (const struct embedded *file = embedded_files; file->path; file++)
		for (const char *line = file->data; *file->path == 's' && *line;
		     line += strcspn(line, "\n") + 1)
			assert_true(strcspn(line, "\n") < 190);
}

TEST(hints_name_the_cause_and_need_evidence)
{
	static const struct {
		const char *hint;
		double cpu_ms, kernel_ms, wait_ms, faults, switches, ipc, cache_misses,
			branch_misses;
		unsigned threads;
		bool exited;
	} cases[] = {
		{ "", 1000, 0, 10, 0, 30, 2 },
		{ "faults", 500, 450, 500, 200000, 100, 0.3, 0.01 },
		{ "switching", 300, 280, 600, 0, 100000, 0.3 },
		{ "kernel", 900, 800, 0, 0, 10, 1 },
		{ "waiting", 300, 0, 700, 0, 100, 2 },
		{ "", 500, 0, 500, 0, 100, 2 },
		{ "switching", 30, 28, 600, 0, 10000, 0.3 },
		{ "", 30, 28, 10, 0, 10000, 0.3 },
		{ "memory", 1000, 0, 0, 0, 10, 0.3, 0.01 },
		{ "branches", 1000, 0, 0, 0, 10, 0.8, 0, 0.02 },
		{ "spawning", 900, 500, 0, 40000, 400, 1, .threads = 200, .exited = true },
		{ "faults", 900, 500, 0, 40000, 400, 1, .threads = 200 },
		{ "", 2, 2, 4, 300, 100, 0.3, 0.01 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		scripted_start(&scripted_zen4);
		scripted_rate(0, HARDWARE(CPU_CYCLES), 1);
		scripted_rate(0, HARDWARE(INSTRUCTIONS), cases[i].ipc);
		scripted_rate(0, HARDWARE(CACHE_MISSES), cases[i].cache_misses);
		scripted_rate(0, HARDWARE(BRANCH_INSTRUCTIONS), 0.2);
		scripted_rate(0, HARDWARE(BRANCH_MISSES), cases[i].branch_misses);

		AUTO_TRIAL struct trial trial = trial_start((struct request){ 0 });
		trial.threads = cases[i].threads;
		trial.exited = cases[i].exited;
		trial.builtin[BUILTIN_CPU_NS] = cases[i].cpu_ms * 1e6;
		trial.builtin[BUILTIN_KERNEL_NS] = cases[i].kernel_ms * 1e6;
		trial.builtin[BUILTIN_USER_NS] = (cases[i].cpu_ms - cases[i].kernel_ms) * 1e6;
		trial.builtin[BUILTIN_WAIT_NS] = cases[i].wait_ms * 1e6;
		trial.builtin[BUILTIN_FAULTS] = cases[i].faults;
		trial.builtin[BUILTIN_SWITCHES] = cases[i].switches;
		scripted_run(TRIAL_PID, 0, trial.builtin[BUILTIN_CPU_NS]);
		scripted_run(1, 0, 1000000000 - trial.builtin[BUILTIN_CPU_NS]);
		trial_read(&trial);

		const struct hint *hint = row_hint(trial.table, trial.table->rows.items[0]);
		assert_string_equal(hint ? hint->name : "", cases[i].hint);
	}
}

TEST(a_schema_over_supplied_quantities_invents_nothing)
{
	static const char *const names[] = { "instructions", "cache_references", "cache_misses" };
	struct error err;
	AUTO(schema)
	struct schema *schema = schema_over_quantities("overview", names, 3, "no cycles", &err);

	assert_ok(schema && schema_link(schema, &err), &err);
	assert_int_equal(schema->terms.items[0].missing, REASON_UNSUPPORTED);
	assert_string_equal(schema->terms.items[0].why, "no cycles");
	assert_string_equal(schema->terms.items[3].key, "cache-misses");
	assert_string_equal(schema->terms.items[3].parts[0].text, "c2");
}
