#include "support/printed.h"

#include "base/files.h"
#include "support/scene.h"
#include "support/test.h"

static char directory[] = "/tmp/pmutop-test-XXXXXX";
static int paths;

static char *path_number(int number)
{
	return xasprintf("%s/%d", directory, number);
}

static void remove_scratch(void)
{
	for (int i = 0; i < paths; i++) {
		AUTO_FREE char *path = path_number(i);

		unlink(path);
	}
	rmdir(directory);
}

char *scratch_path(void)
{
	if (paths == 0) {
		assert_non_null(mkdtemp(directory));
		atexit(remove_scratch);
	}
	return path_number(paths++);
}

struct printer printer_start(struct output_setup setup)
{
	struct printer printer = { scratch_path(), .query = { setup.by, .totals = setup.total } };
	struct error err;

	setup.path = printer.path;
	assert_ok(printer.output = output_open(&setup, &err), &err);
	return printer;
}

void printer_add(struct printer *printer, const struct snapshot *snapshot)
{
	AUTO(table) struct table *table = scene_table(snapshot, &printer->query);
	struct error err;

	assert_ok(output_write(printer->output, table, &err), &err);
}

char *printer_finish(struct printer *printer)
{
	AUTO_FREE char *path = printer->path;
	struct error err;

	assert_ok(output_close(printer->output, &err), &err);
	char *text = file_read(path, 1 << 28, NULL, &err);
	assert_ok(text, &err);
	return text;
}

char *printed(const struct snapshot *snapshot, struct output_setup setup)
{
	struct printer printer = printer_start(setup);

	printer_add(&printer, snapshot);
	return printer_finish(&printer);
}
