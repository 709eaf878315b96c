// What the user can do to any table: move, sort and scroll sideways.
#include "state.h"

static void sort_by(struct sheet *sheet, const struct column *column)
{
	// Choosing a column is asking who leads it.
	string_set(&sheet->order->sort, column->sort);
	sheet->order->reverse = false;
	sheet->columns.scroll = 0;
	dashboard_changed(sheet->dashboard);
}

static void move_sort(struct sheet *sheet, int step)
{
	const struct columns *columns = &sheet->columns;
	int count = (int)columns->all.count;

	for (int i = 1; i <= count; i++) {
		const struct column *column =
			&columns->all.items[(MAX(columns->sorted, 0) + count + i * step) % count];

		if (column->sort) {
			sort_by(sheet, column);
			return;
		}
	}
}

static void sort_left(void *sheet)
{
	move_sort(sheet, -1);
}

static void sort_right(void *sheet)
{
	move_sort(sheet, 1);
}

static void reverse(void *context)
{
	struct sheet *sheet = context;

	sheet->order->reverse = !sheet->order->reverse;
	dashboard_changed(sheet->dashboard);
}

static void scroll_left(void *context)
{
	struct sheet *sheet = context;

	sheet->columns.scroll = MAX(sheet->columns.scroll - 1, 0);
}

static void scroll_right(void *context)
{
	struct sheet *sheet = context;

	sheet->columns.scroll += sheet->columns.more;
}

const struct binding sheet_keys[] = {
	{ { INPUT_UP, INPUT_DOWN }, NULL, "Select a row; so do PgUp, PgDn, End and the mouse" },
	{ { INPUT_HOME }, NULL, "Select the top row, whichever that becomes" },
	{ { '<', ',' }, NULL, "Sort by the column to the left", sort_left },
	{ { '>', '.' }, "Sort", "Sort by the column to the right; or click a title", sort_right },
	{ { 'R' }, NULL, "Reverse the order", reverse },
	{ { INPUT_RIGHT }, NULL, "Scroll to the columns that do not fit", scroll_right },
	{ { INPUT_LEFT }, NULL, "Scroll back", scroll_left },
	{ { 0 } },
};

static bool click_title(struct sheet *sheet, struct input input)
{
	const struct column *column = columns_at(&sheet->columns, input.x, input.y);

	if (!column || !column->sort)
		return false;
	if (column - sheet->columns.all.items == sheet->columns.sorted)
		reverse(sheet);
	else
		sort_by(sheet, column);
	return true;
}

bool sheet_input(struct sheet *sheet, struct input input)
{
	if (input.key == INPUT_CLICK && click_title(sheet, input))
		return true;
	// Keys may come faster than frames, so the rows may have changed since they were drawn.
	list_layout(&sheet->list, sheet->list.area, sheet->table->rows.count);
	if (!list_input(&sheet->list, input))
		return false;
	if (input.key == INPUT_HOME || !sheet_selected(sheet))
		sheet_rest_on_top(sheet);
	else
		sheet_select(sheet, sheet->list.selected);
	return true;
}
