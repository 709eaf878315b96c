#include "ui/widgets.h"

enum { WHEEL_LINES = 3 };

static size_t last_top(const struct list *list)
{
	return list->count - MIN(list->count, (size_t)MAX(list->area.height, 1));
}

void list_layout_text(struct list *list, struct area area, size_t count)
{
	list->area = area;
	list->count = count;
	list->top = MIN(list->top, last_top(list));
	list->end = MIN(count, list->top + area.height);
}

void list_layout(struct list *list, struct area area, size_t count)
{
	size_t height = MAX(area.height, 1);

	list->selected = count ? MIN(list->selected, count - 1) : 0;
	list->top = MIN(list->top, list->selected);
	if (list->selected >= list->top + height)
		list->top = list->selected - height + 1;
	list_layout_text(list, area, count);
}

// Moves *position between 0 and `last`. False if the key moves nothing.
static bool move_by_key(const struct list *list, int key, size_t *position, size_t last)
{
	long page = MAX(list->area.height - 1, 1), all = (long)list->count;
	const struct {
		int key;
		long step;
	} moves[] = {
		{ INPUT_UP, -1 },
		{ INPUT_DOWN, 1 },
		{ INPUT_WHEEL_UP, -WHEEL_LINES },
		{ INPUT_WHEEL_DOWN, WHEEL_LINES },
		{ INPUT_PAGE_UP, -page },
		{ INPUT_PAGE_DOWN, page },
		{ INPUT_HOME, -all },
		{ INPUT_END, all },
	};

	for (size_t i = 0; i < COUNT_OF(moves); i++) {
		if (moves[i].key == key) {
			*position = MIN((size_t)MAX((long)*position + moves[i].step, 0), last);
			return true;
		}
	}
	return false;
}

bool list_input(struct list *list, struct input input)
{
	if (input.key != INPUT_CLICK)
		return move_by_key(list, input.key, &list->selected, MAX(list->count, 1) - 1);

	size_t clicked = list->top + (input.y - list->area.y);
	if (!area_contains(list->area, input.x, input.y) || clicked >= list->count)
		return false;
	list->selected = clicked;
	return true;
}

bool list_scroll(struct list *list, struct input input)
{
	return move_by_key(list, input.key, &list->top, last_top(list));
}
