#include "event_list.h"

size_t event_list_item_length(const char *list)
{
	bool in_terms = false, in_group = false;
	size_t length = 0;

	for (; list[length] && (list[length] != ',' || in_terms || in_group); length++) {
		in_terms ^= list[length] == '/';
		in_group = list[length] == '{' || (in_group && list[length] != '}');
	}
	return length;
}

static const char *find(const char *list, const char *event)
{
	while (list && *(list += strspn(list, ", "))) {
		size_t length = event_list_item_length(list);

		if (length == strlen(event) && strncasecmp(list, event, length) == 0)
			return list;
		list += length;
	}
	return NULL;
}

bool event_list_has(const char *list, const char *event)
{
	return find(list, event);
}

char *event_list_toggle(const char *list, const char *event)
{
	const char *start = find(list, event);

	if (!start)
		return list && *list ? xasprintf("%s,%s", list, event) : xstrdup(event);

	const char *end = start + strlen(event);
	end += strspn(end, ", ");
	while (!*end && start > list && strchr(", ", start[-1]))
		start--;
	return start > list || *end ? xasprintf("%.*s%s", (int)(start - list), list, end) : NULL;
}

static const char *sampled_events(const struct request *request)
{
	if (!request->sample)
		return NULL;
	return request->sample_events ? request->sample_events : CLOCK_EVENT;
}

bool is_sampled_event(const struct dashboard *dashboard, const char *event)
{
	struct request request = view_request(dashboard);

	return event_list_has(sampled_events(&request), event);
}

void toggle_sampled_event(struct dashboard *dashboard, const char *event)
{
	struct request request = view_request(dashboard);
	AUTO_FREE char *events = event_list_toggle(sampled_events(&request), event);

	if (!events) {
		view_tell(dashboard, true, "%s is the only sampled event: add another first",
			  event);
		return;
	}
	request.sample = true;
	request.sample_events = strcmp(events, CLOCK_EVENT) == 0 ? NULL : events;
	view_ask(dashboard, &request);
}
