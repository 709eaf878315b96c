// A row's hottest functions: one in its table, and a few in a pane below.
#pragma once

#include "sheet.h"

void hot_function_draw(struct area cell, struct sheet *sheet, const struct row *row);

// The lines that the pane should get out of `height`, with its title; 0 for no pane.
int functions_height(const struct dashboard *dashboard, int height);
// `row` may be NULL. By PROFILE_PROCESS, it lists who ran instead.
void functions_draw(struct area area, struct sheet *sheet, const struct row *row,
		    enum profile_key key);
// One line of such a pane. `detail` may be NULL.
void share_draw(struct area line, double percent, enum style style, const char *name,
		const char *detail);
