// The Symbols view: where the samples fell, by function, module or process.
#include "symbols.h"

#include "../state.h"

static struct identity identify(const struct profile_entry *entry)
{
	return (struct identity){ (uintptr_t)entry->module, (uintptr_t)entry->function,
				  entry->process ? entry->process->id : 0 };
}

const char *symbols_name(const struct symbols *symbols, const struct profile_entry *entry)
{
	if (entry->process)
		return entry->process->command;
	if (symbols->key == PROFILE_MODULE)
		return entry->module->name;
	return entry->function && symbols->full_names ? entry->function->full_name
						      : code_function_name(entry->function);
}

bool symbols_are_inclusive(const struct symbols *symbols)
{
	return code_sampling(&symbols->code)->call_graph && symbols->key == PROFILE_FUNCTION;
}

static bool passes(const struct symbols *symbols, const struct profile_entry *entry)
{
	return !symbols->filter || strcasestr(symbols_name(symbols, entry), symbols->filter) ||
	       (entry->module && strcasestr(entry->module->name, symbols->filter));
}

static int compare_entries(const void *left, const void *right, void *context)
{
	const struct symbols *symbols = context;
	const struct profile_entry *a = symbols->reverse ? right : left;
	const struct profile_entry *b = symbols->reverse ? left : right;
	const double *x = symbols->order == ORDER_INCLUSIVE ? a->inclusive : a->percent;
	const double *y = symbols->order == ORDER_INCLUSIVE ? b->inclusive : b->percent;
	unsigned event = symbols->code.scope.event;

	if (symbols->order != ORDER_NAME && x[event] != y[event])
		return x[event] < y[event] ? 1 : -1;
	return strcasecmp(symbols_name(symbols, a), symbols_name(symbols, b));
}

static void arrange(struct symbols *symbols)
{
	__typeof__(symbols->profile->entries) *entries = &symbols->profile->entries;
	size_t kept = 0;

	FOR_EACH (entry, entries)
		if (passes(symbols, entry))
			entries->items[kept++] = *entry;
	entries->count = kept;
	if (kept > 1 && (symbols->order != ORDER_SHARE || symbols->reverse))
		qsort_r(entries->items, kept, sizeof *entries->items, compare_entries, symbols);
	for (size_t i = 0; i < kept; i++) {
		struct identity identity = identify(&entries->items[i]);

		if (memcmp(&identity, &symbols->followed, sizeof identity) == 0)
			symbols->list.selected = i;
	}
	list_layout(&symbols->list, symbols->list.area, kept);
}

// Returns the selected entry, or NULL.
static const struct profile_entry *refresh(struct symbols *symbols)
{
	if (code_is_stale(&symbols->code)) {
		if (symbols->order == ORDER_INCLUSIVE && !symbols_are_inclusive(symbols))
			symbols->order = ORDER_SHARE;
		profile_destroy(symbols->profile);
		symbols->profile = code_profile(
			&symbols->code,
			(struct profile_query){ .key = symbols->key,
						.level = symbols->level,
						.inclusive = symbols_are_inclusive(symbols) });
		arrange(symbols);
	}
	if (symbols->list.selected >= symbols->profile->entries.count)
		return NULL;
	return &symbols->profile->entries.items[symbols->list.selected];
}

static struct symbols *start_over(struct symbols *symbols)
{
	symbols->code.version = 0;
	symbols->followed = (struct identity){ 0 };
	symbols->list.selected = 0;
	return symbols;
}

void symbols_show_row(void *view)
{
	struct dashboard *dashboard = ((struct view *)view)->dashboard;

	view_switch(dashboard, TAB_SYMBOLS);
	tab_reset(dashboard, TAB_SYMBOLS);
	start_over((struct symbols *)view_on_top(dashboard))->code.scope.one_row = true;
}

static void next_grouping(void *context)
{
	struct symbols *symbols = start_over(context);

	symbols->key = (symbols->key + 1) % GROUPINGS;
}

static void next_level(void *context)
{
	struct symbols *symbols = start_over(context);

	symbols->level = (symbols->level + 1) % LEVEL_COUNT;
}

// The columns to sort by are each event's share, then the inclusive share, then the name.
static void step_order(struct symbols *symbols, int step)
{
	int events = MAX((int)code_sampling(&symbols->code)->event_count, 1);
	int count = events + symbols_are_inclusive(symbols) + 1;
	int column = symbols->order == ORDER_SHARE  ? (int)symbols->code.scope.event
		     : symbols->order == ORDER_NAME ? count - 1
						    : events;

	column = (column + step + count) % count;
	symbols->order = column < events       ? ORDER_SHARE
			 : column == count - 1 ? ORDER_NAME
					       : ORDER_INCLUSIVE;
	if (column < events)
		symbols->code.scope.event = column;
}

static void sort_left(void *symbols)
{
	step_order(start_over(symbols), -1);
}

static void sort_right(void *symbols)
{
	step_order(start_over(symbols), 1);
}

static void reverse(void *symbols)
{
	start_over(symbols)->reverse ^= true;
}

static void toggle_full_names(void *context)
{
	struct symbols *symbols = context;

	symbols->full_names ^= true;
	symbols->code.version = 0;
}

static bool apply_filter(void *symbols, const char *text, struct error *err)
{
	(void)err;
	string_set(&start_over(symbols)->filter, *text ? text : NULL);
	return true;
}

static void ask_filter(void *context)
{
	struct symbols *symbols = context;

	view_prompt(symbols->code.view.dashboard,
		    &(struct prompt){ "Filter: ", symbols->filter, true, apply_filter, symbols });
}

static void open_for_selected(struct symbols *symbols, const struct view_ops *ops)
{
	const struct profile_entry *entry = refresh(symbols);

	code_open(&symbols->code, ops, entry ? entry->function : NULL);
}

static void enter_selected(void *context)
{
	struct symbols *symbols = context;
	const struct profile_entry *entry = refresh(symbols);

	if (entry && symbols->key == PROFILE_MODULE) {
		apply_filter(symbols, entry->module->name, NULL);
		symbols->key = PROFILE_FUNCTION;
	} else {
		open_for_selected(symbols, &annotation_view);
	}
}

static void open_callers(void *symbols)
{
	open_for_selected(symbols, &callers_view);
}

static void open_flame(void *symbols)
{
	open_for_selected(symbols, &flame_view);
}

static bool take_input(struct view *view, struct input input)
{
	struct symbols *symbols = (struct symbols *)view;

	if (input.key == INPUT_ESCAPE && symbols->filter)
		return apply_filter(symbols, "", NULL);
	for (int order = 0; order < ORDER_COUNT && input.key == INPUT_CLICK; order++) {
		if (!area_contains(symbols->titles[order], input.x, input.y))
			continue;
		if (order == ORDER_SHARE && symbols->order == ORDER_SHARE)
			code_next_event(symbols);
		start_over(symbols)->order = order;
		return true;
	}
	refresh(symbols);
	if (!list_input(&symbols->list, input))
		return false;
	symbols->followed =
		symbols->list.selected ? identify(refresh(symbols)) : (struct identity){ 0 };
	return true;
}

static void draw(struct view *view, struct area area)
{
	struct symbols *symbols = (struct symbols *)view;

	symbols_draw(symbols, area, refresh(symbols));
}

static void close_view(struct view *view)
{
	struct symbols *symbols = (struct symbols *)view;

	profile_destroy(symbols->profile);
	free(symbols->filter);
}

static const struct binding keys[] = {
	{ { '/' }, "Filter", "Filter by function or module", ask_filter },
	{ { INPUT_ENTER },
	  "Annotate",
	  "Source lines and instructions; a module's functions",
	  enter_selected },
	{ { 'c', INPUT_RIGHT }, "Callers", "The function's callers and callees", open_callers },
	{ { 'f' }, "Flame", "The flame graph", open_flame },
	{ { 'o' }, "One row", "Only the selected row of the table, or all", code_toggle_row },
	{ { 'g' }, "Group", "Group by function, module or process", next_grouping },
	{ { 's' }, "Sample", "Choose the events to sample, side by side", code_choose_events },
	{ { 'T' }, "Total", "Recent samples, or all since attach", code_toggle_span },
	{ { 'K' }, "Kernel", "All code, user code or kernel code", next_level },
	{ { 'N' }, "Names", "Full names, or short ones", toggle_full_names },
	{ { 'G' }, NULL, "Turn call graphs on or off", code_toggle_stacks },
	{ { '<' }, NULL, "Sort by the column to the left", sort_left },
	{ { '>' }, NULL, "Sort by the column to the right", sort_right },
	{ { 'R' }, NULL, "Reverse the order", reverse },
	{ { 0 } },
};

const struct view_ops symbols_view = {
	.name = "Symbols",
	.size = sizeof(struct symbols),
	.keys = keys,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
