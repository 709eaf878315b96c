#include "base/error.h"

#include "base/format.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

bool fail(struct error *err, int errnum, const char *format, ...)
{
	struct error fresh = { .errnum = errnum };

	FORMAT_INTO(fresh.cause, format);
	*err = fresh;
	return false;
}

bool fail_usage(struct error *err, const char *format, ...)
{
	struct error fresh = { .usage = true };

	FORMAT_INTO(fresh.cause, format);
	*err = fresh;
	return false;
}

bool error_suggest(struct error *err, const char *format, ...)
{
	FORMAT_INTO(err->remedy, format);
	return false;
}

bool error_suggest_choices(struct error *err, const char *remedy, const char *const names[],
			   size_t count)
{
	char list[sizeof err->remedy];

	return error_suggest(err, remedy, text_join_choices(list, sizeof list, names, count));
}

bool error_prefix(struct error *err, const char *format, ...)
{
	char cause[sizeof err->cause], prefix[sizeof err->cause / 2];

	FORMAT_INTO(prefix, format);
	snprintf(cause, sizeof cause, "%s: %s", prefix, err->cause);
	memcpy(err->cause, cause, sizeof cause);
	return false;
}

const char *error_line(const struct error *err, char line[ERROR_LINE_SIZE])
{
	char raw[ERROR_LINE_SIZE];

	snprintf(raw, sizeof raw, "%s%s%s%s%s", err->cause, err->errnum ? ": " : "",
		 err->errnum ? strerror(err->errnum) : "", *err->remedy ? "; " : "", err->remedy);
	return text_clean_into(line, ERROR_LINE_SIZE, raw);
}
