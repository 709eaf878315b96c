#include "turns.h"

#include "kernel/kernel.h"

// Near the kernel's own. Longer where changing turns would take more than one part in so many.
enum { TURN_NS = 4000000, BUDGET_PARTS = 50 };

// Events in fixed counters may let more fit than there is room, and the NMI watchdog one fewer.
// A trial would tell of only one kind of core, so on a hybrid CPU the kernel keeps the turns.
static bool may_be_crowded(const struct schema *schema)
{
	unsigned needed = 0, room = schema->kinds.count == 1 ? schema->kinds.items[0].counters : 0;

	FOR_EACH (counter, &schema->counters)
		needed += counter->hardware;
	return room && needed >= room;
}

static bool fits(struct groups *trial, struct turn turn, unsigned counters)
{
	struct reading readings[MAX_COUNTERS];

	groups_take_turn(trial, turn);
	groups_read(trial, readings);
	groups_read(trial, readings);
	for (unsigned i = 0; i < counters; i++)
		if (!groups_refused(trial, i) && readings[i].running_ns < readings[i].enabled_ns)
			return false;
	return true;
}

static struct turn with_next_group(const struct plan *plan, struct turn turn)
{
	unsigned counters = plan->schema->counters.count;
	unsigned next = (turn.first + turn.count) % counters;

	for (unsigned i = next;
	     i < counters && plan->counters[i].group == plan->counters[next].group; i++)
		turn.count++;
	return turn;
}

static unsigned longest_turn(const struct plan *plan, struct groups *trial, unsigned first)
{
	unsigned counters = plan->schema->counters.count;
	struct turn turn = with_next_group(plan, (struct turn){ first });

	while (turn.count < counters && fits(trial, with_next_group(plan, turn), counters))
		turn = with_next_group(plan, turn);
	return turn.count;
}

struct turns turns_plan(const struct plan *plan)
{
	struct turns turns = { .counters = plan->schema->counters.count };
	struct error ignored; // opening the command's events will tell

	if (!may_be_crowded(plan->schema))
		return turns;

	AUTO(groups)
	struct groups *trial = groups_open(plan, (struct group_target){ .cpu = -1 }, &ignored);

	if (!trial || fits(trial, turns.now, turns.counters))
		return turns;
	for (unsigned first = 0; !turns.lengths[first];
	     first = (first + turns.lengths[first]) % turns.counters)
		turns.lengths[first] = longest_turn(plan, trial, first);
	if (turns.lengths[0] < turns.counters)
		turns.now.count = turns.lengths[0];
	return turns;
}

struct turn turns_next(const struct turns *turns)
{
	unsigned first = (turns->now.first + turns->now.count) % turns->counters;

	return (struct turn){ first, turns->lengths[first] };
}

// Turns vary by a quarter either way, so as not to keep step with a program that repeats itself.
void turns_schedule(struct turns *turns, uint64_t cost_ns)
{
	uint64_t ns = MAX(TURN_NS, cost_ns * BUDGET_PARTS);

	turns->due_ns = kernel_now_ns() + ns * (75 + rand_r(&turns->seed) % 51) / 100;
}
