// A formula of a metric, a hint or --where.
#include "model/formula.h"
#include "support/fuzz.h"

#include <math.h>

static struct value operand(const char *name)
{
	static const double numbers[] = { 0, 1, -3, 1e308, 1e-308 };

	return *name % 7 == 0 ? value_missing(REASON_DENIED)
			      : value_of(numbers[*name % COUNT_OF(numbers)]);
}

void fuzz(char *text, __attribute__((unused)) size_t size)
{
	struct value operands[FORMULA_MAX_NAMES];
	const char *names[FORMULA_MAX_NAMES];
	struct error err;
	AUTO(formula) struct formula *formula = formula_parse(text, &err);

	if (!formula) {
		fuzz_refused(&err);
		return;
	}
	for (size_t i = 0; i < formula_name_count(formula); i++) {
		names[i] = formula_name(formula, i);
		operands[i] = operand(names[i]);
	}

	struct value value = formula_evaluate(formula, operands);
	AUTO_FREE char *same = formula_substitute(formula, names);

	REQUIRE(value.missing || isfinite(value.number));
	REQUIRE(strcasecmp(same, text) == 0);
}
