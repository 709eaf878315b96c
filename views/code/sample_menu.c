// The menu of events to sample by. Several may be chosen, and then show side by side.
#include "../pmu/event_list.h"
#include "code.h"

struct sample_menu {
	struct view view;
	ARRAY(struct menu_item) items;
	struct offers events;
	struct list list;
};

static void offer(struct sample_menu *menu, const char *event, const char *detail)
{
	if (!event)
		return;
	FOR_EACH (known, &menu->events)
		if (strcasecmp(known->name, event) == 0)
			return;
	offers_add(&menu->events, event, strcmp(detail, event) ? detail : "", "", NULL);
}

static void draw(struct view *view, struct area area)
{
	struct sample_menu *menu = (struct sample_menu *)view;

	menu->items.count = 0;
	FOR_EACH (event, &menu->events)
		*ARRAY_ADD(&menu->items) =
			(struct menu_item){ event->name, event->description,
					    is_sampled_event(view->dashboard, event->name) };
	menu_draw(&menu->list, area, "Sample by", menu->items.items, menu->items.count);
}

static void toggle_selected(void *context)
{
	struct sample_menu *menu = context;

	toggle_sampled_event(menu->view.dashboard, menu->events.items[menu->list.selected].name);
}

static bool take_input(struct view *view, struct input input)
{
	return list_input(&((struct sample_menu *)view)->list, input);
}

static void close_view(struct view *view)
{
	struct sample_menu *menu = (struct sample_menu *)view;

	free(menu->items.items);
	offers_clear(&menu->events);
}

static const struct binding keys[] = {
	{ { INPUT_ENTER, ' ' }, "On/off", "Start or stop sampling by the event", toggle_selected },
	{ { 0 } },
};

static const struct view_ops sample_menu_view = {
	.name = "Sample by",
	.size = sizeof(struct sample_menu),
	.keys = keys,
	.overlay = true,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};

void code_choose_events(void *code)
{
	struct dashboard *dashboard = ((struct view *)code)->dashboard;
	const struct snapshot *snapshot = view_snapshot(dashboard, 0);
	struct sample_menu *menu = view_push(dashboard, &sample_menu_view);

	offer(menu, CLOCK_EVENT, "time on a CPU");
	FOR_EACH (term, &snapshot->schema->terms)
		if (!term->missing)
			offer(menu, term->sample_event, term->label);
	offer(menu, "page-faults", "where memory is first touched");
	offer(menu, "context-switches", "where tasks leave their CPU");
	for (unsigned i = 0; i < snapshot->sampling.event_count; i++)
		offer(menu, snapshot->sampling.events[i].name, "");
}
