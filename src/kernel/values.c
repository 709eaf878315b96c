#include "kernel/values.h"

#include "base/format.h"
#include "base/text.h"
#include "kernel/kernel.h"

#include <limits.h>

long long kernel_read_integer(long long otherwise, const char *path_format, ...)
{
	AUTO_FREE char *path = FORMAT_NEW(path_format);
	AUTO_FREE char *text = kernel_read("%s", path);
	long long number;

	return text && text_to_integer(text, LLONG_MIN, LLONG_MAX, &number) ? number : otherwise;
}

struct ranges kernel_read_ranges(const char *path_format, ...)
{
	AUTO_FREE char *path = FORMAT_NEW(path_format);
	AUTO_FREE char *text = kernel_read("%s", path);
	struct ranges ranges = { 0 };
	struct error ignored;

	if (text && !ranges_parse(&ranges, text, &ignored))
		ranges_clear(&ranges);
	return ranges;
}
