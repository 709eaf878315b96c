// From the task engine to the screen. The task is this very process; its events are scripted.
#include "count/engine.h"
#include "scripted/trial.h"
#include "support/screen.h"

static const uint64_t SECOND = 1000000000;

struct rig {
	struct request request;
	struct selection selection;
	struct tasks *tasks;
	struct plan *plan;
	struct engine *engine;
	struct snapshot *snapshot;
	struct table *table;
};

static void rig_close(struct rig *rig)
{
	table_destroy(rig->table);
	snapshot_release(rig->snapshot);
	task_engine.close(rig->engine);
	plan_destroy(rig->plan);
	tasks_destroy(rig->tasks);
	free(rig);
	assert_int_equal(scripted_open_events(), 0);
}
DEFINE_CLEANUP(rig, rig_close)

static void collect(struct rig *rig)
{
	struct error err;

	table_destroy(rig->table);
	snapshot_release(rig->snapshot);
	rig->snapshot = snapshot_create(rig->plan->schema);
	rig->snapshot->interval_ns = SECOND;
	assert_ok(task_engine.collect(rig->engine, &rig->request, rig->snapshot, &err), &err);
	rig->table = table_build(rig->snapshot, &(struct query){ 0 }, &err);
	assert_ok(rig->table, &err);
}

static struct rig *rig_start(struct request request)
{
	struct rig *rig = NEW(struct rig);
	struct error err;

	rig->request = request;
	rig->tasks = tasks_create(&err);
	rig->plan = trial_plan(request, &err);
	assert_ok(rig->tasks && rig->plan, &err);
	rig->engine = task_engine.open(&(struct engine_setup){ rig->tasks, &rig->selection },
				       rig->plan, &err);
	assert_ok(rig->engine, &err);
	collect(rig); // a task gets its events once it is seen to run
	return rig;
}

static struct value own_metric(const struct rig *rig, const char *name)
{
	FOR_EACH (row, &rig->table->rows)
		if ((*row)->process->pid == getpid())
			return row_metric(rig->table, *row,
					  schema_find_metric(rig->plan->schema, name));
	fail_msg("this process has no row");
	abort();
}

static void start_hybrid(void)
{
	scripted_start(&scripted_alderlake);
	scripted_rate(0, HARDWARE(CPU_CYCLES), 3);
	scripted_rate(0, HARDWARE(INSTRUCTIONS), 6);
	scripted_rate(1, HARDWARE(CPU_CYCLES), 2);
	scripted_rate(1, HARDWARE(INSTRUCTIONS), 1);
}

TEST(time_on_the_other_kind_of_core_is_not_scaled_up)
{
	start_hybrid();
	AUTO(rig) struct rig *rig = rig_start((struct request){ .events = "cycles,instructions" });

	scripted_run(getpid(), 5, SECOND / 100 * 97);
	scripted_run(getpid(), 0, SECOND / 100 * 3);
	collect(rig);
	assert_value(own_metric(rig, "cycles"), 0.97 * 2e9 + 0.03 * 3e9);
	assert_near(own_metric(rig, "cycles").coverage, 1, 1e-6);
	assert_value(own_metric(rig, "ipc"), (0.97 * 1 + 0.03 * 6) / (0.97 * 2 + 0.03 * 3));
}

TEST(a_starved_group_is_missing_and_then_counts_in_two_parts)
{
	scripted_start(&scripted_zen4);
	scripted_rate(0, HARDWARE(CPU_CYCLES), 3);
	scripted_rate(0, PERF_TYPE_RAW, 5, 1);
	scripted_steal(1);
	AUTO(rig)
	struct rig *rig = rig_start((struct request){ .events = "{cycles,r1,r2,r3,r4,r5}" });

	scripted_run(getpid(), 0, SECOND);
	collect(rig);
	assert_int_equal(own_metric(rig, "cycles").missing, REASON_NOT_COUNTED);
	scripted_run(getpid(), 0, SECOND);
	collect(rig);
	assert_value(own_metric(rig, "cycles"), 3e9);
	assert_value(own_metric(rig, "r5"), 1e9);
}

TEST(the_cpu_view_names_each_kind_of_core_beside_its_own_ipc)
{
	struct dashboard_setup setup = screen_default_setup();

	start_hybrid();
	setup.preferences.by = BY_CPU;
	AUTO(screen) struct screen *screen = screen_create(100, 24, &setup);
	AUTO(rig) struct rig *rig = rig_start((struct request){ .events = "cycles,instructions" });

	scripted_run_everywhere(SECOND);
	collect(rig);
	screen_show(screen, rig->snapshot);
	assert_contains(screen_line_with(screen, " 3 P-core"), " 2.00");
	assert_contains(screen_line_with(screen, " 4 E-core"), " 0.50");
}

TEST(topdown_is_drawn_as_one_bar_of_its_shares)
{
	AUTO(screen) struct screen *screen = screen_create(160, 60, NULL);

	scripted_start(&scripted_icelake);
	scripted_rate(0, PERF_TYPE_RAW, 0x0400, 10);
	scripted_rate(0, PERF_TYPE_RAW, 0x8000, 5);
	scripted_rate(0, PERF_TYPE_RAW, 0x8300, 5);
	AUTO(rig) struct rig *rig = rig_start((struct request){ .set = "topdown" });

	scripted_run(getpid(), 0, SECOND);
	collect(rig);
	screen_show(screen, rig->snapshot);
	screen_type(screen, "/test_scripted\n");
	assert_contains(screen_line_with(screen, "test_scripted_e"),
			" ████████████████████░░░░░░░░░░░░░░░░░░░░ ");
	assert_contains(screen_text(screen), "TOP-DOWN: █ RETIRE%  ▓ SPEC%  ▒ FRONT%  ░ BACK%");
}
