#include "support/printed.h"
#include "support/scene.h"
#include "support/test.h"

#include <errno.h>
#include <jansson.h>
#include <locale.h>
#include <signal.h>
#include <time.h>

static struct snapshot *two_processes(const struct schema *schema)
{
	AUTO(module) struct module *module = named_module_create("nginx", "/bin/nginx", false);
	struct snapshot *snapshot = scene_snapshot(schema);

	setenv("TZ", "UTC", true);
	tzset();
	SCENE_TASK(snapshot, .pid = 4711, .command = "nginx", .user = "山田", .cpu_seconds = 0.98,
		   .coverage = 0.5, .faults = 7,
		   .counts = { 1550000000, 775000000, 400, 200, 500, 20 });
	scene_samples(snapshot, module, "main;find", 3);
	scene_samples(snapshot, module, "main;parse", 1);
	SCENE_TASK(snapshot, .pid = 1, .command = "init", .user = "root", .cpu = 1,
		   .cpu_seconds = 0.02, .events_missing = REASON_DENIED);
	scene_cpus(snapshot, 2);
	snapshot_add_notice(snapshot, NOTICE_COUNTING, "1 task needs CAP_PERFMON");
	return snapshot;
}

static struct snapshot *one_named(const char *name)
{
	AUTO(module) struct module *module = named_module_create("m", "m", false);
	struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = 2, .command = name, .cpu_seconds = 1);
	scene_samples(snapshot, module, "f", 1);
	return snapshot;
}

TEST(json_has_the_fixed_interface)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_JSON, .symbols = 1);
	json_auto_t *parsed = json_loads(text, JSON_REJECT_DUPLICATES, NULL);

	assert_non_null(parsed);
	assert_ptr_equal(strchr(text, '\n'), text + strlen(text) - 1);
	assert_contains(text, "{\"version\":1,\"time\":1798900000.5,\"seconds\":1.0,");
	assert_contains(text, "\"rows\":[{\"pid\":4711,");
	assert_contains(text, "\"cpu_seconds\":0.98,");
	assert_contains(text, "\"faults\":7,");
	assert_contains(text, "\"cycles\":{\"count\":3100000000,\"coverage\":0.5}");
	assert_contains(text, "\"cpu_percent\":98.0,\"ipc\":0.5,");
	assert_contains(text,
			"\"hint\":\"memory\",\"symbols\":[{\"name\":\"find\",\"module\":\"nginx\","
			"\"kernel\":false,\"percent\":75.0,\"samples\":3}]");
	assert_contains(text, "\"cycles\":{\"missing\":\"denied\"}");
	assert_contains(text, "\"ipc\":null");
	assert_contains(text, "\"missing\":{\"ipc\":\"denied\"");
}

TEST(json_gives_each_sampled_event_its_share)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);

	snapshot->sampling = (struct sampling){ 3, { { "cycles" }, { "misses" }, { "rare" } } };
	snapshot->samples.items[1].event = 1;
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_JSON, .symbols = 1);
	assert_contains(text, "\"events\":{\"cycles\":{\"percent\":100.0,\"samples\":3},"
			      "\"misses\":{\"percent\":0.0,\"samples\":0},"
			      "\"rare\":{\"percent\":null,\"samples\":0}}");
}

TEST(a_count_beyond_63_bits_stays_positive)
{
	AUTO(snapshot) struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = 2, .command = "a", .cpu_seconds = 1, .counts = { UINT64_MAX });
	for (enum format format = FORMAT_CSV; format <= FORMAT_JSON; format++) {
		AUTO_FREE char *text = PRINTED(snapshot, format);

		assert_contains(text, "1.84467440737096e");
	}
}

TEST(text_aligns_by_display_width_in_every_locale)
{
	static const char *const locales[] = { "C", "C.UTF-8" };
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);

	for (size_t i = 0; i < COUNT_OF(locales); i++) {
		setlocale(LC_CTYPE, locales[i]);
		AUTO_FREE char *text = PRINTED(snapshot, FORMAT_TEXT, .symbols = 2);
		assert_string_equal(
			text,
			"pmutop  web-3  2027-01-02 14:26:40 +0000  1.00 s  set overview  all tasks, user+kernel  engine bpf\n"
			"note: 1 task needs CAP_PERFMON\n"
			" PID  USER  CPU%     IPC  CMISS%  BMISS%  COUNTED  HINT    COMMAND\n"
			"4711  山田  98.0    0.50    50.0     4.0      50%  memory  nginx\n"
			"         75.0% cpu-clock  find   nginx  3 samples\n"
			"         25.0% cpu-clock  parse  nginx  1 sample\n"
			"   1  root   2.0  denied  denied  denied        -  -       init\n");
	}
}

TEST(a_total_has_each_row_and_their_sum)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_TEXT, .symbols = 1, .total = true);
	const char *sum = strstr(text, "\nsum of 2 rows\n");

	assert_contains(text, "4711  山田        0.980  3,100,000,000");
	assert_contains(sum, "  1.000  cpu_seconds\n");
	assert_contains(sum, "  0.50  IPC               counted 49% of the time\n");
	assert_contains(sum, "hint: memory. Why memory matters.");
	assert_contains(sum, "75.0% cpu-clock  find");
}

TEST(the_sum_of_cpus_keeps_the_length_of_the_interval)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_TEXT, .by = BY_CPU, .total = true);

	assert_contains(strstr(text, "sum of 2 rows"), "100.0  CPU%");
}

TEST(a_total_of_one_row_is_not_summed)
{
	AUTO(snapshot) struct snapshot *snapshot = one_named("gzip");
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_TEXT, .total = true);

	assert_contains(text, "\ngzip  pid 2  user ann\n");
	assert_contains(text, "idle  IPC\n");
	assert_null(strstr(text, "sum of"));
}

TEST(csv_and_json_give_the_coverage_of_events_and_of_built_in_quantities)
{
	AUTO(snapshot) struct snapshot *snapshot = scene_snapshot(NULL);

	SCENE_TASK(snapshot, .pid = 2, .command = "a", .cpu_seconds = 0.75, .coverage = 0.5,
		   .faults = 9);
	SCENE_TASK(snapshot, .pid = 2, .tid = 3, .command = "a", .cpu_seconds = 0.25,
		   .coverage = 0.5)
		->counts->absent = 1 << BUILTIN_FAULTS;

	AUTO_FREE char *csv = PRINTED(snapshot, FORMAT_CSV);
	assert_contains(csv, ",coverage,builtin_coverage,hint,others\r\n");
	assert_contains(csv, ",0.5,0.75,,\r\n");

	AUTO_FREE char *json = PRINTED(snapshot, FORMAT_JSON);
	assert_contains(json, "\"coverage\":{\"faults\":0.75,");
}

TEST(csv_names_that_look_like_formulas_stay_text)
{
	static const char *const cases[][2] = {
		{ "=1+1", ",\"'=1+1\"," }, { "+x", ",\"'+x\"," },	 { "-x", ",\"'-x\"," },
		{ " @x", ",\"' @x\"," },   { "a,\"b", ",\"a,\"\"b\"," }, { "\t=x\r\n", ",?=x??," },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO(snapshot) struct snapshot *snapshot = one_named(cases[i][0]);
		AUTO_FREE char *text = PRINTED(snapshot, FORMAT_CSV);

		assert_contains(text, cases[i][1]);
	}
}

TEST(csv_keeps_its_columns_and_all_values_when_the_set_changes)
{
	AUTO(schema) struct schema *other = schema_create();
	struct printer printer =
		printer_start((struct output_setup){ FORMAT_CSV, .by = BY_SYSTEM });
	struct error err;

	scene_metric(other, "twice", "2X", "2 * cpu_seconds", 0);
	scene_metric(other, "ipc", "IPC", "7", 0);
	assert_ok(schema_link(other, &err), &err);
	for (int i = 0; i < 2; i++) {
		AUTO(snapshot) struct snapshot *snapshot = two_processes(i ? other : NULL);

		printer_add(&printer, snapshot);
	}
	AUTO_FREE char *text = printer_finish(&printer);
	assert_contains(text, ",cpu_percent,ipc,cache_miss_percent,");
	assert_contains(text, ",not-counted,7,not-counted,");
	assert_contains(text, ",twice=2\r\n");
	assert_null(strstr(text + 1, "time,"));
}

TEST(folded_stacks_start_at_the_row)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO(snapshot) struct snapshot *hostile = one_named("a;b 12");
	AUTO_FREE char *text = PRINTED(snapshot, FORMAT_FOLDED);
	AUTO_FREE char *cleaned = PRINTED(hostile, FORMAT_FOLDED);

	assert_string_equal(text, "nginx;main;find 30000000\nnginx;main;parse 10000000\n");
	assert_string_equal(cleaned, "a:b_12;f 10000000\n");
}

TEST(every_format_labels_a_simulation)
{
	AUTO(schema) struct schema *schema = scene_schema_unlinked();
	struct error err;

	schema->simulation = xstrdup("callgrind, L1D 32 KiB");
	assert_ok(schema_link(schema, &err), &err);
	AUTO(snapshot) struct snapshot *snapshot = two_processes(schema);
	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		AUTO_FREE char *text = PRINTED(snapshot, format, .by = BY_COMMAND);

		assert_contains(text, "SIMULATED: callgrind, L1D 32 KiB");
	}
}

TEST(prometheus_counters_grow_and_outlast_their_rows)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO(snapshot) struct snapshot *later = one_named("a\"b\\");
	struct printer printer =
		printer_start((struct output_setup){ FORMAT_PROMETHEUS, .by = BY_COMMAND });

	printer_add(&printer, snapshot);
	printer_add(&printer, snapshot);
	printer_add(&printer, later);
	AUTO_FREE char *text = printer_finish(&printer);
	assert_contains(text,
			"\npmutop_events_total{command=\"nginx\",event=\"cycles\"} 6200000000\n");
	assert_contains(text, "coverage_ratio{command=\"nginx\",event=\"cycles\"} 0.5\n");
	assert_contains(text, "uncounted_seconds_total{command=\"init\",event=\"cycles\"} 0.04\n");
	assert_contains(text, "\npmutop_cpu_seconds_total{command=\"a\\\"b\\\\\"} 1\n");
	assert_contains(text, "\npmutop_measured_seconds_total 3\n");
	assert_null(strstr(text, "pmutop_events_total{command=\"init\""));
}

static void add_commands(struct printer *printer, const char *prefix, int count, int seconds)
{
	AUTO(snapshot) struct snapshot *snapshot = scene_snapshot(NULL);

	snapshot->interval_ns *= seconds;
	for (int i = 1; i <= count; i++) {
		AUTO_FREE char *name = xasprintf("%s%d", prefix, i);

		SCENE_TASK(snapshot, .pid = i, .command = name, .cpu_seconds = 1);
	}
	printer_add(printer, snapshot);
}

TEST(prometheus_series_are_bounded_and_stale_ones_make_room)
{
	struct printer printer =
		printer_start((struct output_setup){ FORMAT_PROMETHEUS, .by = BY_COMMAND });

	add_commands(&printer, "old", 600, 1);
	add_commands(&printer, "late", 1, 601);
	add_commands(&printer, "new", 1, 1);
	AUTO_FREE char *text = printer_finish(&printer);
	assert_contains(text, "pmutop_cpu_seconds_total{command=\"[other]\"} 101\n");
	assert_contains(text, "pmutop_cpu_seconds_total{command=\"new1\"} 1\n");
	assert_null(strstr(text, "\"old"));
}

TEST(prometheus_refuses_pids)
{
	struct error err;

	for (enum grouping by = BY_PROCESS; by <= BY_THREAD; by++) {
		assert_null(
			output_open(&(struct output_setup){ FORMAT_PROMETHEUS, .by = by }, &err));
		assert_true(err.usage);
		assert_contains(err.remedy, "--by command");
	}
}

static int errno_of_writing(const char *path)
{
	AUTO(snapshot) struct snapshot *snapshot = two_processes(NULL);
	AUTO(table) struct table *table = SCENE_TABLE(snapshot, BY_PROCESS);
	struct error err = { 0 }, late;
	struct output *output = output_open(&(struct output_setup){ FORMAT_JSON, path }, &err);

	assert_ok(output, &err);
	bool written = output_write(output, table, &err);
	assert_ok(output_close(output, &late), &late);
	return written ? 0 : err.errnum;
}

TEST(a_closed_pipe_and_a_full_disk_are_told_apart)
{
	int ends[2];

	signal(SIGPIPE, SIG_IGN);
	assert_int_equal(pipe(ends), 0);
	close(ends[0]);
	AUTO_FREE char *path = xasprintf("/dev/fd/%d", ends[1]);
	assert_int_equal(errno_of_writing(path), EPIPE);
	assert_int_equal(errno_of_writing("/dev/full"), ENOSPC);
	assert_int_equal(errno_of_writing("/dev/null"), 0);
	close(ends[1]);
}
