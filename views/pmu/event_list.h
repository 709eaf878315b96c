// Lists of events as -e takes them: "cycles,cpu/event=1,umask=2/,{a,b}". NULL is an empty list.
#pragma once

#include "views/view.h"

// The length of the first item of `list`.
size_t event_list_item_length(const char *list);
bool event_list_has(const char *list, const char *event);
// The list without `event` if it is there, else with it. To be freed; NULL if nothing is left.
char *event_list_toggle(const char *list, const char *event);

// Starts or stops sampling by `event`, beside the others. The last one stays.
void toggle_sampled_event(struct dashboard *dashboard, const char *event);
bool is_sampled_event(const struct dashboard *dashboard, const char *event);
#define CLOCK_EVENT "cpu-clock"
