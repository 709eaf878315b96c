// What narrows the table while running: the filter, the condition, the user and the cgroup.
#include "base/text.h"
#include "state.h"

void scope_set(struct dashboard *dashboard, const char *user, const char *cgroup)
{
	string_set(&dashboard->user, user);
	string_set(&dashboard->cgroup, cgroup);
	dashboard->selection.user = dashboard->user;
	dashboard->selection.cgroup = dashboard->cgroup;
	headlines_forget(dashboard);
	dashboard_changed(dashboard);
}

void scope_widen(struct dashboard *dashboard)
{
	const struct selection *first = dashboard->first_selection;
	bool narrowed = !text_equal(dashboard->user, first->user) ||
			!text_equal(dashboard->cgroup, first->cgroup);

	if (!narrowed && !dashboard->filter && !dashboard->where)
		return;
	free(TAKE(dashboard->filter));
	free(TAKE(dashboard->where));
	scope_set(dashboard, first->user, first->cgroup);
}

// A copy without the space around it, to be freed; NULL if nothing is left.
static char *typed(const char *text)
{
	AUTO_FREE char *copy = xstrdup(text);
	const char *trimmed = text_trim(copy);

	return *trimmed ? xstrdup(trimmed) : NULL;
}

static bool apply_filter(void *context, const char *text, struct error *err)
{
	struct dashboard *dashboard = context;
	AUTO_FREE char *filter = typed(text);

	(void)err;
	if (text_equal(filter, dashboard->filter))
		return true;
	if (filter)
		sheet_rest_on_top(focus_sheet(dashboard));
	string_set(&dashboard->filter, filter);
	dashboard_changed(dashboard);
	return true;
}

void prompt_filter(struct dashboard *dashboard)
{
	view_prompt(dashboard, &(struct prompt){ "Filter: ", dashboard->filter, true, apply_filter,
						 dashboard });
}

bool where_fits(const char *where, const struct schema *schema, struct error *err)
{
	__attribute__((cleanup(expression_clear))) struct expression condition = { xstrdup(where) };

	return expression_link(&condition, schema, err);
}

static bool apply_where(void *context, const char *text, struct error *err)
{
	struct dashboard *dashboard = context;
	AUTO_FREE char *where = typed(text);

	if (where && !where_fits(where, view_snapshot(dashboard, 0)->schema, err))
		return false;
	string_set(&dashboard->where, where);
	dashboard_changed(dashboard);
	return true;
}

void prompt_where(struct dashboard *dashboard)
{
	view_prompt(dashboard, &(struct prompt){ "Where (such as cpu_percent > 10): ",
						 dashboard->where, false, apply_where, dashboard });
}

static bool apply_user(void *context, const char *text, struct error *err)
{
	struct dashboard *dashboard = context;
	const char *counted = dashboard->first_selection->user;
	AUTO_FREE char *user = typed(text);

	if (counted && !text_equal(user, counted))
		return fail(err, 0, "only the tasks of %s are counted", counted) ||
		       error_suggest(err, "start pmutop without --user");
	scope_set(dashboard, user, dashboard->cgroup);
	return true;
}

void prompt_user(struct dashboard *dashboard)
{
	view_prompt(dashboard, &(struct prompt){ "User (blank for all): ", dashboard->user, false,
						 apply_user, dashboard });
}
