#include "support/story.h"

#include "output/recorder.h"
#include "support/scene.h"
#include "support/test.h"

struct story {
	struct schema *schemas[2];
	struct module *program, *kernel;
	unsigned change;
	int extra_tasks;
};

static struct schema *second_schema(void)
{
	struct schema *schema = scene_schema_unlinked();
	struct error err;

	string_set(&schema->set, "levels");
	schema->level = LEVEL_USER;
	struct term *term = scene_event(schema, "stalls");
	term->missing = REASON_UNSUPPORTED;
	term->why = xstrdup("this CPU has no such event");
	struct metric *metric =
		scene_metric(schema, "stall_percent", "STALL%", "100 * stalls / cycles", 1);
	*ARRAY_ADD(&metric->terms) = SCENE_CYCLES;
	assert_ok(schema_link(schema, &err), &err);
	return schema;
}

struct story *story_create(unsigned change, int extra_tasks)
{
	struct story *story = NEW(struct story);

	*story = (struct story){ { scene_schema(), second_schema() },
				 named_module_create("postgres", "/usr/bin/postgres", false),
				 named_module_create("[kernel]", "[kernel]", true),
				 change,
				 extra_tasks };
	story->kernel->note = xstrdup("some addresses are hidden");
	return story;
}

void story_destroy(struct story *story)
{
	schema_release(story->schemas[0]);
	schema_release(story->schemas[1]);
	module_release(story->program);
	module_release(story->kernel);
	free(story);
}

// Two static functions of one name.
static void add_namesakes(struct story *story, struct snapshot *snapshot)
{
	for (uint64_t i = 1; i <= 2; i++) {
		struct frame frame = { story->program,
				       named_module_offset(story->program, "compare",
							   "compare(int, int)", UINT64_MAX - i) };

		snapshot_add_sample(snapshot,
				    &(struct sample){ .record = snapshot->records.count - 1,
						      .cpu = 1,
						      .cut = true,
						      .depth = 1,
						      .count = 5 * i,
						      .weight = 50000000 * i,
						      .frames = &frame });
	}
}

static void add_database(struct story *story, struct snapshot *snapshot, const struct process *init)
{
	struct scene_task task = { .pid = 4711,
				   .command = "postgres",
				   .user = "postgres",
				   .cgroup = "/system.slice/postgresql.service",
				   .parent = init,
				   .cpu_seconds = 0.6,
				   .coverage = 0.5,
				   .faults = 120,
				   .counts = { 900000000, 360000000, 4000, 2000, 50000, 500 } };

	scene_task(snapshot, &task);
	scene_samples(snapshot, story->program, "main;query;hash_search", 45);
	scene_samples(snapshot, story->kernel, "sys_read;copy_user", 15);
	task.tid = 4712;
	task.thread_name = "walwriter";
	task.cpu = 1;
	task.cpu_seconds = 0.15;
	scene_task(snapshot, &task)->id = UINT64_MAX - 7;
	add_namesakes(story, snapshot);
}

static void add_tasks(struct story *story, struct snapshot *snapshot, int index)
{
	const struct process *init =
		SCENE_TASK(snapshot, .pid = 1, .command = "init", .user = "root",
			   .cpu_seconds = 0.01, .events_missing = REASON_DENIED)
			->process;

	add_database(story, snapshot, init);
	SCENE_TASK(snapshot, .pid = 9020, .command = "node", .user = "www", .cgroup = "/web",
		   .cpu = 2, .cpu_seconds = 0.9, .switches = 40,
		   .counts = { 1000000000, 2500000000, 4000, 1000, 5000, 200 });
	SCENE_TASK(snapshot, .pid = 10000 + index, .command = "cc1", .user = "ci", .cpu = 3,
		   .exited = true, .cpu_seconds = 0.003, .faults = 15000,
		   .counts = { 3000000, 1000000 });
	SCENE_TASK(snapshot, .pid = 666, .command = "=\"a;b,\\\n\033[31m\xff山", .cpu = 3,
		   .cpu_seconds = 0.002);
	for (int i = 0; i < story->extra_tasks; i++)
		SCENE_TASK(snapshot, .pid = 1000000 + i, .command = "worker", .cpu_seconds = 0.001,
			   .counts = { 1000 + i, 7 * index });

	AUTO(process) struct process *idle = process_create_standin(PROCESS_IDLE);
	struct record *record = snapshot_add_record(snapshot, idle, idle->id, 0, NULL);
	record->counts->readings[SCENE_CYCLES] = (struct reading){ 5000, 1000, 1000 };
	record->counts->absent = 1U << BUILTIN_WAIT_NS;
	record->counts->builtins_missing = REASON_UNSUPPORTED;
}

struct snapshot *story_snapshot(struct story *story, unsigned index)
{
	struct snapshot *snapshot = scene_snapshot(story->schemas[index >= story->change]);

	snapshot->time += index + 1.0 / 3;
	snapshot->uncounted_tasks = 1;
	add_tasks(story, snapshot, (int)index);
	scene_cpus(snapshot, 5);
	snapshot->cpus.items[4].offline = true;
	snapshot->sampling.lost = index % 2;
	snapshot_add_notice(snapshot, NOTICE_COUNTING, "1 task needs CAP_PERFMON");
	if (index == 1)
		snapshot->counter_states[SCENE_BRANCH_MISSES].missing = REASON_NOT_COUNTED;
	return snapshot;
}

void story_record(struct story *story, unsigned count, const char *path)
{
	struct error err;
	struct recorder *recorder = recorder_open(path, &err);

	assert_ok(recorder, &err);
	for (unsigned i = 0; i < count; i++) {
		AUTO(snapshot) struct snapshot *snapshot = story_snapshot(story, i);

		assert_true(recorder_is_ready_for(snapshot));
		assert_ok(recorder_write(recorder, snapshot, &err), &err);
	}
	assert_ok(recorder_close(recorder, &err), &err);
}
