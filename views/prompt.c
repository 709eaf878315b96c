// The line that the user types on, and messages to the user.
#include "state.h"

#include "base/format.h"

void dashboard_tell(struct dashboard *dashboard, bool is_error, const char *text)
{
	string_set(&dashboard->message, text);
	dashboard->message_is_error = is_error;
}

void view_tell(struct dashboard *dashboard, bool is_error, const char *format, ...)
{
	char text[ERROR_LINE_SIZE];

	FORMAT_INTO(text, format);
	dashboard_tell(dashboard, is_error, text);
}

void view_prompt(struct dashboard *dashboard, const struct prompt *prompt)
{
	string_set(&dashboard->typing.first_text, prompt->text ? prompt->text : "");
	editor_set(&dashboard->typing.editor, prompt->text);
	dashboard->typing.prompt = *prompt;
}

static bool apply(struct dashboard *dashboard, const struct prompt *prompt, const char *text)
{
	char line[ERROR_LINE_SIZE];
	struct error err;

	if (prompt->apply(prompt->context, text, &err))
		return true;
	dashboard_tell(dashboard, true, error_line(&err, line));
	return false;
}

void prompt_input(struct dashboard *dashboard, struct input input)
{
	struct prompt prompt = dashboard->typing.prompt;
	const char *text = dashboard->typing.editor.text;

	switch (editor_input(&dashboard->typing.editor, input)) {
	case EDITOR_UNCHANGED:
		break;
	case EDITOR_CHANGED:
		if (prompt.as_you_type)
			apply(dashboard, &prompt, text);
		break;
	case EDITOR_ACCEPTED:
		dashboard->typing.prompt.label = NULL;
		if (!apply(dashboard, &prompt, text))
			dashboard->typing.prompt = prompt;
		break;
	case EDITOR_CANCELLED:
		dashboard->typing.prompt.label = NULL;
		if (prompt.as_you_type)
			apply(dashboard, &prompt, dashboard->typing.first_text);
		break;
	}
}
