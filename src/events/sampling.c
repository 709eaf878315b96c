// Encodes events to sample by. Whether they open is for the sampler to find out.
#include "draft.h"

static void add_attr(const struct machine *machine, struct sample_event *event, unsigned kind,
		     const struct perf_event_attr *attr)
{
	event->attrs[event->attr_count].attr = *attr;
	if (!attr_is_software(attr))
		event->attrs[event->attr_count].cpus = machine->kinds[kind].cpus;
	event->attr_count++;
	event->kernel_only = happens_in_kernel(attr, event->name);
}

static bool encode_quantity(const struct planner *planner, const char *text,
			    struct sample_event *event, struct error *err)
{
	__attribute__((cleanup(resolver_clear))) struct resolver resolver =
		planner_resolver(planner, LEVEL_ALL);
	AUTO(quantity) struct quantity *quantity = quantity_resolve(&resolver, text, err);

	if (!quantity)
		return false;
	if (quantity->missing)
		return fail(err, 0, "cannot sample %s: %s", text, quantity->why);
	if (!quantity->single || quantity->openings.count == 0)
		return fail_usage(err, "cannot sample %s: it is not one event on this CPU", text);
	FOR_EACH (index, &quantity->openings)
		add_attr(&planner->machine, event, resolver.openings.items[*index].kind,
			 &resolver.openings.items[*index].attr);
	return true;
}

static bool encode_event(const struct planner *planner, const char *text,
			 struct sample_event *event, struct error *err)
{
	const struct machine *machine = &planner->machine;
	struct spelling spelling;
	struct encoding encoding;
	uint32_t type;
	uint64_t config;

	*event = (struct sample_event){ 0 };
	snprintf(event->name, sizeof event->name, "%s", text);
	if (!spelling_parse(&spelling, text, LEVEL_ALL, err))
		return false;
	if (!generic_find(spelling.name, &type, &config))
		return encode_quantity(planner, text, event, err);
	for (unsigned kind = 0; kind < (type == PERF_TYPE_SOFTWARE ? 1 : machine->kind_count);
	     kind++) {
		if (!event_encode(machine, kind, &spelling, &encoding, err))
			return false;
		add_attr(machine, event, kind, &encoding.attr);
	}
	return true;
}

int planner_sample_events(struct planner *planner, const char *list, struct sample_event *out,
			  size_t room, struct error *err)
{
	__attribute__((cleanup(event_list_clear))) struct event_list events = { 0 };

	if (!event_list_parse(&events, list, err))
		return -1;
	if (events.count > room) {
		fail_usage(err, "at most %zu events can be sampled at once", room);
		return -1;
	}
	for (size_t i = 0; i < events.count; i++)
		if (!encode_event(planner, events.items[i].spelling, &out[i], err))
			return -1;
	return (int)events.count;
}
