// Puts openings in groups. The events of a metric share a group, and groups that share an event
// are merged while the kernel would still schedule them beside the NMI watchdog.
#include "draft.h"

static const struct opening *opening_at(const struct draft *draft, unsigned index)
{
	return &draft->resolver.openings.items[index];
}

struct bundle draft_openings_of(const struct draft *draft, const struct use *use)
{
	struct bundle all = { 0 };

	FOR_EACH (index, &use->quantities)
		FOR_EACH (opening, &draft->quantities.items[*index]->openings)
			if (!attr_is_software(&opening_at(draft, *opening)->attr))
				bundle_add(&all, *opening);
	return all;
}

// `slots` leads, and the events bound to it follow, so that a split can leave them together.
static int rank(const struct opening *opening)
{
	return opening->slots ? 0 : opening->bound ? 1 : 2;
}

static void put_in_order(const struct draft *draft, struct bundle *group)
{
	struct bundle ordered = { 0 };

	for (int wanted = 0; wanted <= 2; wanted++)
		FOR_EACH (member, group)
			if (rank(opening_at(draft, *member)) == wanted)
				bundle_add(&ordered, *member);
	free(group->items);
	*group = ordered;
}

static bool fits_kind(const struct draft *draft, const struct bundle *group, unsigned kind,
		      bool spare)
{
	struct perf_event_attr attrs[MAX_GROUP_EVENTS];
	size_t count = 0;

	FOR_EACH (member, group) {
		if (opening_at(draft, *member)->kind != kind)
			continue;
		if (count == MAX_GROUP_EVENTS - 1)
			return false;
		attrs[count++] = opening_at(draft, *member)->attr;
	}
	if (count <= 1)
		return true;
	attrs[count] = machine_generic(&draft->resolver.planner->machine, kind, PERF_TYPE_HARDWARE,
				       PERF_COUNT_HW_CPU_CYCLES);
	attr_set_level(&attrs[count], LEVEL_USER);
	return probe_group(attrs, count + spare) == 0;
}

static bool fits(const struct draft *draft, struct bundle *group, bool spare)
{
	put_in_order(draft, group);
	for (unsigned kind = 0; kind < draft->resolver.planner->machine.kind_count; kind++)
		if (!fits_kind(draft, group, kind, spare))
			return false;
	return true;
}

static size_t overlap(const struct bundle *a, const struct bundle *b)
{
	size_t shared = 0;

	FOR_EACH (member, a)
		shared += bundle_has(b, *member);
	return shared;
}

static bool absorb(const struct draft *draft, struct bundle *group, const struct bundle *more)
{
	struct bundle both = { 0 };

	bundle_add_all(&both, group);
	bundle_add_all(&both, more);
	// A counter is kept spare, unless one metric needs them all.
	if (both.count > group->count && !fits(draft, &both, both.count > more->count)) {
		free(both.items);
		return false;
	}
	put_in_order(draft, &both);
	free(group->items);
	*group = both;
	return true;
}

// Merges it into the earliest of the first `count` groups with which it shares the most.
static bool merge(struct draft *draft, const struct bundle *bundle, size_t count)
{
	for (size_t shared = bundle->count; shared > 0; shared--)
		for (struct bundle *group = draft->groups.items;
		     group < draft->groups.items + count; group++)
			if (overlap(group, bundle) == shared && absorb(draft, group, bundle))
				return true;
	return false;
}

static bool is_placed(const struct draft *draft, unsigned opening)
{
	FOR_EACH (group, &draft->groups)
		if (bundle_has(group, opening))
			return true;
	return false;
}

// The least that can be opened of `opening`, whose leader, if it needs one, is among `company`.
static struct bundle with_leader(const struct draft *draft, unsigned opening,
				 const struct bundle *company)
{
	const struct opening *own = opening_at(draft, opening);
	struct bundle least = { 0 };

	FOR_EACH (member, company) {
		const struct opening *other = opening_at(draft, *member);

		if (own->bound && other->slots && other->kind == own->kind &&
		    other->attr.exclude_user == own->attr.exclude_user &&
		    other->attr.exclude_kernel == own->attr.exclude_kernel)
			bundle_add(&least, *member);
	}
	bundle_add(&least, opening);
	return least;
}

// Gives each opening a place, filling one new group after another.
static void place_in_pieces(struct draft *draft, const struct bundle *bundle)
{
	size_t first_new = draft->groups.count;

	FOR_EACH (member, bundle) {
		if (is_placed(draft, *member))
			continue;

		struct bundle piece = with_leader(draft, *member, bundle);
		size_t count = draft->groups.count;
		if ((count > 0 && merge(draft, &piece, count)) ||
		    (count > first_new && absorb(draft, &draft->groups.items[count - 1], &piece)))
			free(piece.items);
		else
			*ARRAY_ADD(&draft->groups) = piece;
	}
}

static void place_together(struct draft *draft, struct bundle bundle)
{
	if (bundle.count > 0 &&
	    !(draft->groups.count && merge(draft, &bundle, draft->groups.count))) {
		if (fits(draft, &bundle, false)) {
			*ARRAY_ADD(&draft->groups) = bundle;
			return;
		}
		place_in_pieces(draft, &bundle);
	}
	free(bundle.items);
}

// A later metric may have bridged two groups that shared nothing when they were made.
static void merge_groups(struct draft *draft)
{
	struct bundles *groups = &draft->groups;

	for (size_t i = groups->count; i-- > 1;) {
		if (!merge(draft, &groups->items[i], i))
			continue;
		free(groups->items[i].items);
		groups->count--;
		memmove(&groups->items[i], &groups->items[i + 1],
			(groups->count - i) * sizeof *groups->items);
	}
}

// Software events always run, so one group, which is one read, holds many.
static void place_software(struct draft *draft, unsigned opening, int *group)
{
	if (*group < 0 || draft->groups.items[*group].count == MAX_GROUP_EVENTS) {
		*group = (int)draft->groups.count;
		(void)ARRAY_ADD(&draft->groups);
	}
	bundle_add(&draft->groups.items[*group], opening);
}

void draft_group(struct draft *draft)
{
	int software = -1;

	FOR_EACH (use, &draft->uses)
		if (use->countable && !use->loose)
			place_together(draft, draft_openings_of(draft, use));
	merge_groups(draft);
	for (unsigned i = 0; i < draft->quantities.count; i++) {
		const struct quantity *quantity = draft->quantities.items[i];

		if (!quantity->used && !quantity->listed)
			continue;

		struct bundle own =
			draft_openings_of(draft, &(struct use){ .quantities = { &i, 1, 1 } });
		place_in_pieces(draft, &own);
		free(own.items);
		FOR_EACH (opening, &quantity->openings)
			if (!is_placed(draft, *opening))
				place_software(draft, *opening, &software);
	}
}
