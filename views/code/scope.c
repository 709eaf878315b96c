// Which samples a view of code shows, and the keys that change that.
#include "code.h"

const struct sampling *code_sampling(const struct code_view *code)
{
	return &view_snapshot(code->view.dashboard, 0)->sampling;
}

bool code_is_stale(struct code_view *code)
{
	uint64_t shown = code->version;

	code->version = view_focus(code->view.dashboard).version;
	if (code->scope.event >= code_sampling(code)->event_count)
		code->scope.event = 0;
	return code->version != shown;
}

const struct window *code_window(const struct code_view *code)
{
	return view_window(code->view.dashboard, code->scope.span);
}

const struct row *code_row(const struct code_view *code)
{
	return code->scope.one_row ? view_focus(code->view.dashboard).row : NULL;
}

struct profile *code_profile(const struct code_view *code, struct profile_query query)
{
	query.row = code_row(code);
	query.event = code->scope.event;
	return profile_build(code_window(code), &query);
}

void code_set_function(struct code_view *code, const struct function *function)
{
	if (function)
		module_share(function->module);
	if (code->function)
		module_release(code->function->module);
	code->function = function;
}

void code_open(const struct code_view *code, const struct view_ops *ops,
	       const struct function *function)
{
	if (!function && ops != &flame_view) {
		view_tell(code->view.dashboard, true, "select a function first");
		return;
	}

	struct code_view *opened = view_push(code->view.dashboard, ops);
	opened->scope = code->scope;
	code_set_function(opened, function);
}

static struct scope *change_scope(struct code_view *code)
{
	code->version = 0;
	return &code->scope;
}

void code_toggle_row(void *code)
{
	change_scope(code)->one_row ^= true;
}

void code_toggle_span(void *code)
{
	struct scope *scope = change_scope(code);

	scope->span = (scope->span + 1) % SPAN_COUNT;
}

void code_next_event(void *code)
{
	change_scope(code)->event++;
}

void code_toggle_stacks(void *code)
{
	struct dashboard *dashboard = ((struct view *)code)->dashboard;
	struct request request = view_request(dashboard);

	request.call_graph = !(request.call_graph && request.sample);
	request.sample = true;
	view_tell(dashboard, false, "Call graphs are %s", request.call_graph ? "on" : "off");
	view_ask(dashboard, &request);
}
