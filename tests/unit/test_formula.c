#include "model/formula.h"
#include "support/test.h"

// `gone` is denied, `half` is 4 at half coverage, and any other name is 2.
static struct value run(const char *text)
{
	struct value operands[FORMULA_MAX_NAMES];
	struct error err;
	AUTO(formula) struct formula *formula = formula_parse(text, &err);

	assert_ok(formula, &err);
	for (size_t i = 0; i < formula_name_count(formula); i++) {
		const char *name = formula_name(formula, i);

		operands[i] = strcmp(name, "gone") == 0	  ? value_missing(REASON_DENIED)
			      : strcmp(name, "half") == 0 ? (struct value){ 4, 0.5F }
							  : value_of(2);
	}
	return formula_evaluate(formula, operands);
}

static void expect_refusal(const char *text, const char *cause)
{
	struct error err;

	assert_null(formula_parse(text, &err));
	assert_true(err.usage);
	assert_contains(err.cause, cause);
}

TEST(operators_bind_as_in_c)
{
	static const struct {
		const char *text;
		double number;
	} cases[] = {
		{ "1 + 2 * 3", 7 },
		{ "8 / 2 / 2", 2 },
		{ "8-2-2", 4 },
		{ "-A * -a", 4 },
		{ "1 < 2 == 1", 1 },
		{ "0 && 1 || 1", 1 },
		{ "!0 + 1", 2 },
		{ "1e3 + .5", 1000.5 },
		{ "MIN(a, 1) + max(a, 5)", 6 },
		{ "abs(1 - 3)", 2 },
		{ "if(a > 1, 10, gone)", 10 },
		{ "first(gone, 3)", 3 },
		{ "gone < 1", 0 },
		{ "gone >= 1", 0 },
		{ "gone != 1", 0 },
		{ "gone || a", 1 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(run(cases[i].text).missing, REASON_NONE);
		assert_near(run(cases[i].text).number, cases[i].number, 0);
	}
}

TEST(what_is_missing_stays_missing)
{
	assert_int_equal(run("0 * gone").missing, REASON_DENIED);
	assert_int_equal(run("a / 0").missing, REASON_IDLE);
	assert_int_equal(run("1e308 * 1e308").missing, REASON_IDLE);
	assert_int_equal(run("max(0, gone) + 1 / 0").missing, REASON_DENIED);
	assert_near(run("a / half").coverage, 0.5, 0);
}

TEST(mistakes_and_excess_are_refused)
{
	char text[FORMULA_MAX_BYTES + 2] = "";

	expect_refusal("", "column 1");
	expect_refusal("a +", "column 4");
	expect_refusal("(a", "')'");
	expect_refusal("a = 1", "an operator at column 3");
	expect_refusal("sqrt(a)", "no function 'sqrt'");
	expect_refusal("min(a)", "','");
	expect_refusal("1e999", "a number");
	expect_refusal(memset(text, '(', 100), "nest");
	expect_refusal(memset(text, '1', FORMULA_MAX_BYTES + 1), "bytes long");
}

TEST(names_are_replaced_where_they_stand)
{
	struct error err;
	AUTO(formula) struct formula *formula = formula_parse("max(Ab, c) / ab", &err);
	AUTO_FREE char *text = formula_substitute(formula, (const char *[]){ "10", "7" });

	assert_string_equal(text, "max(10, 7) / 10");
}

// A random formula with every bracket written, and its value by C's own arithmetic.
static char *invent(uint64_t *seed, int depth, double *number)
{
	if (depth == 0 || test_random(seed, 4) == 0)
		return xasprintf("%g", *number = (double)test_random(seed, 10));

	double a, b;
	AUTO_FREE char *left = invent(seed, depth - 1, &a);
	AUTO_FREE char *right = invent(seed, depth - 1, &b);
	const double results[] = { a + b, a - b, a * b, b == 0 ? NAN : a / b };
	uint64_t choice = test_random(seed, COUNT_OF(results));

	*number = results[choice];
	return xasprintf("(%s %c %s)", left, "+-*/"[choice], right);
}

TEST(random_formulas_agree_with_c)
{
	for (uint64_t round = 0, seed = 7; round < 2000; round++) {
		double expected;
		AUTO_FREE char *text = invent(&seed, 5, &expected);
		struct value value = run(text);

		assert_int_equal(value.missing, isnan(expected) ? REASON_IDLE : REASON_NONE);
		if (!value.missing)
			assert_near(value.number, expected, 0);
	}
}

TEST(values_fit_their_column)
{
	static const struct {
		double number;
		int decimals, width;
		const char *text;
	} cases[] = {
		{ 2.5, 2, 6, "2.50" },	  { 1234.56, 2, 5, "1235" }, { 1234567, 0, 6, "1.23M" },
		{ 999999, 0, 4, "1.0M" }, { 45678901, 0, 4, "46M" }, { -0.001, 1, 5, "0.0" },
		{ 123456, 0, 2, "#" },	  { 1e30, 0, 6, "1e+30" },
	};
	char text[VALUE_TEXT_SIZE];

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(value_format(value_of(cases[i].number), cases[i].decimals,
						 cases[i].width, text),
				    cases[i].text);
	assert_string_equal(value_format(value_missing(REASON_DENIED), 1, 6, text), "denied");
	assert_string_equal(value_format(value_missing(REASON_UNSUPPORTED), 1, 4, text), "n/a");
}
