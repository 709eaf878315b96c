// Numbers and names as tables show them.
#pragma once

#include "sheet.h"

// "~" if little of it was counted, and else "".
const char *rough_mark(struct value value);
// Fills `cell`: a "~" if little of it was counted, the number at the right, and its grade's mark.
void value_draw(struct area cell, const struct metric *metric, struct value value, bool totals);
// The same for a row's metric, or for its change if the sheet has a baseline.
void metric_draw(struct area cell, const struct sheet *sheet, const struct row *row, size_t metric);

// True of CPU%, of which a whole CPU is 100.
bool metric_is_load(const struct metric *metric);
// The least that the top of its chart stands for, so that a harmless value looks small; or 0.
double metric_scale(const struct metric *metric);

// The name of a row of tasks, with its place in a tree and the parent of exited processes.
void name_draw(struct area cell, const struct sheet *sheet, const struct row *row);
// "25ms", "0.4s", "12s", "3m05s", "2h10m". Returns `out`.
const char *duration_format(double seconds, char out[VALUE_TEXT_SIZE]);
// "2027-01-02 15:04:05" in local time. Returns `out`.
const char *clock_format(double time, char out[VALUE_TEXT_SIZE]);
