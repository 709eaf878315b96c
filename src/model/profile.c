#include "window.h"

#include "base/arena.h"
#include "base/map.h"

enum { FEW_ENTRIES = 32 };

struct slot {
	uint64_t key[2];
	size_t entry;		    // index
	const struct hit *last_hit; // so that recursion adds to `inclusive` once
};

struct builder {
	const struct window *window;
	const struct profile_query *query;
	struct profile *profile;
	struct map *slots;
	struct objalloc *arena;
	double whole[MAX_SAMPLE_EVENTS];
};

static struct profile_entry identify(const struct builder *builder, const struct hit *hit,
				     unsigned index, uint64_t key[2])
{
	const struct frame *frame = &hit->sample->frames[index];
	enum profile_key by = builder->query->key;
	struct profile_entry entry = { .module = frame->module };

	if (by == PROFILE_PROCESS) {
		key[0] = key[1] = hit->process->id;
		return (struct profile_entry){ .process = hit->process };
	}
	if (by != PROFILE_MODULE)
		entry.function = window_function(builder->window, hit->sample, index);
	entry.offset = by == PROFILE_OFFSET ? frame->offset : 0;
	// The kernel is one row, though each BPF program and each reading of its symbols is a
	// module.
	key[0] = by == PROFILE_MODULE && frame->module->kernel ? hash_string(frame->module->name, 0)
							       : (uintptr_t)frame->module;
	key[1] = by == PROFILE_OFFSET ? frame->offset : (uintptr_t)entry.function;
	return entry;
}

// Until finish(), `percent` and `inclusive` hold weights.
static void charge(struct builder *builder, const struct hit *hit, unsigned index, bool self)
{
	const struct frame *frame = &hit->sample->frames[index];
	enum level level = builder->query->level;
	uint64_t key[2];

	if (level != LEVEL_ALL && frame->module->kernel != (level == LEVEL_KERNEL))
		return;

	struct profile_entry fresh = identify(builder, hit, index, key);
	struct slot *slot = map_find(builder->slots, key);
	if (!slot) {
		slot = arena_allocate(builder->arena, sizeof *slot);
		*slot = (struct slot){ { key[0], key[1] }, builder->profile->entries.count };
		map_add(builder->slots, slot);
		*ARRAY_ADD(&builder->profile->entries) = fresh;
	}
	if (slot->last_hit == hit)
		return;
	slot->last_hit = hit;

	struct profile_entry *entry = &builder->profile->entries.items[slot->entry];
	entry->inclusive[hit->event] += hit->weight;
	if (self) {
		entry->percent[hit->event] += hit->weight;
		entry->samples[hit->event] += hit->sample->count;
	}
}

static bool is_subject(const struct builder *builder, const struct sample *sample, unsigned index)
{
	const struct function *subject = builder->query->function;

	return sample->frames[index].module == subject->module &&
	       window_function(builder->window, sample, index) == subject;
}

static void add_neighbours(struct builder *builder, const struct hit *hit)
{
	const struct sample *sample = hit->sample;
	int step = builder->query->relation == RELATION_CALLERS ? 1 : -1;

	for (int i = 0; i < sample->depth; i++)
		if (i + step >= 0 && i + step < sample->depth && is_subject(builder, sample, i))
			charge(builder, hit, i + step, true);
}

static void add_hit(struct builder *builder, const struct hit *hit)
{
	const struct profile_query *query = builder->query;
	const struct sample *sample = hit->sample;

	builder->whole[hit->event] += hit->weight;
	builder->profile->samples[hit->event] += sample->count;
	// A stand-in's code has no known mappings, so its stacks end early with any compiler flags.
	if (sample->cut && hit->event == query->event && !process_is_standin(hit->process))
		builder->profile->cut_stacks += sample->count;

	if (query->function && query->relation != RELATION_SELF) {
		add_neighbours(builder, hit);
	} else if (!query->function || is_subject(builder, sample, 0)) {
		bool callers = query->inclusive && query->key == PROFILE_FUNCTION;

		for (int i = 0; i < (callers ? sample->depth : 1); i++)
			charge(builder, hit, i, i == 0);
	}
}

static int compare_entries(const void *left, const void *right, void *event)
{
	const struct profile_entry *a = left, *b = right;
	unsigned by = *(unsigned *)event;

	if (a->percent[by] != b->percent[by])
		return a->percent[by] < b->percent[by] ? 1 : -1;
	if (a->inclusive[by] != b->inclusive[by])
		return a->inclusive[by] < b->inclusive[by] ? 1 : -1;
	if (a->process && b->process)
		return (a->process->id > b->process->id) - (a->process->id < b->process->id);

	int order = compare_code(a->module, a->function, b->module, b->function);
	return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

// Most functions have a sample or two, and to put those in order takes comparing their names.
static void keep_hottest(struct profile *profile, size_t most, unsigned event)
{
	struct profile_entry *entries = profile->entries.items;
	size_t kept = 0;

	for (size_t i = 0; i < profile->entries.count; i++) {
		if (kept == most && compare_entries(&entries[i], &entries[most - 1], &event) > 0)
			continue;

		struct profile_entry entry = entries[i];
		size_t at = kept < most ? kept++ : most - 1;

		for (; at > 0 && compare_entries(&entry, &entries[at - 1], &event) < 0; at--)
			entries[at] = entries[at - 1];
		entries[at] = entry;
	}
	profile->entries.count = kept;
}

static void finish(const struct builder *builder)
{
	struct profile *profile = builder->profile;
	unsigned by = MIN(builder->query->event, MAX_SAMPLE_EVENTS - 1);
	size_t most = builder->query->most;

	if (most > 0 && most <= FEW_ENTRIES)
		keep_hottest(profile, most, by);
	else if (profile->entries.count > 1)
		qsort_r(profile->entries.items, profile->entries.count,
			sizeof *profile->entries.items, compare_entries, &by);
	if (most > 0)
		profile->entries.count = MIN(profile->entries.count, most);
	FOR_EACH (entry, &profile->entries) {
		for (int event = 0; event < MAX_SAMPLE_EVENTS; event++) {
			if (builder->whole[event] <= 0)
				continue;
			entry->percent[event] = 100 * entry->percent[event] / builder->whole[event];
			entry->inclusive[event] =
				100 * entry->inclusive[event] / builder->whole[event];
		}
	}
}

struct profile *profile_build(const struct window *window, const struct profile_query *query)
{
	struct hits hits = window_hits(window, query->row);
	struct builder builder = { window, query, NEW(struct profile) };

	builder.profile->seconds = window->seconds;
	if (hits.count == 0)
		return builder.profile;
	builder.slots = map_create(MAP_PAIR, NULL);
	builder.arena = arena_create();
	FOR_EACH (hit, &hits)
		add_hit(&builder, hit);
	finish(&builder);
	map_destroy(builder.slots);
	arena_destroy(builder.arena);
	return builder.profile;
}

void profile_destroy(struct profile *profile)
{
	if (profile)
		free(profile->entries.items);
	free(profile);
}
