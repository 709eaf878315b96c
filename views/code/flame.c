// The flame graph, with the outermost callers at the top.
#include "code.h"

#include "base/map.h"

#include <math.h>

// A call that is wide enough to see.
struct box {
	const struct call_node *node;
	int depth, x, width;
};

// The way down to a call, which finds it again in the next tree. Its pointers are only compared.
struct path {
	int depth;
	struct {
		const struct module *module;
		const struct function *function;
	} steps[MAX_STACK_DEPTH];
};

struct flame {
	struct code_view code;
	struct profile *profile; // for its totals
	struct call_node *root;
	struct path cursor, zoom;
	ARRAY(struct box) boxes; // left to right within each depth
	const struct box *selected;
	struct list levels;
};

static void path_set(struct path *path, const struct box *box)
{
	const struct call_node *node = box->node;

	path->depth = MIN(box->depth, MAX_STACK_DEPTH);
	for (int depth = box->depth; depth-- > 0; node = node->parent) {
		if (depth < MAX_STACK_DEPTH) {
			path->steps[depth].module = node->module;
			path->steps[depth].function = node->function;
		}
	}
}

// The child of `node`, which is at `depth`, that the path goes on to. NULL if there is none.
static const struct call_node *path_step(const struct path *path, const struct call_node *node,
					 int depth)
{
	for (node = depth < path->depth ? node->first_child : NULL; node; node = node->next_sibling)
		if (node->module == path->steps[depth].module &&
		    node->function == path->steps[depth].function)
			return node;
	return NULL;
}

static void lay_out(struct flame *flame, const struct call_node *node, int depth, double x,
		    double width, bool on_zoom_path)
{
	const struct call_node *only = on_zoom_path ? path_step(&flame->zoom, node, depth) : NULL;
	int left = (int)lround(x), columns = (int)lround(x + width) - left;

	if (columns < 1 || node->weight <= 0)
		return;
	*ARRAY_ADD(&flame->boxes) = (struct box){ node, depth, left, columns };
	if (only) {
		lay_out(flame, only, depth + 1, x, width, true);
		return;
	}
	for (const struct call_node *child = node->first_child; child;
	     child = child->next_sibling) {
		double part = width * child->weight / node->weight;

		lay_out(flame, child, depth + 1, x, part, false);
		x += part;
	}
}

// The deepest box on the cursor's path. A box comes after its parent.
static const struct box *find_selected(const struct flame *flame)
{
	const struct call_node *wanted = flame->root;
	const struct box *found = NULL;

	FOR_EACH (box, &flame->boxes) {
		if (box->node == wanted) {
			found = box;
			wanted = path_step(&flame->cursor, box->node, box->depth);
		}
	}
	return found;
}

// Starts on the widest box of the function that the view was opened on.
static void aim_at_function(struct flame *flame)
{
	double widest = 0;

	FOR_EACH (box, &flame->boxes) {
		if (box->node->function == flame->code.function && box->node->weight > widest) {
			widest = box->node->weight;
			path_set(&flame->cursor, box);
		}
	}
	if (widest > 0 && code_sampling(&flame->code)->call_graph)
		code_set_function(&flame->code, NULL);
}

// Returns the selected box, or NULL.
static const struct box *refresh(struct flame *flame)
{
	struct code_view *code = &flame->code;

	if (code_is_stale(code)) {
		profile_destroy(flame->profile);
		call_tree_destroy(flame->root);
		flame->profile =
			code_profile(code, (struct profile_query){ .key = PROFILE_MODULE });
		flame->root = call_tree_build(code_window(code), code_row(code), code->scope.event);
	}
	flame->boxes.count = 0;
	lay_out(flame, flame->root, 0, 0, flame->levels.area.width, true);
	if (code->function)
		aim_at_function(flame);
	return flame->selected = find_selected(flame);
}

// How good a target `box` is for the input: the highest wins, and 0 is none.
static double rate_target(const struct box *box, const struct box *from, struct input input)
{
	switch (input.key) {
	case INPUT_UP:
	case INPUT_WHEEL_UP:
		return box->node == from->node->parent;
	case INPUT_DOWN:
	case INPUT_WHEEL_DOWN:
		return box->node->parent == from->node ? box->node->weight : 0;
	case INPUT_LEFT:
	case INPUT_RIGHT:
		return box->depth == from->depth && box != from
			       ? (input.key == INPUT_RIGHT ? 1.0 : -1.0) / (box->x - from->x)
			       : 0;
	case INPUT_HOME:
		return box->depth == 0;
	case INPUT_CLICK:
		return box->depth == input.y && input.x >= box->x && input.x < box->x + box->width;
	default:
		return 0;
	}
}

static bool take_input(struct view *view, struct input input)
{
	struct flame *flame = (struct flame *)view;
	const struct box *from = refresh(flame);
	double best = 0;

	if (input.key == INPUT_ESCAPE && flame->zoom.depth > 0) {
		flame->zoom.depth = 0;
		return true;
	}
	if (!from ||
	    (input.key == INPUT_CLICK && !area_contains(flame->levels.area, input.x, input.y)))
		return false;
	input.x -= flame->levels.area.x;
	input.y += (int)flame->levels.top - flame->levels.area.y;
	FOR_EACH (box, &flame->boxes) {
		if (rate_target(box, from, input) > best) {
			best = rate_target(box, from, input);
			path_set(&flame->cursor, box);
			code_set_function(&flame->code, NULL);
		}
	}
	return best > 0;
}

static void zoom(void *context)
{
	struct flame *flame = context;
	const struct box *box = refresh(flame);

	if (box && box->depth != flame->zoom.depth)
		path_set(&flame->zoom, box);
	else
		flame->zoom.depth = 0;
}

static void open_for_selected(struct flame *flame, const struct view_ops *ops)
{
	const struct box *box = refresh(flame);

	code_open(&flame->code, ops, box ? box->node->function : NULL);
}

static void open_annotation(void *flame)
{
	open_for_selected(flame, &annotation_view);
}

static void open_callers(void *flame)
{
	open_for_selected(flame, &callers_view);
}

static const char *node_name(const struct call_node *node)
{
	return node->parent ? code_function_name(node->function) : "all";
}

// The shade comes from the name, so that a function keeps it from one interval to the next.
static void draw_box(const struct flame *flame, const struct box *box)
{
	const char *name = node_name(box->node);
	bool kernel = box->node->module && box->node->module->kernel;
	enum style style =
		(kernel ? STYLE_FLAME_KERNEL : STYLE_FLAME) + hash_string(name, 0) % FLAME_SHADES;
	struct area line = area_part(flame->levels.area, box->x,
				     box->depth - (int)flame->levels.top, box->width, 1);

	if (box == flame->selected)
		style = STYLE_SELECTION;
	area_put(&line, style, box == flame->selected ? "▶" : "▏");
	area_put_left(&line, line.width, style, line.width > 2 ? name : "");
}

static void draw_detail(const struct flame *flame, struct area area)
{
	const struct call_node *node = flame->selected->node;
	struct area line = area_take_top(&area, 1);

	area_printf(&line, STYLE_STRONG, " %.1f%%", 100 * node->weight / flame->root->weight);
	area_printf(&line, STYLE_TEXT, " with its calls, %.1f%% itself, %llu samples",
		    100 * node->self_weight / flame->root->weight,
		    (unsigned long long)node->samples);
	if (node->module)
		area_printf(&line, STYLE_DIM, "  %s", node->module->name);
	if (flame->zoom.depth > 0)
		area_put(&line, STYLE_NOTICE, "  zoomed");
	area_line(&area, STYLE_STRONG, " %s",
		  node->function ? node->function->full_name : node_name(node));
}

static void draw(struct view *view, struct area area)
{
	struct flame *flame = (struct flame *)view;
	int depth = 0;

	flame->levels.area = area;
	refresh(flame);
	code_draw_summary(&flame->code, &area, flame->profile);
	if (!code_draw_stack_presence(&flame->code, &area, flame->profile) || !flame->selected)
		return;
	draw_detail(flame, area_take_bottom(&area, area.height > 4 ? 2 : 0));
	FOR_EACH (box, &flame->boxes)
		depth = MAX(depth, box->depth);
	flame->levels.selected = flame->selected->depth;
	list_layout(&flame->levels, area, depth + 1);
	FOR_EACH (box, &flame->boxes)
		draw_box(flame, box);
}

static void close_view(struct view *view)
{
	struct flame *flame = (struct flame *)view;

	code_set_function(&flame->code, NULL);
	profile_destroy(flame->profile);
	call_tree_destroy(flame->root);
	free(flame->boxes.items);
}

static const struct binding keys[] = {
	{ { INPUT_UP, INPUT_DOWN }, NULL, "Go to the caller, or to the widest callee" },
	{ { INPUT_LEFT, INPUT_RIGHT }, NULL, "Go to the neighbour" },
	{ { 'z' }, "Zoom", "Give the selected call the whole width, or zoom out", zoom },
	{ { INPUT_ENTER }, "Annotate", "Its source lines and instructions", open_annotation },
	{ { 'c' }, "Callers", "Its callers and callees", open_callers },
	CODE_SCOPE_KEYS,
	{ { 0 } },
};

const struct view_ops flame_view = {
	.name = "Flame graph",
	.size = sizeof(struct flame),
	.keys = keys,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
