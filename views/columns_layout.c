// Which columns fit the screen, and how wide each is.
#include "columns.h"

enum { NAME_SHARE = 3 }; // spare width goes to names this many times as fast as to the others

// Sideways scrolling trades these for the ones that did not fit.
static bool scrolls(const struct columns *columns, const struct column *column)
{
	return column - columns->all.items != columns->sorted && column->kind != COLUMN_NUMBER &&
	       column->kind < COLUMN_HINT;
}

static long rank_of(const struct columns *columns, const struct column *column)
{
	long tier = column->kind == COLUMN_NAME			     ? 2
		    : column - columns->all.items == columns->sorted ? 1
								     : 0;

	return (tier << 33) + column->priority;
}

static int compare_ranks(const void *left, const void *right, void *columns)
{
	const struct column *a = *(struct column *const *)left, *b = *(struct column *const *)right;
	long difference = rank_of(columns, b) - rank_of(columns, a);

	return difference ? (difference > 0 ? 1 : -1) : (int)(a - b);
}

// Returns the width that is left.
static int choose(struct columns *columns, struct column *const ranked[], int room)
{
	int skip = columns->scroll;

	columns->more = false;
	for (size_t i = 0; i < columns->all.count; i++) {
		struct column *column = ranked[i];
		bool optional = scrolls(columns, column);

		column->width = 0;
		if (optional && skip-- > 0)
			continue;
		// A narrow column never takes the place of a more important one.
		if (i == 0 || (column->least <= room && !(optional && columns->more)))
			column->width = MIN(column->least, room);
		columns->more |= optional && column->width == 0;
		room -= column->width;
	}
	return room;
}

static void widen(struct columns *columns, int spare)
{
	for (int round = 1, idle = 0; spare > 0 && idle < NAME_SHARE; round++) {
		idle++;
		FOR_EACH (column, &columns->all) {
			bool eager = column->kind >= COLUMN_NAME || column->kind == COLUMN_BAR;

			if (spare == 0 || column->width == 0 || column->width >= column->most ||
			    (!eager && round % NAME_SHARE != 0))
				continue;
			column->width++;
			spare--;
			idle = 0;
		}
	}
}

void columns_layout(struct columns *columns, struct area titles)
{
	size_t count = columns->all.count;
	AUTO_FREE struct column **ranked = xcalloc(count, sizeof *ranked);
	int x = 0;

	for (size_t i = 0; i < count; i++)
		ranked[i] = &columns->all.items[i];
	qsort_r(ranked, count, sizeof *ranked, compare_ranks, columns);

	// A wider screen or a smaller set may need less scrolling than was asked for.
	int asked = columns->scroll, spare;

	for (columns->scroll = 0;; columns->scroll++) {
		spare = choose(columns, ranked, titles.width);
		if (!columns->more || columns->scroll >= asked)
			break;
	}
	widen(columns, spare);
	columns->titles = titles;
	FOR_EACH (column, &columns->all) {
		column->x = x;
		x += column->width;
	}
}

const struct column *columns_at(const struct columns *columns, int x, int y)
{
	if (!area_contains(columns->titles, x, y))
		return NULL;
	x -= columns->titles.x;
	FOR_EACH (column, &columns->all)
		if (x >= column->x && x < column->x + column->width)
			return column;
	return NULL;
}
