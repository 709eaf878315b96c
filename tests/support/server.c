#include "support/server.h"

#include "support/test.h"

// Like a real source's, a module lasts from one interval to the next.
static struct module *module_named(const char *name)
{
	static struct module *modules[4];
	struct module **module = modules;

	while (*module && strcmp((*module)->name, name) != 0)
		module++;
	if (!*module)
		*module = named_module_create(name, name, name[0] == '[');
	return *module;
}

static void add_postgres(struct snapshot *snapshot)
{
	struct module *program = module_named("postgres");
	struct module *kernel = module_named("[kernel]");
	struct scene_task task = { .pid = POSTGRES,
				   .command = "postgres",
				   .command_line = "postgres -D /srv/db",
				   .user = "postgres",
				   .cgroup = "/system.slice/postgresql.service",
				   .cpu_seconds = 1,
				   .faults = 120,
				   .counts = { 1000000, 410000, 1000, 463, 1000, 9 } };

	scene_task(snapshot, &task);
	scene_samples(snapshot, program, "main;exec_query;hash_search", 70);
	scene_samples(snapshot, kernel, "copy_user_generic", 30);
	task.tid = POSTGRES + 1;
	task.thread_name = "walwriter";
	task.cpu = 1;
	task.cpu_seconds = 0.98;
	scene_task(snapshot, &task);
	scene_samples(snapshot, program, "main;exec_query;hash_search", 40);
	scene_samples(snapshot, program, "main;XLogFlush", 60);
}

static void add_build(struct snapshot *snapshot)
{
	struct module *program = module_named("cc1");
	const struct process *make =
		SCENE_TASK(snapshot, .pid = MAKE, .command = "make", .user = "ci")->process;

	for (int i = 1; i <= 3; i++) {
		SCENE_TASK(snapshot, .pid = MAKE + i, .command = "cc1", .user = "ci",
			   .parent = make, .exited = true, .cpu = 3, .cpu_seconds = 0.1,
			   .counts = { 1000, 1610, 1000, 70, 1000, 33 });
		scene_samples(snapshot, program, "ggc_alloc", 10);
	}
}

struct snapshot *server_snapshot(const struct schema *schema, int second)
{
	struct module *node = module_named("node");
	struct snapshot *snapshot = scene_snapshot(schema);

	snapshot->time += second;
	snapshot->own_cpu_ns = 1000000;
	add_postgres(snapshot);
	SCENE_TASK(snapshot, .pid = NODE, .command = "node", .user = "www", .cpu = 2,
		   .cpu_seconds = 0.5 + second % 5 * 0.1,
		   .counts = { 1000, 1050, 1000, 31, 1000, 118 });
	scene_samples(snapshot, node, "parseHeaders", 50);
	add_build(snapshot);
	SCENE_TASK(snapshot, .pid = SSHD, .command = "sshd", .user = "root");
	scene_cpus(snapshot, 4);
	return snapshot;
}

void screen_show_last(struct screen *screen, struct snapshot *snapshot)
{
	screen_show(screen, snapshot);
	snapshot_release(snapshot);
}

const struct schema *server_schema(void)
{
	static struct schema *schema;

	if (!schema)
		schema = scene_schema();
	return schema;
}

void server_run(struct screen *screen, int first, int count)
{
	for (int second = first; second < first + count; second++)
		screen_show_last(screen, server_snapshot(server_schema(), second));
}

struct screen *server_screen(int width, int height, const struct dashboard_setup *setup)
{
	struct screen *screen = screen_create(width, height, setup);

	server_run(screen, 0, 1);
	return screen;
}

struct snapshot *many_cpus_snapshot(const struct schema *schema, int count)
{
	struct snapshot *snapshot = scene_snapshot(schema);

	for (int cpu = 0; cpu < count; cpu++)
		if (cpu != 5)
			SCENE_TASK(snapshot, .pid = 1000 + cpu, .command = "worker", .cpu = cpu,
				   .cpu_seconds = cpu % 8 / 7.0,
				   .counts = { 1000, 1000 + cpu, 100, 1, 100, 1 });
	scene_cpus(snapshot, count);
	FOR_EACH (cpu, &snapshot->cpus) {
		cpu->socket = cpu->node = cpu->cpu >= count / 2;
		cpu->offline = cpu->cpu == 5;
	}
	return snapshot;
}
