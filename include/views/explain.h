// What a metric means, in words: for the Explain view and for --explain.
#pragma once

#include "model/table.h"

// Unwrapped paragraphs, one a line, to be freed; ui/wrap.h wraps them. With a `table` and one of
// its rows, the text also has that row's numbers and its hint. Both may be NULL.
char *explain_metric(const struct schema *schema, size_t metric, const struct table *table,
		     const struct row *row);
