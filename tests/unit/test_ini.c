#include "base/ini.h"
#include "support/test.h"

enum { LOG_SIZE = 16384 };

static bool log_entry(void *log, const struct ini_entry *entry, struct error *err)
{
	if (entry->key && strcmp(entry->key, "bad") == 0)
		return fail(err, 0, "no such key");
	snprintf((char *)log + strlen(log), LOG_SIZE - strlen(log), "%s/%s/%s=%s|", entry->section,
		 entry->argument, entry->key ? entry->key : "", entry->key ? entry->value : "");
	return true;
}

static void expect_entries(const char *text, const char *expected)
{
	char log[LOG_SIZE] = "";
	struct error err;

	assert_ok(ini_read_text("f", text, strlen(text), log_entry, log, &err), &err);
	assert_string_equal(log, expected);
}

static void expect_error(const char *text, size_t size, const char *expected)
{
	char log[LOG_SIZE] = "";
	struct error err;

	assert_false(ini_read_text("f", text, size, log_entry, log, &err));
	assert_true(err.usage);
	assert_contains(err.cause, expected);
}

TEST(files_as_people_save_them_read_like_a_clean_one)
{
	static const char *const files[] = {
		"[metric IPC]\ntitle = a b\nunit = c\n",
		"\xef\xbb\xbf[metric IPC]\r\ntitle = a b\r\nunit = c",
		"[metric IPC]\rtitle = a b\runit = c\r",
		"# note\n  [ Metric  IPC ] ; note\n\n\tTITLE=a b  \n    Unit = c ; note\n",
		"[metric \"IPC\"]\ntitle = a\n  b\nunit = \"c\"\n",
	};

	for (size_t i = 0; i < COUNT_OF(files); i++)
		expect_entries(files[i], "metric/IPC/=|metric/IPC/title=a b|metric/IPC/unit=c|");
}

TEST(a_continued_formula_may_hold_a_comparison)
{
	expect_entries("[h]\na = 1  # note\nb = # of #1\n", "h//=|h//a=1|h//b=# of #1|");
	expect_entries("[h]\nwhen = a &&\n  b == 1\n", "h//=|h//when=a && b == 1|");
}

TEST(long_lines_and_section_names_stay_whole)
{
	AUTO_FREE char *text = xasprintf("[m %0100d]\nk = %03000d\n", 1, 2);
	AUTO_FREE char *expected = xasprintf("m/%0100d/=|m/%0100d/k=%03000d|", 1, 1, 2);

	expect_entries(text, expected);
}

TEST(errors_give_the_file_and_line)
{
	AUTO_FREE char *long_line = xasprintf("[s]\nk = %05000d\n", 1);

	expect_error("[s]\n\nbad = 1\n  more\n", 20, "f:3: no such key");
	expect_error("[s]\nwords\nbad = 1\n", 18, "f:2: expected");
	expect_error("[s\n", 3, "f:1: expected");
	expect_error(long_line, strlen(long_line), "f:2: the line is longer");
	expect_error("\xff\xfe[\0s\0", 6, "UTF-16");
}
