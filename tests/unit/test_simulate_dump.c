#include "source/simulate_dump.h"
#include "support/test.h"

#define EVENTS "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim\n"
#define HEADER "pid: 41\ncmd:  /bin/tool a b\n" EVENTS

static const char whole[] = "# callgrind format\n"
			    "desc: Trigger: Program termination\n" HEADER "summary: 999\n"
			    "\n"
			    "ob=/bin/tool\n"
			    "fl=tool.c\n"
			    "fn=main\n"
			    "10 1 2 4 8 16 32 64 128 256 512 1024 2048 4096\n"
			    "cob=/lib/libc.so.6\n"
			    "cfn=puts\n"
			    "calls=1 30\n"
			    "* 500 50\n"
			    "fi=inline.h\n"
			    "-3 9\n"
			    "\n"
			    "ob=/lib/libc.so.6\n"
			    "fn=idle\n"
			    "fn=puts\n"
			    "+20 500 50\n"
			    "\n"
			    "totals: 510 52 4 8 16 32 64 128 256 512 1024 2048 4096\n";

static void expect_refusal(const char *text, const char *cause)
{
	AUTO_FREE char *copy = xstrdup(text);
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;

	assert_false(dump_parse(copy, &dump, &err));
	assert_contains(err.cause, cause);
}

TEST(events_add_up_to_quantities)
{
	static const struct costs expected = { {
		[QUANTITY_INSTRUCTIONS] = 510,
		[QUANTITY_LOADS] = 52,
		[QUANTITY_STORES] = 4,
		[QUANTITY_L1I_MISSES] = 8,
		[QUANTITY_L1D_ACCESSES] = 52 + 4,
		[QUANTITY_L1D_MISSES] = 16 + 32,
		[QUANTITY_LLC_ACCESSES] = 8 + 16 + 32,
		[QUANTITY_LLC_MISSES] = 64 + 128 + 256,
		[QUANTITY_CACHE_REFERENCES] = 8 + 16 + 32,
		[QUANTITY_CACHE_MISSES] = 64 + 128 + 256,
		[QUANTITY_BRANCHES] = 512 + 2048,
		[QUANTITY_BRANCH_MISSES] = 1024 + 4096,
	} };
	AUTO_FREE char *text = xstrdup(whole);
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;

	assert_ok(dump_parse(text, &dump, &err), &err);
	assert_int_equal(dump.pid, 41);
	assert_string_equal(dump.command_line, "/bin/tool a b");
	assert_true(dump.last);
	assert_memory_equal(&dump.totals, &expected, sizeof expected);
}

TEST(a_function_is_not_charged_with_what_it_called)
{
	AUTO_FREE char *text = xstrdup(whole);
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;

	assert_ok(dump_parse(text, &dump, &err), &err);
	assert_int_equal(dump.functions.count, 2);
	assert_string_equal(dump.functions.items[0].name, "main");
	assert_int_equal(dump.functions.items[0].costs.of[QUANTITY_INSTRUCTIONS], 10);
	assert_string_equal(dump.functions.items[1].object, "/lib/libc.so.6");
	assert_int_equal(dump.functions.items[1].costs.of[QUANTITY_LOADS], 50);
}

TEST(a_dump_cut_at_any_byte_is_refused)
{
	for (size_t size = 0; size < strlen(whole); size++) {
		AUTO_FREE char *part = xstrndup(whole, size);

		expect_refusal(part, "cut short");
	}
}

TEST(a_damaged_dump_is_refused_with_its_line)
{
	expect_refusal("events: Ir Dr\n", "line 1: the event Dw is missing");
	expect_refusal(HEADER EVENTS, "line 4: the events are listed twice");
	expect_refusal(HEADER "1 2\n", "line 4: counts come before any function");
	expect_refusal(HEADER "fn=f\n1 -2\n", "line 5: a count is no number");
	expect_refusal(HEADER "fn=f\n1 18446744073709551616\n", "too large");
	expect_refusal(HEADER "totals: 1 1 1 1 1 1 1 1 1 1 1 1 1 1\n", "more counts than events");
	expect_refusal(HEADER "totals: 1\nfn=f\n", "text follows the totals");
	expect_refusal(EVENTS "totals: 1\n", "the header lacks");
	expect_refusal("pid: -1\n", "the pid is no number");
}

TEST(too_many_functions_are_refused)
{
	AUTO_FREE char *text = xmalloc(sizeof HEADER + 8 * (DUMP_MAX_FUNCTIONS + 1));
	char *end = stpcpy(text, HEADER);

	for (int i = 0; i <= DUMP_MAX_FUNCTIONS; i++)
		end = stpcpy(end, "fn=f\n1\n");
	expect_refusal(text, "more than 1048576 functions");
}

TEST(a_long_name_is_cut)
{
	AUTO_FREE char *text = xasprintf(HEADER "fn=%*s\n1 1\ntotals: 1\n", 9999, "f");
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;

	assert_ok(dump_parse(text, &dump, &err), &err);
	assert_int_equal(strlen(dump.functions.items[0].name), DUMP_MAX_NAME_BYTES);
}
