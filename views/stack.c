// The tabs, the views opened over them, and the focus.
#include "state.h"

bool tab_exists(const struct dashboard *dashboard, const struct view_entry *entry)
{
	return entry->tab > 0 && (entry->tab != TAB_OUTPUT || dashboard->command);
}

static const struct view_ops *ops_of_tab(const struct dashboard *dashboard, int tab)
{
	for (const struct view_entry *entry = view_registry; entry->ops; entry++)
		if (entry->tab == tab && tab_exists(dashboard, entry))
			return entry->ops;
	return NULL;
}

static struct view *open_view(struct dashboard *dashboard, int tab, const struct view_ops *ops)
{
	struct view *view = xcalloc(1, ops->size);

	*view = (struct view){ ops, dashboard };
	*ARRAY_ADD(&dashboard->stacks[tab]) = view;
	return view;
}

static void close_view(struct dashboard *dashboard, int tab)
{
	struct view *view = dashboard->stacks[tab].items[--dashboard->stacks[tab].count];

	if (view->ops->close)
		view->ops->close(view);
	if (view->ops->sheet)
		dashboard_changed(dashboard);
	free(view);
}

static struct view *top_of(struct dashboard *dashboard, int tab)
{
	size_t count = dashboard->stacks[tab].count;

	return count ? dashboard->stacks[tab].items[count - 1]
		     : open_view(dashboard, tab, ops_of_tab(dashboard, tab));
}

struct view *view_on_top(struct dashboard *dashboard)
{
	return top_of(dashboard, dashboard->tab);
}

void *view_push(struct dashboard *dashboard, const struct view_ops *ops)
{
	view_on_top(dashboard);
	return open_view(dashboard, dashboard->tab, ops);
}

void view_pop(struct dashboard *dashboard)
{
	if (dashboard->stacks[dashboard->tab].count > 1)
		close_view(dashboard, dashboard->tab);
}

// A simulation has no CPUs, so the other views stay with its processes.
static bool is_blank_table_of_cpus(const struct dashboard *dashboard, const struct view_ops *ops)
{
	return ops == &cpus_view && view_is_simulation(dashboard);
}

void view_switch(struct dashboard *dashboard, int tab)
{
	const struct view_ops *ops = ops_of_tab(dashboard, tab);

	if (!ops)
		return;
	dashboard->tab = tab;
	if (ops->sheet && !is_blank_table_of_cpus(dashboard, ops))
		dashboard->focus_tab = tab;
}

void tab_reset(struct dashboard *dashboard, int tab)
{
	while (dashboard->stacks[tab].count > 1)
		close_view(dashboard, tab);
}

void tabs_close(struct dashboard *dashboard)
{
	for (int tab = 0; tab < TAB_LIMIT; tab++) {
		while (dashboard->stacks[tab].count > 0)
			close_view(dashboard, tab);
		free(dashboard->stacks[tab].items);
	}
}

struct sheet *focus_sheet(struct dashboard *dashboard)
{
	int tab = dashboard->focus_tab;

	top_of(dashboard, tab);

	struct view **view = &dashboard->stacks[tab].items[dashboard->stacks[tab].count - 1];

	while (!(*view)->ops->sheet)
		view--;
	return (*view)->ops->sheet(*view);
}

struct focus view_focus(struct dashboard *dashboard)
{
	const struct sheet *sheet = focus_sheet(dashboard);
	const struct metric *metric = columns_sorted_metric(&sheet->columns);
	const struct row *row = sheet_selected(sheet);
	struct focus *last = &dashboard->last.focus;

	if (last->table != sheet->table || last->row != row ||
	    dashboard->last.built != sheet->version)
		last->version++;
	dashboard->last.built = sheet->version;
	last->table = sheet->table;
	last->row = row;
	last->metric = metric ? (int)(metric - sheet->table->snapshot->schema->metrics.items) : -1;
	return *last;
}

const struct process *focus_process(struct dashboard *dashboard)
{
	struct focus focus = view_focus(dashboard);
	const struct row *row = focus.row;

	if (!row || focus.table->by > BY_THREAD || row->folded || process_is_standin(row->process))
		return NULL;
	return row->process;
}

const struct window *view_window(struct dashboard *dashboard, enum span span)
{
	return sheet_window(focus_sheet(dashboard), span);
}

const struct snapshot *view_snapshot(const struct dashboard *dashboard, size_t age)
{
	return feed_at(&dashboard->feed, age);
}

const struct selection *view_selection(const struct dashboard *dashboard)
{
	return &dashboard->selection;
}

const struct snapshot *view_figures(const struct dashboard *dashboard)
{
	return dashboard->totals ? feed_total(&dashboard->feed, TOTAL_OF_ALL)
				 : view_snapshot(dashboard, 0);
}
