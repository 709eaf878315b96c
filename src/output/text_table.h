// The tables of the text format, and the cells that its summary shares with them.
#pragma once

#include "grid.h"
#include "report.h"

// Each needs at least one row. Metrics come with hints, and each row's functions under it.
void text_print_metrics(const struct report *report, FILE *out);
void text_print_counts(const struct report *report, FILE *out);
// A NULL row stands for all of them.
void text_print_functions(const struct report *report, const struct row *row, FILE *out);

char *text_row_label(const struct report *report, const struct row *row); // to be freed
void text_add_value(struct grid *grid, struct value value, int decimals);
void text_add_count(struct grid *grid, struct value value); // every digit, in threes
// 100 only when next to nothing was scaled, and 0 only when nothing was counted.
int text_coverage_percent(double share);
