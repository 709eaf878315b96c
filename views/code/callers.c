// The Callers view: one function, with its callers above it and its callees below.
#include "code.h"
#include "ui/graph.h"

enum { ROLE_COLUMNS = 8 };
enum role { ROLE_CALLER, ROLE_SUBJECT, ROLE_OWN, ROLE_CALLEE };

static const char *const role_names[] = { "caller", "total", "  itself", "  callee" };

struct neighbour {
	enum role role;
	struct profile_entry entry;
};

struct callers {
	struct code_view code;
	struct profile *profile; // for its totals
	ARRAY(struct neighbour) lines;
	// The cursor follows this line. The function is only compared.
	enum role followed_role;
	const struct function *followed;
	struct list list;
};

static void add_related(struct callers *callers, enum role role)
{
	struct profile_query query = { .function = callers->code.function,
				       .relation = role == ROLE_CALLER ? RELATION_CALLERS
								       : RELATION_CALLEES };
	AUTO(profile) struct profile *profile = code_profile(&callers->code, query);

	FOR_EACH (entry, &profile->entries)
		*ARRAY_ADD(&callers->lines) = (struct neighbour){ role, *entry };
}

static void add_subject(struct callers *callers)
{
	const struct function *function = callers->code.function;
	struct profile_entry own = { function->module, function };

	FOR_EACH (entry, &callers->profile->entries)
		if (entry->function == function)
			own = *entry;

	struct profile_entry total = own;
	memcpy(total.percent, own.inclusive, sizeof total.percent);
	*ARRAY_ADD(&callers->lines) = (struct neighbour){ ROLE_SUBJECT, total };
	*ARRAY_ADD(&callers->lines) = (struct neighbour){ ROLE_OWN, own };
}

static void find_cursor(struct callers *callers)
{
	FOR_EACH (line, &callers->lines)
		if (line->role == ROLE_SUBJECT)
			callers->list.selected = line - callers->lines.items;
	FOR_EACH (line, &callers->lines)
		if (callers->followed && line->role == callers->followed_role &&
		    line->entry.function == callers->followed)
			callers->list.selected = line - callers->lines.items;
	list_layout(&callers->list, callers->list.area, callers->lines.count);
}

// Returns the selected line.
static const struct neighbour *refresh(struct callers *callers)
{
	if (code_is_stale(&callers->code)) {
		profile_destroy(callers->profile);
		callers->profile =
			code_profile(&callers->code, (struct profile_query){ .inclusive = true });
		callers->lines.count = 0;
		add_related(callers, ROLE_CALLER);
		add_subject(callers);
		add_related(callers, ROLE_CALLEE);
		find_cursor(callers);
	}
	return &callers->lines.items[callers->list.selected];
}

static void annotate_selected(void *context)
{
	struct callers *callers = context;

	code_open(&callers->code, &annotation_view, refresh(callers)->entry.function);
}

static void go_to_selected(void *context)
{
	struct callers *callers = context;
	const struct function *function = refresh(callers)->entry.function;

	if (!function)
		return;
	code_set_function(&callers->code, function);
	callers->code.version = 0;
	callers->followed = NULL;
}

static void draw_titles(const struct callers *callers, struct area line)
{
	int bar = code_bar_width(line);

	area_fill(line, STYLE_HEADER, " ");
	area_take_left(&line, 1 + ROLE_COLUMNS);
	code_draw_share_titles(&callers->code, &line, "▼");
	area_take_left(&line, bar + 2);
	code_draw_names(line, "FUNCTION", NULL);
}

static void draw_line(const struct callers *callers, struct area line,
		      const struct neighbour *neighbour)
{
	const struct profile_entry *entry = &neighbour->entry;
	int bar = code_bar_width(line);

	area_take_left(&line, 1);
	area_put_left(&line, ROLE_COLUMNS,
		      neighbour->role == ROLE_SUBJECT ? STYLE_TITLE : STYLE_DIM,
		      role_names[neighbour->role]);
	code_draw_shares(&callers->code, &line, callers->profile, entry->percent);
	area_take_left(&line, 1);
	graph_bar(area_take_left(&line, bar), STYLE_BAR,
		  entry->percent[callers->code.scope.event] / 100);
	area_take_left(&line, 1);
	code_draw_names(line, code_function_name(entry->function), entry->module);
}

static void draw(struct view *view, struct area area)
{
	struct callers *callers = (struct callers *)view;

	refresh(callers);
	code_draw_summary(&callers->code, &area, callers->profile);
	if (!code_draw_stack_presence(&callers->code, &area, callers->profile))
		return;
	draw_titles(callers, area_take_top(&area, 1));
	list_layout(&callers->list, area, callers->lines.count);
	for (size_t i = callers->list.top; i < callers->list.end; i++) {
		struct area line = area_take_top(&area, 1);

		draw_line(callers, line, &callers->lines.items[i]);
		if (i == callers->list.selected)
			area_restyle(line, STYLE_SELECTION);
	}
}

static bool take_input(struct view *view, struct input input)
{
	struct callers *callers = (struct callers *)view;

	refresh(callers);
	if (!list_input(&callers->list, input))
		return false;
	callers->followed_role = refresh(callers)->role;
	callers->followed = refresh(callers)->entry.function;
	return true;
}

static void close_view(struct view *view)
{
	struct callers *callers = (struct callers *)view;

	code_set_function(&callers->code, NULL);
	profile_destroy(callers->profile);
	free(callers->lines.items);
}

static const struct binding keys[] = {
	{ { 'c', INPUT_RIGHT },
	  "Go to",
	  "The callers and callees of the selected function",
	  go_to_selected },
	{ { INPUT_ENTER }, "Annotate", "Its source lines and instructions", annotate_selected },
	CODE_SCOPE_KEYS,
	{ { 0 } },
};

const struct view_ops callers_view = {
	.name = "Callers",
	.size = sizeof(struct callers),
	.keys = keys,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
