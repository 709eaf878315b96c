// What the Symbols, Callers, Flame graph and Annotation views share.
#pragma once

#include "views/view.h"

// Which samples are shown. A view hands its own to those that it opens.
struct scope {
	bool one_row; // the selected row, not all that are listed
	enum span span;
	unsigned event; // the one to sort by
};

// The first member of each of these views.
struct code_view {
	struct view view;
	struct scope scope;
	const struct function *function; // or NULL; what it is about, with a share of its module
	uint64_t version;		 // of the focus, when its data was made; 0 forces new data
};

extern const struct view_ops callers_view, flame_view, annotation_view;

// True once for each change of the samples or the scope: the view then makes its data again.
bool code_is_stale(struct code_view *code);
const struct window *code_window(const struct code_view *code);
const struct row *code_row(const struct code_view *code); // NULL for all listed rows
const struct sampling *code_sampling(const struct code_view *code);
// Fills in the scope of `query`.
struct profile *code_profile(const struct code_view *code, struct profile_query query);

// Opens a view with the same scope. `function` may be NULL only for the flame graph.
void code_open(const struct code_view *code, const struct view_ops *ops,
	       const struct function *function);
void code_set_function(struct code_view *code, const struct function *function); // accepts NULL

// For key tables.
void code_toggle_row(void *code);
void code_toggle_span(void *code);
void code_toggle_stacks(void *code);
void code_next_event(void *code);
void code_choose_events(void *code);
// clang-format off
#define CODE_SCOPE_KEYS \
	{ { 'o' }, "One row", "Only the selected row of the table, or all", code_toggle_row }, \
	{ { 'T' }, "Total", "Recent samples, or all since attach", code_toggle_span }, \
	{ { 's' }, "Sample", "Choose the events to sample, side by side", code_choose_events }, \
	{ { 'G' }, NULL, "Turn call graphs on or off", code_toggle_stacks }, \
	{ { '>', '<' }, NULL, "Go by the next sampled event", code_next_event }
// clang-format on

// Each takes the lines that it uses off *area.
void code_draw_notice(struct area *area, enum style style, const char *text);
// Whose samples, how many, and what was lost.
void code_draw_summary(const struct code_view *code, struct area *area,
		       const struct profile *profile);
// False, with the reason, if there are no samples to show.
bool code_draw_presence(const struct code_view *code, struct area *area,
			const struct profile *profile);
// The same for stacks; it also warns if they look cut.
bool code_draw_stack_presence(const struct code_view *code, struct area *area,
			      const struct profile *profile);

// A column of shares for each sampled event. A share of no samples at all is missing, not 0.
// `arrow` marks the title of the scope's event, unless it is empty.
void code_draw_share_titles(const struct code_view *code, struct area *line, const char *arrow);
void code_draw_share(struct area *line, int width, uint64_t samples, double percent);
void code_draw_shares(const struct code_view *code, struct area *line,
		      const struct profile *profile, const double percent[MAX_SAMPLE_EVENTS]);
int code_shares_width(const struct code_view *code);
int code_bar_width(struct area line);

enum { SHARE_COLUMNS = 7 };
const char *code_function_name(const struct function *function); // accepts NULL
enum style code_module_style(const struct module *module);	 // likewise
// The function and its module, across the rest of `line`; titles if `module` is NULL.
void code_draw_names(struct area line, const char *function, const struct module *module);
