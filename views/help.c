// Pages to read: the help, which is made from the key tables, and the notices in full.
#include "state.h"
#include "ui/wrap.h"
#include "views/keys.h"

enum { HELP_COLUMN = 76 };

struct page {
	struct view view;
	struct list list;
};

// A heading has no row; a blank line has neither.
struct help_line {
	const char *heading;
	const struct binding *binding;
	const char *const *mark;
};

struct help {
	struct help_line *items;
	size_t count, capacity;
};

static const char *const marks[][2] = {
	{ "* !", "Past the metric's warning level; past its alarm level" },
	{ "~", "Estimated from less than a fifth of the time" },
	{ "idle", "Nothing happened that the number could be a share of" },
	{ "uncnt", "Not counted: nothing measured it while it ran" },
	{ "deny", "Denied: the kernel did not allow it" },
	{ "unsup", "Unsupported: this CPU has no such event" },
	{ "(x12)", "Twelve exited processes of one name; ← names their parent" },
	{ "new", "It has no value in the baseline" },
};

static void add_table(struct help *help, const struct key_table *table)
{
	ARRAY_ADD(help)->heading = table->name;
	for (const struct binding *binding = table->keys; binding->keys[0]; binding++)
		if (binding->help)
			ARRAY_ADD(help)->binding = binding;
	(void)ARRAY_ADD(help);
}

// The keys of the view that the help was opened from come first.
static void gather(struct help *help, const struct dashboard *dashboard)
{
	size_t count = dashboard->stacks[dashboard->tab].count;
	const struct view_ops *below = dashboard->stacks[dashboard->tab].items[count - 2]->ops;
	struct key_table table;

	if (below->keys)
		add_table(help, &(struct key_table){ below->name, below->keys });
	for (size_t i = 0; key_table_at(i, &table); i++)
		if (table.keys != below->keys)
			add_table(help, &table);
	ARRAY_ADD(help)->heading = "Marks";
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		ARRAY_ADD(help)->mark = marks[i];
}

static void draw_line(struct area line, const struct help_line *item)
{
	char keys[64];

	if (item->heading) {
		area_put(&line, STYLE_TITLE, item->heading);
	} else if (item->binding || item->mark) {
		area_put_right(&line, 12, STYLE_KEY,
			       item->mark ? item->mark[0]
					  : binding_keys_label(item->binding, keys, sizeof keys));
		area_line(&line, STYLE_TEXT, "  %s",
			  item->mark ? item->mark[1] : item->binding->help);
	}
}

// A wide screen shows the text in columns, like a newspaper.
static void help_draw(struct view *view, struct area area)
{
	struct list *list = &((struct page *)view)->list;
	struct help help = { 0 };

	gather(&help, view->dashboard);
	area = box_draw(area, area.width, area.height, "Help ─ arrows scroll");

	size_t columns = MAX(area.width / HELP_COLUMN, 1), height = area.height;
	size_t beside = MIN(help.count, (columns - 1) * height);

	list_layout_text(list, area, help.count - beside);
	for (size_t i = 0; i < columns * height && list->top + i < help.count; i++)
		draw_line(area_part(area, (int)(i / height * (area.width / columns)),
				    (int)(i % height), area.width / (int)columns, 1),
			  &help.items[list->top + i]);
	free(help.items);
}

static bool page_input(struct view *view, struct input input)
{
	if (input.key == ' ')
		input.key = INPUT_PAGE_DOWN;
	if (list_scroll(&((struct page *)view)->list, input))
		return true;
	view_pop(view->dashboard); // any other key
	return true;
}

const struct view_ops help_view = {
	.name = "Help",
	.size = sizeof(struct page),
	.overlay = true,
	.draw = help_draw,
	.input = page_input,
};

static void notices_draw(struct view *view, struct area area)
{
	const struct snapshot *snapshot = view_snapshot(view->dashboard, 0);
	AUTO_FREE char *text = xstrdup(snapshot->notices.count ? "" : "There are no notices.\n\n");

	FOR_EACH (notice, &snapshot->notices)
		text = reconcat(text, text, notice->text, "\n\n", NULL);
	text = reconcat(text, text, "pmutop --check tells all that this machine can count.", NULL);

	int width = MIN(area.width - 4, 100);

	pager_draw(&((struct page *)view)->list,
		   box_draw(area, width, wrap_height(text, MAX(width - 2, 1)), "Notices"), text);
}

const struct view_ops notices_view = {
	.name = "Notices",
	.size = sizeof(struct page),
	.overlay = true,
	.draw = notices_draw,
	.input = page_input,
};
