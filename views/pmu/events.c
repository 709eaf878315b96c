// The Events view: search what this machine can count, and add an event as a column.
#include "event_list.h"

#include "base/text.h"

enum { MARK_COLUMNS = 3, LEAST_NAME_COLUMNS = 24, PMU_COLUMNS = 11, DETAIL_LINES = 5 };

struct events {
	struct view view;
	char *search;
	struct offers typed; // added by a spelling that is not on offer
	ARRAY(const struct offer *) matches;
	bool is_current; // the matches fit the search and the offers
	int name_columns;
	struct list list;
};

static bool is_match(const struct offer *offer, const char *search)
{
	AUTO_FREE char *words = xstrdup(search ? search : "");

	for (char *rest = words, *word; (word = strsep(&rest, " "));)
		if (!strcasestr(offer->name, word) && !strcasestr(offer->description, word) &&
		    !strcasestr(offer->origin, word))
			return false;
	return true;
}

static bool is_offered(const struct offers *offers, const char *name)
{
	FOR_EACH (offer, offers)
		if (strcasecmp(offer->name, name) == 0)
			return true;
	return false;
}

static void note_typed_events(struct events *events, const struct offers *offers)
{
	const char *list = view_request(events->view.dashboard).events;

	while (list && *(list += strspn(list, ", "))) {
		AUTO_FREE char *name = xstrndup(list, event_list_item_length(list));

		if (!is_offered(&events->typed, name) && !is_offered(offers, name)) {
			offers_add(&events->typed, name, "Added by this spelling", "", NULL);
			events->is_current = false;
		}
		list += strlen(name);
	}
}

static void add_matches(struct events *events, const struct offers *offers, bool refused)
{
	FOR_EACH (offer, offers) {
		if (!offer->refusal == !refused && is_match(offer, events->search)) {
			*ARRAY_ADD(&events->matches) = offer;
			events->name_columns = MAX(events->name_columns, text_width(offer->name));
		}
	}
}

// Returns the selected event, or NULL.
static const struct offer *refresh(struct events *events)
{
	const struct offers *offers = view_events(events->view.dashboard);

	if (!offers)
		return NULL;
	note_typed_events(events, offers);
	if (!events->is_current) {
		events->matches.count = 0;
		events->name_columns = LEAST_NAME_COLUMNS;
		add_matches(events, &events->typed, false);
		add_matches(events, offers, false);
		add_matches(events, offers, true);
		events->is_current = true;
	}
	if (events->list.selected >= events->matches.count)
		return NULL;
	return events->matches.items[events->list.selected];
}

static void toggle_column(struct dashboard *dashboard, const char *event)
{
	struct request request = view_request(dashboard);
	AUTO_FREE char *list = event_list_toggle(request.events, event);

	// With events and no set, the set's own columns would go.
	if (!request.set && !request.events)
		request.set = view_snapshot(dashboard, 0)->schema->set;
	request.events = list;
	view_ask(dashboard, &request);
}

static void act_on_selected(struct events *events, void (*act)(struct dashboard *, const char *))
{
	struct dashboard *dashboard = events->view.dashboard;
	const struct offer *offer = refresh(events);

	if (offer && offer->refusal && !event_list_has(view_request(dashboard).events, offer->name))
		view_tell(dashboard, true, "cannot count %s: %s", offer->name, offer->refusal);
	else if (offer)
		act(dashboard, offer->name);
}

static void toggle_selected(void *events)
{
	act_on_selected(events, toggle_column);
}

static void sample_selected(void *events)
{
	act_on_selected(events, toggle_sampled_event);
}

static bool apply_search(void *context, const char *text, struct error *err)
{
	struct events *events = context;

	(void)err;
	string_set(&events->search, *text ? text : NULL);
	events->is_current = false;
	events->list.selected = 0;
	return true;
}

static void ask_search(void *context)
{
	struct events *events = context;

	view_prompt(events->view.dashboard,
		    &(struct prompt){ "Search: ", events->search, true, apply_search, events });
}

static bool apply_spelling(void *dashboard, const char *text, struct error *err)
{
	AUTO_FREE char *copy = xstrdup(text);
	const char *event = text_trim(copy);

	if (event_list_has(view_request(dashboard).events, event))
		return fail_usage(err, "%.100s is a column already", event);
	if (*event)
		toggle_column(dashboard, event);
	return true;
}

static void ask_spelling(void *context)
{
	struct dashboard *dashboard = ((struct view *)context)->dashboard;

	view_prompt(dashboard,
		    &(struct prompt){ "Add event: ", NULL, false, apply_spelling, dashboard });
}

static void draw_summary(const struct events *events, struct area line)
{
	const char *added = view_request(events->view.dashboard).events;

	area_printf(&line, STYLE_STRONG, " %zu event%s", events->matches.count,
		    events->matches.count == 1 ? "" : "s");
	if (events->search)
		area_printf(&line, STYLE_NOTICE, " with \"%s\"", events->search);
	if (added)
		area_line(&line, STYLE_TEXT, "   added (+): %s", added);
	else
		area_line(&line, STYLE_DIM, "   + a column   s sampled   x cannot be counted here");
}

static void draw_columns(struct area line, int name_columns, enum style style,
			 const char *const texts[4])
{
	name_columns = MIN(name_columns, line.width * 2 / 5);
	area_put_left(&line, MARK_COLUMNS, style, texts[0]);
	area_put_left(&line, name_columns, style, texts[1]);
	area_put(&line, style, " ");
	area_put_left(&line, PMU_COLUMNS, style, texts[2]);
	area_put_left(&line, line.width, style, texts[3]);
}

static void draw_offer(const struct events *events, struct area line, const struct offer *offer)
{
	const struct dashboard *dashboard = events->view.dashboard;
	char marks[] = { is_sampled_event(dashboard, offer->name) ? 's' : ' ', ' ', '\0' };

	if (event_list_has(view_request(dashboard).events, offer->name))
		marks[1] = '+';
	else if (offer->refusal)
		marks[1] = 'x';
	draw_columns(line, events->name_columns,
		     marks[1] == '+'  ? STYLE_GOOD
		     : offer->refusal ? STYLE_DIM
				      : STYLE_TEXT,
		     (const char *[]){ marks, offer->name, offer->origin, offer->description });
}

static void draw_detail(struct area area, const struct offer *offer)
{
	rule_draw(area_take_top(&area, 1), offer->name);
	area_take_left(&area, 1);
	if (offer->refusal) {
		AUTO_FREE char *text = xasprintf("Cannot be counted here: %s", offer->refusal);

		paragraph_draw(&area, STYLE_NOTICE, text);
	}
	paragraph_draw(&area, STYLE_TEXT, offer->description);
}

static const char *why_no_list(struct dashboard *dashboard)
{
	if (view_is_replay(dashboard))
		return " A recording has only the events that the Counters view lists.";
	if (view_is_simulation(dashboard))
		return " A simulation has only the events that the Counters view lists.";
	return view_events(dashboard) ? NULL : " Looking for events…";
}

static void draw(struct view *view, struct area area)
{
	struct events *events = (struct events *)view;
	const char *why = why_no_list(view->dashboard);

	if (why) {
		area_line(&area, STYLE_DIM, "%s", why);
		return;
	}
	refresh(events);
	draw_summary(events, area_take_top(&area, 1));
	draw_columns(area_take_top(&area, 1), events->name_columns, STYLE_HEADER,
		     (const char *[]){ "", "EVENT", "SOURCE", "DESCRIPTION" });

	struct area detail = area_take_bottom(&area, MIN(DETAIL_LINES, area.height / 3));
	list_layout(&events->list, area, events->matches.count);
	for (size_t i = events->list.top; i < events->list.end; i++) {
		struct area line = area_take_top(&area, 1);

		draw_offer(events, line, events->matches.items[i]);
		if (i == events->list.selected) {
			area_restyle(line, STYLE_SELECTION);
			draw_detail(detail, events->matches.items[i]);
		}
	}
}

static bool take_input(struct view *view, struct input input)
{
	struct events *events = (struct events *)view;

	if (input.key == INPUT_ESCAPE && events->search)
		return apply_search(events, "", NULL);
	refresh(events);
	list_layout(&events->list, events->list.area, events->matches.count);
	return list_input(&events->list, input);
}

static void close_view(struct view *view)
{
	struct events *events = (struct events *)view;

	free(events->search);
	free(events->matches.items);
	offers_clear(&events->typed);
}

static const struct binding keys[] = {
	{ { '/' }, "Search", "Search names and descriptions for some words", ask_search },
	{ { INPUT_ENTER },
	  "Add/remove",
	  "Add the event as a column, or remove it",
	  toggle_selected },
	{ { '+' }, "Type one", "Add an event by any spelling that -e takes", ask_spelling },
	{ { 's' }, "Sample", "Sample by the event too, or stop doing so", sample_selected },
	{ { 0 } },
};

const struct view_ops events_view = {
	.name = "Events",
	.size = sizeof(struct events),
	.keys = keys,
	.draw = draw,
	.input = take_input,
	.close = close_view,
};
