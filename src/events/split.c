// Splits a group that never gets on the PMU.
#include "events/plan.h"

#include "model/formula.h"

// Which sides of a cut in the counters first..end a metric reads: a bit for each.
static unsigned sides_read(const struct schema *schema, const struct metric *metric, size_t first,
			   size_t cut, size_t end)
{
	unsigned sides = 0;

	FOR_EACH (term, &metric->terms)
		for (int kind = 0; kind < MAX_CORE_KINDS; kind++) {
			const struct expression *part = &schema->terms.items[*term].parts[kind];

			for (size_t i = 0; part->formula && i < formula_name_count(part->formula);
			     i++) {
				struct operand operand = part->operands[i];

				if (operand.kind == OPERAND_COUNTER && operand.index >= first &&
				    operand.index < end)
					sides |= operand.index < cut ? 1 : 2;
			}
		}
	return sides;
}

// Parted metrics count most, and then the size of the larger half.
static size_t cost_of_cut(const struct schema *schema, size_t first, size_t cut, size_t end)
{
	size_t parted = 0;

	FOR_EACH (metric, &schema->metrics)
		parted += !metric->hidden && sides_read(schema, metric, first, cut, end) == 3;
	return parted * MAX_COUNTERS + MAX(cut - first, end - cut);
}

bool plan_split_group(struct plan *plan, unsigned group)
{
	size_t count = plan->schema->counters.count, first = count, end = 0, best = 0;
	size_t least = SIZE_MAX;
	unsigned unused = 0;

	for (size_t i = 0; i < count; i++) {
		unused = MAX(unused, plan->counters[i].group + 1);
		if (plan->counters[i].group == group) {
			first = MIN(first, i);
			end = i + 1;
		}
	}
	for (size_t cut = end; cut > first + 1 && !plan->counters[--cut].bound;) {
		size_t cost = cost_of_cut(plan->schema, first, cut, end);

		if (cost < least) {
			least = cost;
			best = cut;
		}
	}
	for (size_t i = best; best > 0 && i < end; i++)
		plan->counters[i].group = unused;
	return best > 0;
}
