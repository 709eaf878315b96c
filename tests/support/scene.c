#include "support/scene.h"

#include "support/test.h"

struct term *scene_event(struct schema *schema, const char *key)
{
	size_t index = schema->counters.count;
	struct term *term = ARRAY_ADD(&schema->terms);

	*ARRAY_ADD(&schema->counters) =
		(struct counter){ xstrdup(key), xasprintf("type 0, config 0x%zx", index),
				  .hardware = true };
	*term = (struct term){ xstrdup(key), xstrdup(key), xstrdup(key), xstrdup(key) };
	for (char *dash; (dash = strchr(term->name, '-'));)
		*dash = '_';
	term->parts[0].text = xasprintf("c%zu", index);
	return term;
}

struct metric *scene_metric(struct schema *schema, const char *name, const char *title,
			    const char *formula, int decimals)
{
	struct metric *metric = ARRAY_ADD(&schema->metrics);

	*metric = (struct metric){ .name = xstrdup(name),
				   .title = xstrdup(title),
				   .help = xasprintf("What %s means.", title),
				   .expression = { xstrdup(formula) },
				   .decimals = decimals,
				   .priority = 100 - (int)schema->metrics.count,
				   .headline = true };
	return metric;
}

struct hint *scene_hint(struct schema *schema, const char *name, const char *condition)
{
	struct hint *hint = ARRAY_ADD(&schema->hints);

	*hint = (struct hint){ xstrdup(name), xasprintf("Why %s matters.", name),
			       .condition = { xstrdup(condition) } };
	return hint;
}

static void grade(struct metric *metric, double warning, double alarm, const char *sample_event)
{
	metric->graded = true;
	metric->warning = warning;
	metric->alarm = alarm;
	metric->sample_event = xstrdup(sample_event);
}

struct schema *scene_schema_unlinked(void)
{
	static const char *const events[SCENE_COUNTERS] = {
		"cycles",	"instructions", "cache-references",
		"cache-misses", "branches",	"branch-misses",
	};
	struct schema *schema = schema_create();

	schema->host = xstrdup("web-3");
	schema->cpu_model = xstrdup("Scene CPU");
	schema->set = xstrdup("overview");
	schema->description = xstrdup("IPC, cache and branch misses");
	ARRAY_ADD(&schema->kinds)->counters = 4;
	for (size_t i = 0; i < SCENE_COUNTERS; i++)
		scene_event(schema, events[i]);
	scene_metric(schema, "cpu_percent", "CPU%", "100 * cpu_seconds / seconds", 1);
	grade(scene_metric(schema, "ipc", "IPC", "instructions / cycles", 2), 0.7, 0.3, "cycles");
	grade(scene_metric(schema, "cache_miss_percent", "CMISS%",
			   "100 * cache_misses / cache_references", 1),
	      30, 60, "cache-misses");
	grade(scene_metric(schema, "branch_miss_percent", "BMISS%",
			   "100 * branch_misses / branches", 1),
	      5, 10, "branch-misses");

	struct metric *faults =
		scene_metric(schema, "faults_per_second", "FLT/s", "faults / seconds", 0);
	faults->total_title = xstrdup("FAULTS");
	faults->hidden = true;
	faults->headline = false;
	scene_hint(schema, "faults", "faults_per_second > 10000")->sample_event =
		xstrdup("page-faults");
	scene_hint(schema, "memory", "ipc < 0.7 && cache_miss_percent > 30");
	return schema;
}

struct schema *scene_schema(void)
{
	struct schema *schema = scene_schema_unlinked();
	struct error err;

	assert_ok(schema_link(schema, &err), &err);
	return schema;
}

struct snapshot *scene_snapshot(const struct schema *schema)
{
	AUTO(schema) struct schema *usual = schema ? NULL : scene_schema();
	struct snapshot *snapshot = snapshot_create(schema ? schema : usual);

	snapshot->time = 1798900000.5;
	snapshot->interval_ns = 1000000000;
	snprintf(snapshot->engine, sizeof snapshot->engine, "bpf");
	snprintf(snapshot->scope, sizeof snapshot->scope, "all tasks");
	for (size_t i = 0; i < snapshot->schema->counters.count; i++)
		snapshot->counter_states[i].group = i / 2;
	return snapshot;
}

static void fill_counts(struct counts *counts, const struct scene_task *task, size_t counters)
{
	uint64_t cpu_ns = llround(task->cpu_seconds * 1e9);
	double coverage = task->events_missing ? 0 : task->coverage > 0 ? task->coverage : 1;

	counts->builtin[BUILTIN_CPU_NS] = counts->builtin[BUILTIN_USER_NS] = cpu_ns;
	counts->builtin[BUILTIN_FAULTS] = task->faults;
	counts->builtin[BUILTIN_SWITCHES] = task->switches;
	counts->events_missing = task->events_missing;
	for (size_t i = 0; i < counters; i++)
		counts->readings[i] =
			(struct reading){ i < SCENE_COUNTERS ? task->counts[i] : 0, cpu_ns,
					  llround((double)cpu_ns * coverage) };
}

struct record *scene_task(struct snapshot *snapshot, const struct scene_task *task)
{
	const char *user = task->user ? task->user : "ann";
	int tid = task->tid ? task->tid : task->pid;
	AUTO(process)
	struct process *process = process_create(&(struct process){
		.id = scene_id(task->pid),
		.pid = task->pid,
		.uid = strcmp(user, "root") == 0 ? 0 : 1000 + (unsigned char)*user,
		.start_ticks = 100 + task->pid,
		.exited = task->exited,
		.parent = (struct process *)task->parent,
		.command = task->command,
		.command_line = task->command_line ? task->command_line : task->command,
		.user = user,
		.cgroup = task->cgroup ? task->cgroup : "/",
	});
	struct record *record =
		snapshot_add_record(snapshot, process, scene_id(tid), tid, task->thread_name);

	record->cpu = task->cpu;
	record->exited = task->exited;
	fill_counts(record->counts, task, snapshot->schema->counters.count);
	return record;
}

void scene_cpus(struct snapshot *snapshot, int count)
{
	for (int number = 0; number < count; number++) {
		struct cpu_record *cpu = snapshot_add_cpu(snapshot, number);

		cpu->core = number / 2;
		cpu->interval_ns = snapshot->interval_ns;
		FOR_EACH (record, &snapshot->records)
			if (record->cpu == number)
				counts_add(cpu->counts, record->counts, snapshot->schema);
	}
}

struct sample *scene_samples(struct snapshot *snapshot, struct module *module, const char *stack,
			     uint64_t count)
{
	struct frame frames[MAX_STACK_DEPTH], *frame = frames + MAX_STACK_DEPTH;
	AUTO_FREE char *names = xstrdup(stack);
	struct sampling *sampling = &snapshot->sampling;
	uint32_t record = snapshot->records.count - 1;

	for (char *rest = names; rest && frame > frames;)
		*--frame = (struct frame){ module, named_module_offset(module, strsep(&rest, ";"),
								       NULL, 0) };
	if (sampling->event_count == 0)
		*sampling = (struct sampling){ 1, { { "cpu-clock" } }, .frequency = 100 };
	sampling->call_graph |= strchr(stack, ';') != NULL;
	snapshot_add_sample(snapshot, &(struct sample){ .record = record,
							.cpu = snapshot->records.items[record].cpu,
							.depth = frames + MAX_STACK_DEPTH - frame,
							.count = count,
							.weight = count * 10000000,
							.frames = frame });
	return &snapshot->samples.items[snapshot->samples.count - 1];
}

struct table *scene_table(const struct snapshot *snapshot, const struct query *query)
{
	struct error err;
	struct table *table = table_build(snapshot, query, &err);

	assert_ok(table, &err);
	return table;
}

struct value scene_value(const struct table *table, size_t row, const char *metric)
{
	int index = schema_find_metric(table->snapshot->schema, metric);

	assert_true(index >= 0 && row < table->rows.count);
	return row_metric(table, table->rows.items[row], index);
}
