// Adds up a matrix. C stores it row by row, and a cache line holds 16 neighbouring cells: a walk
// along a row uses all 16, and a walk down a column uses one before the line is evicted.
#include "lesson.h"

enum { SIDE = 2048 };

// `volatile` keeps the loads in the order written. Without it, gcc -O3 swaps the two loops.
typedef volatile uint32_t matrix_row[SIDE];

static void *fill_matrix(void)
{
	matrix_row *matrix = lesson_memory(SIDE * sizeof *matrix);

	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			matrix[row][column] = row + column;
	return (void *)matrix;
}

static uint64_t sum_by_rows(void *data)
{
	matrix_row *matrix = data;
	uint64_t sum = 0;

	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			sum += matrix[row][column];
	return sum;
}

static uint64_t sum_by_columns(void *data)
{
	matrix_row *matrix = data;
	uint64_t sum = 0;

	for (int column = 0; column < SIDE; column++)
		for (int row = 0; row < SIDE; row++)
			sum += matrix[row][column];
	return sum;
}

const struct lesson order_lesson = {
	.name = "order",
	.topic = "cache lines: a matrix by rows or by columns",
	.fast = { "rows", fill_matrix, sum_by_rows },
	.slow = { "columns", fill_matrix, sum_by_columns },
};
