#include "menu.h"

#include "state.h"

struct menu {
	struct view view;
	const struct menu_ops *ops;
	struct menu_items choices;
	struct list list;
	bool placed;  // on the current choice
	size_t typed; // how much of the selected name has been typed
};

void menu_open(struct dashboard *dashboard, const struct menu_ops *ops)
{
	struct menu *menu = view_push(dashboard, &menu_view);

	menu->ops = ops;
}

static struct menu *refreshed(void *view)
{
	struct menu *menu = view;

	menu->choices.count = 0;
	menu->ops->list(menu->view.dashboard, &menu->choices);
	for (size_t i = 0; i < menu->choices.count && !menu->placed; i++)
		if (menu->choices.items[i].current)
			menu->list.selected = i;
	menu->placed = menu->choices.count > 0;
	list_layout(&menu->list, menu->list.area, menu->choices.count);
	return menu;
}

static void draw(struct view *view, struct area area)
{
	struct menu *menu = refreshed(view);

	menu_draw(&menu->list, area, menu->ops->title, menu->choices.items, menu->choices.count);
}

static void choose(void *view)
{
	struct menu *menu = refreshed(view);
	struct dashboard *dashboard = menu->view.dashboard;
	const struct menu_ops *ops = menu->ops;
	size_t index = menu->list.selected, count = menu->choices.count;

	view_pop(dashboard);
	if (index < count)
		ops->choose(dashboard, index);
}

// Moves to a name that starts as the selected one does for `typed` letters, and goes on with `key`.
static bool go_to_letter(struct menu *menu, size_t typed, int key)
{
	const struct menu_item *items = menu->choices.items;
	size_t count = menu->choices.count, from = menu->list.selected;

	for (size_t step = 0; step < count; step++) {
		size_t index = (from + step + (typed == 0)) % count;
		const char *name = items[index].name;

		if (strncmp(name, items[from].name, typed) == 0 && strlen(name) > typed &&
		    name[typed] == key) {
			menu->list.selected = index;
			menu->typed = typed + 1;
			return true;
		}
	}
	return false;
}

static bool take_input(struct view *view, struct input input)
{
	struct menu *menu = refreshed(view);
	size_t typed = menu->typed;

	menu->typed = 0;
	if (input.key != INPUT_CLICK)
		return list_input(&menu->list, input) || go_to_letter(menu, typed, input.key) ||
		       go_to_letter(menu, 0, input.key);
	if (list_input(&menu->list, input))
		choose(menu);
	else
		view_pop(view->dashboard);
	return true;
}

static void close_menu(struct view *view)
{
	free(((struct menu *)view)->choices.items);
}

static const struct binding menu_keys[] = {
	{ { INPUT_ENTER },
	  "Choose",
	  "Choose; arrows, or typing its name, move to a choice",
	  choose },
	{ { 0 } },
};

const struct view_ops menu_view = {
	.name = "Menus",
	.size = sizeof(struct menu),
	.keys = menu_keys,
	.overlay = true,
	.draw = draw,
	.input = take_input,
	.close = close_menu,
};
