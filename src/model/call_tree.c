#include "window.h"

#include "base/arena.h"
#include "base/map.h"

struct branch {
	uint64_t key[3]; // its parent, module and function
	struct call_node node;
};

struct call_tree {
	struct call_node root;
	struct objalloc *arena;
};

struct builder {
	struct call_tree *tree;
	struct map *branches;
	ARRAY(struct call_node *) nodes;
};

static struct call_node *child_of(struct builder *builder, struct call_node *parent,
				  const struct module *module, const struct function *function)
{
	struct branch fresh = { { (uintptr_t)parent, (uintptr_t)module, (uintptr_t)function },
				{ module, function, parent } };
	struct branch *branch = map_find(builder->branches, fresh.key);

	if (!branch) {
		branch = arena_copy(builder->tree->arena, &fresh, sizeof fresh);
		map_add(builder->branches, branch);
		*ARRAY_ADD(&builder->nodes) = &branch->node;
	}
	return &branch->node;
}

static void add_stack(struct builder *builder, const struct window *window, const struct hit *hit)
{
	struct call_node *node = &builder->tree->root;

	for (int i = hit->sample->depth - 1; i >= 0; i--)
		node = child_of(builder, node, hit->sample->frames[i].module,
				window_function(window, hit->sample, i));
	node->self_weight += hit->weight;
	node->self_samples += hit->sample->count;
	for (; node; node = node->parent) {
		node->weight += hit->weight;
		node->samples += hit->sample->count;
	}
}

static int compare_backwards(const void *left, const void *right)
{
	const struct call_node *a = *(struct call_node *const *)left;
	const struct call_node *b = *(struct call_node *const *)right;

	return compare_code(b->module, b->function, a->module, a->function);
}

struct call_node *call_tree_build(const struct window *window, const struct row *row,
				  unsigned event)
{
	struct hits hits = window_hits(window, row);
	struct builder builder = { NEW(struct call_tree), map_create(MAP_TRIPLE, NULL) };

	builder.tree->arena = arena_create();
	FOR_EACH (hit, &hits)
		if (hit->event == event)
			add_stack(&builder, window, hit);
	if (builder.nodes.count > 1)
		qsort(builder.nodes.items, builder.nodes.count, sizeof *builder.nodes.items,
		      compare_backwards);
	FOR_EACH (node, &builder.nodes) {
		(*node)->next_sibling = (*node)->parent->first_child;
		(*node)->parent->first_child = *node;
	}
	free(builder.nodes.items);
	map_destroy(builder.branches);
	return &builder.tree->root;
}

void call_tree_destroy(struct call_node *root)
{
	struct call_tree *tree = (struct call_tree *)root;

	if (tree)
		arena_destroy(tree->arena);
	free(tree);
}
