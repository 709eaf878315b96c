// The menus of sets and of groupings.
#include "menu.h"
#include "state.h"

static void list_sets(struct dashboard *dashboard, struct menu_items *items)
{
	const char *current = view_snapshot(dashboard, 0)->schema->set;

	FOR_EACH (set, &dashboard->sets)
		*ARRAY_ADD(items) = (struct menu_item){ set->name, set->description,
							strcmp(set->name, current) == 0 };
}

static void choose_set(struct dashboard *dashboard, size_t index)
{
	const struct offer *set = &dashboard->sets.items[index];
	struct request request = view_request(dashboard);

	if (set->refusal) {
		view_tell(dashboard, true, "Set %s cannot be counted here: %s", set->name,
			  set->refusal);
		return;
	}
	request.set = set->name;
	view_ask(dashboard, &request);
}

void menu_of_sets(struct dashboard *dashboard)
{
	static const struct menu_ops ops = { "Event set", list_sets, choose_set };

	dashboard->wishes.want_sets = true;
	menu_open(dashboard, &ops);
}

void group_by(struct dashboard *dashboard, enum grouping by)
{
	bool place = grouping_is_by_place(by);

	view_switch(dashboard, place ? TAB_CPUS : TAB_PROCESSES);
	tab_reset(dashboard, dashboard->tab);
	if (place)
		dashboard->roll_up = by;
	else
		dashboard->preferences.by = by;
	dashboard_changed(dashboard);
}

static void list_groupings(struct dashboard *dashboard, struct menu_items *items)
{
	static const char *const details[GROUPING_COUNT] = {
		[BY_PROCESS] = "each process, with all its threads",
		[BY_THREAD] = "each thread",
		[BY_COMMAND] = "all processes of one name",
		[BY_USER] = "all processes of one owner",
		[BY_CGROUP] = "each systemd unit or container",
		[BY_CPU] = "each logical CPU",
		[BY_CORE] = "each core, with its sibling threads",
		[BY_SOCKET] = "each processor package",
		[BY_NODE] = "each NUMA node",
		[BY_SYSTEM] = "everything in one row",
	};
	enum grouping current =
		dashboard->tab == TAB_CPUS ? dashboard->roll_up : dashboard->preferences.by;

	for (enum grouping by = 0; by < GROUPING_COUNT; by++)
		*ARRAY_ADD(items) =
			(struct menu_item){ grouping_names[by], details[by], by == current };
}

static void choose_grouping(struct dashboard *dashboard, size_t index)
{
	group_by(dashboard, (enum grouping)index);
}

void menu_of_groupings(struct dashboard *dashboard)
{
	static const struct menu_ops ops = { "Group by", list_groupings, choose_grouping };

	menu_open(dashboard, &ops);
}
