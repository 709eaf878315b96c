// A box of choices over the current view.
#pragma once

#include "views/view.h"

struct menu_items {
	struct menu_item *items;
	size_t count, capacity;
};

struct menu_ops {
	const char *title;
	// Called for each frame and key, since the choices may come late. Strings are borrowed.
	void (*list)(struct dashboard *dashboard, struct menu_items *items);
	void (*choose)(struct dashboard *dashboard, size_t index); // the menu has closed by then
};

void menu_open(struct dashboard *dashboard, const struct menu_ops *ops);
