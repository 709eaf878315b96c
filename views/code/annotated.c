#include "annotated.h"

double annotated_whole(const struct profile *profile, unsigned event)
{
	double whole = 0;

	FOR_EACH (entry, &profile->entries)
		whole += entry->percent[event];
	return whole;
}

static bool is_same_source(const struct listing_line *a, const struct listing_line *b)
{
	return a->file && b->file && a->line == b->line && strcmp(a->file, b->file) == 0;
}

static void add_lines(struct annotated *annotated, const struct listing *listing)
{
	FOR_EACH (line, &listing->lines) {
		if (line->file && (line == listing->lines.items || !is_same_source(line, line - 1)))
			*ARRAY_ADD(&annotated->code) = (struct annotated_line){ line, true };
		*ARRAY_ADD(&annotated->code) = (struct annotated_line){ line };
	}
}

static int compare_offset(const void *offset, const void *item)
{
	const struct annotated_line *shown = item;
	uint64_t wanted = *(const uint64_t *)offset;

	if (wanted < shown->line->offset)
		return -1;
	return shown->is_source || wanted >= shown->line->offset + shown->line->size;
}

static struct annotated_line *source_total(struct annotated *annotated,
					   const struct listing_line *line)
{
	FOR_EACH (known, &annotated->hottest)
		if (is_same_source(known->line, line))
			return known;

	struct annotated_line *fresh = ARRAY_ADD(&annotated->hottest);
	*fresh = (struct annotated_line){ line, true };
	return fresh;
}

static void charge(struct annotated *annotated, const struct profile_entry *entry,
		   const double wholes[])
{
	struct annotated_line *shown =
		bsearch(&entry->offset, annotated->code.items, annotated->code.count, sizeof *shown,
			compare_offset);
	struct annotated_line *source =
		shown && shown->line->file ? source_total(annotated, shown->line) : NULL;

	for (unsigned event = 0; shown && event < MAX_SAMPLE_EVENTS; event++) {
		double percent =
			wholes[event] > 0 ? 100 * entry->percent[event] / wholes[event] : 0;

		shown->percent[event] += percent;
		if (source)
			source->percent[event] += percent;
	}
}

static int compare_heat(const void *left, const void *right, void *event)
{
	const struct annotated_line *a = left, *b = right;
	double x = a->percent[*(unsigned *)event], y = b->percent[*(unsigned *)event];

	return x != y ? (x < y) - (x > y) : (a->line > b->line) - (a->line < b->line);
}

struct annotated *annotated_create(const struct listing *listing, const struct profile *profile,
				   unsigned event)
{
	struct annotated *annotated = NEW(struct annotated);
	double wholes[MAX_SAMPLE_EVENTS];

	add_lines(annotated, listing);
	if (!annotated->code.items)
		return annotated;
	for (unsigned i = 0; i < MAX_SAMPLE_EVENTS; i++)
		wholes[i] = annotated_whole(profile, i);
	FOR_EACH (entry, &profile->entries)
		charge(annotated, entry, wholes);
	if (annotated->hottest.count > 1)
		qsort_r(annotated->hottest.items, annotated->hottest.count,
			sizeof *annotated->hottest.items, compare_heat, &event);
	return annotated;
}

void annotated_destroy(struct annotated *annotated)
{
	if (!annotated)
		return;
	free(annotated->code.items);
	free(annotated->hottest.items);
	free(annotated);
}
