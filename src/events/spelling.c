#include "spelling.h"

#include "base/text.h"

static const char modifier_letters[] = "ukhpUKHPG";

static bool is_modifiers(const char *text)
{
	return *text && !text[strspn(text, modifier_letters)];
}

// Cuts the last ":uk", or the "uk" after "pmu/.../", off the name and returns it.
static const char *cut_modifiers(char *name, char letters[MAX_SPELLING_BYTES + 1])
{
	char *colon = strrchr(name, ':'), *slash = strrchr(name, '/'), *cut = NULL;

	if (colon && colon > name && is_modifiers(colon + 1))
		cut = colon;
	else if (slash && slash != strchr(name, '/') && is_modifiers(slash + 1))
		cut = slash + 1;
	if (!cut)
		return NULL;
	snprintf(letters, MAX_SPELLING_BYTES + 1, "%s", cut);
	*cut = '\0';
	return letters;
}

bool spelling_parse(struct spelling *spelling, const char *text, enum level level,
		    struct error *err)
{
	char letters[MAX_SPELLING_BYTES + 1];
	bool user = false, kernel = false;

	if (strlen(text) > MAX_SPELLING_BYTES)
		return fail_usage(err, "the event '%.40s...' is longer than %d bytes", text,
				  MAX_SPELLING_BYTES);
	*spelling = (struct spelling){ .level = level };
	snprintf(spelling->name, sizeof spelling->name, "%s", text);
	while (cut_modifiers(spelling->name, letters)) {
		user |= strpbrk(letters, "uU") != NULL;
		kernel |= strpbrk(letters, "kK") != NULL;
		spelling->host_only |= strchr(letters, 'H') != NULL;
		spelling->guest_only |= strchr(letters, 'G') != NULL;
		if (strchr(letters, 'h') && !strpbrk(letters, "ukUK"))
			return fail_usage(err, "'%s': the hypervisor cannot be counted alone",
					  text);
	}
	if (user || kernel)
		spelling->level = !kernel ? LEVEL_USER : user ? LEVEL_ALL : LEVEL_KERNEL;
	return true;
}

// The length of the event at `text`: commas between the slashes of "pmu/.../" belong to it.
static size_t event_length(const char *text)
{
	bool in_terms = false;
	size_t length = 0;

	for (; text[length] && (in_terms || !strchr(",{}", text[length])); length++)
		in_terms ^= text[length] == '/';
	return length;
}

static bool list_add(struct event_list *list, const char *name, const char *modifiers,
		     unsigned braces, struct error *err)
{
	if (list->count == MAX_LISTED_EVENTS)
		return fail_usage(err, "more than %d events are listed", MAX_LISTED_EVENTS);
	*ARRAY_ADD(list) = (struct listed_event){ concat(name, modifiers, NULL), braces };
	return true;
}

static bool take_event(struct event_list *list, const char **next, unsigned braces,
		       struct error *err)
{
	size_t length = event_length(*next);
	AUTO_FREE char *copy = xstrndup(*next, length);
	const char *spelling = text_trim(copy);
	AUTO_OFFERS struct offers matches = { 0 };
	struct spelling parsed;

	*next += length;
	if (!*spelling)
		return true;
	if (!spelling_parse(&parsed, spelling, LEVEL_ALL, err))
		return false;
	tracepoint_match(parsed.name, &matches);
	FOR_EACH (match, &matches)
		if (!list_add(list, match->name, spelling + strlen(parsed.name), braces, err))
			return false;
	return matches.count || list_add(list, spelling, "", braces, err);
}

// Every group is read as one (perf's :S) and may be parted (:W), so those letters say nothing.
static const char *drop_group_letters(char *suffix)
{
	if (*suffix != ':' || !suffix[1])
		return suffix;
	for (char *letter; (letter = strpbrk(suffix, "SW"));)
		memmove(letter, letter + 1, strlen(letter));
	return suffix[1] ? suffix : "";
}

static bool take_group_modifiers(struct event_list *list, const char **next, size_t first,
				 struct error *err)
{
	size_t length = strcspn(*next, ",");
	AUTO_FREE char *copy = xstrndup(*next, length);
	const char *suffix = drop_group_letters(text_trim(copy));

	*next += length;
	if (*suffix && (*suffix != ':' || !is_modifiers(suffix + 1))) {
		fail_usage(err, "'%.40s' cannot follow a group of events", suffix);
		return error_suggest(err, "write it like {cycles,instructions}:u");
	}
	for (struct listed_event *event = list->items + first; first < list->count;
	     first++, event++)
		event->spelling = reconcat(event->spelling, event->spelling, suffix, NULL);
	return true;
}

static bool refuse_braces(const char *text, struct error *err)
{
	fail_usage(err, "the braces in '%.80s' do not pair up", text);
	return error_suggest(err, "write it like {cycles,instructions},branches");
}

static bool take_group(struct event_list *list, const char **next, struct error *err)
{
	const char *start = *next;
	size_t first = list->count;

	do {
		++*next;
		if (!take_event(list, next, first + 1, err))
			return false;
	} while (**next == ',');
	if (**next != '}')
		return refuse_braces(start, err);
	++*next;
	return take_group_modifiers(list, next, first, err);
}

bool event_list_parse(struct event_list *list, const char *text, struct error *err)
{
	for (const char *next = text; *(next += strspn(next, ", \t\r\n"));) {
		if (!(*next == '{' ? take_group(list, &next, err)
				   : take_event(list, &next, 0, err)))
			return false;
		if (*next && *next != ',')
			return refuse_braces(text, err);
	}
	if (list->count > 0)
		return true;
	fail_usage(err, "the list of events is empty");
	return error_suggest(err, "see --list-events");
}

void event_list_clear(struct event_list *list)
{
	FOR_EACH (event, list)
		free(event->spelling);
	free(list->items);
	*list = (struct event_list){ 0 };
}
