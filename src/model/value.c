#include "model/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const reason_names[REASON_COUNT] = {
	[REASON_NONE] = "",
	[REASON_IDLE] = "idle",
	[REASON_NOT_COUNTED] = "not-counted",
	[REASON_DENIED] = "denied",
	[REASON_UNSUPPORTED] = "unsupported",
};

static const char *const short_reasons[REASON_COUNT][2] = {
	[REASON_IDLE] = { "idle", "-" },
	[REASON_NOT_COUNTED] = { "uncnt", "n/c" },
	[REASON_DENIED] = { "deny", "no" },
	[REASON_UNSUPPORTED] = { "unsup", "n/a" },
};

static const char *format_reason(enum reason reason, int width, char out[VALUE_TEXT_SIZE])
{
	const char *word = reason_names[reason];

	for (int i = 0; i < 2 && (int)strlen(word) > width; i++)
		word = short_reasons[reason][i];
	snprintf(out, VALUE_TEXT_SIZE, "%s", (int)strlen(word) <= width ? word : "-");
	return out;
}

static bool fits(double number, int decimals, const char *suffix, int width, char *out)
{
	for (; decimals >= 0; decimals--) {
		// A small negative estimate would print as "-0.0".
		double shown = number < 0 && number > -0.5 * pow(10, -decimals) ? 0 : number + 0.0;

		if (snprintf(out, VALUE_TEXT_SIZE, "%.*f%s", decimals, shown, suffix) <= width)
			return true;
	}
	return false;
}

const char *value_format(struct value value, int decimals, int width, char out[VALUE_TEXT_SIZE])
{
	static const char *const suffixes[] = { "k", "M", "G", "T", "P", "E" };
	double number = value.number;

	width = width < 1 ? 1 : width >= VALUE_TEXT_SIZE ? VALUE_TEXT_SIZE - 1 : width;
	if (value.missing)
		return format_reason(value.missing, width, out);
	if (fits(number, decimals, "", width, out))
		return out;
	for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
		number /= 1000;
		if (fabs(number) < 0.95)
			break;
		if (fabs(number) < 999.5 &&
		    fits(number, fabs(number) < 9.995 ? 2 : fabs(number) < 99.95, suffixes[i],
			 width, out))
			return out;
	}
	if (snprintf(out, VALUE_TEXT_SIZE, "%.0e", value.number) > width)
		snprintf(out, VALUE_TEXT_SIZE, "#");
	return out;
}
