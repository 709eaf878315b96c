#include "support/screen.h"

#include "base/text.h"
#include "support/picture.h"

struct dashboard_setup screen_default_setup(void)
{
	static const struct selection everything;

	return (struct dashboard_setup){ .preferences.delay = 1,
					 .request.sample = true,
					 .selection = &everything,
					 .symbols = 5 };
}

struct screen *screen_create(int width, int height, const struct dashboard_setup *setup)
{
	struct dashboard_setup plain = screen_default_setup();
	struct screen *screen = NEW(struct screen);

	screen->dashboard = dashboard_create(setup ? setup : &plain);
	screen_resize(screen, width, height);
	return screen;
}

void screen_destroy(struct screen *screen)
{
	if (!screen)
		return;
	dashboard_destroy(screen->dashboard);
	canvas_destroy(screen->canvas);
	free(screen->text);
	free(screen);
}

static void draw(struct screen *screen)
{
	canvas_clear(screen->canvas);
	dashboard_draw(screen->dashboard, screen->canvas);
}

void screen_resize(struct screen *screen, int width, int height)
{
	canvas_destroy(screen->canvas);
	screen->canvas = canvas_create(width, height, false);
	draw(screen);
}

void screen_show(struct screen *screen, const struct snapshot *snapshot)
{
	dashboard_add_snapshot(screen->dashboard, snapshot);
	draw(screen);
}

void screen_press(struct screen *screen, int key)
{
	dashboard_input(screen->dashboard, &(struct input){ .key = key });
	draw(screen);
}

void screen_type(struct screen *screen, const char *keys)
{
	for (; *keys; keys++)
		screen_press(screen, *keys);
}

const char *screen_text(struct screen *screen)
{
	draw(screen);
	free(screen->text);
	screen->text = canvas_to_text(screen->canvas);
	return screen->text;
}

static char *skip_lines(char *text, int count)
{
	for (; count > 0 && *text; count--)
		text = strchr(text, '\n') + 1;
	return text;
}

const char *screen_lines(struct screen *screen, int first, int count)
{
	screen_text(screen);

	char *start = skip_lines(screen->text, first);

	*skip_lines(start, count) = '\0';
	return start;
}

static struct input locate(struct screen *screen, const char *part)
{
	char *found = strstr(screen_text(screen), part);
	const char *line = screen->text;
	struct input place = { .key = INPUT_CLICK };

	if (!found) {
		fputs(screen->text, stderr);
		fail_msg("\"%s\" is not on the screen", part);
		return place;
	}
	*found = '\0';
	for (const char *end; (end = strchr(line, '\n')); line = end + 1)
		place.y++;
	place.x = text_width(line);
	return place;
}

void screen_click(struct screen *screen, const char *text)
{
	struct input click = locate(screen, text);

	dashboard_input(screen->dashboard, &click);
	draw(screen);
}

const char *screen_line_with(struct screen *screen, const char *part)
{
	return screen_lines(screen, locate(screen, part).y, 1);
}

const char *screen_selected_line(struct screen *screen)
{
	draw(screen);
	for (int y = 0; y < screen->canvas->height; y++)
		if (canvas_cell(screen->canvas, screen->canvas->width / 2, y)->style ==
		    STYLE_SELECTION)
			return screen_lines(screen, y, 1);
	return "";
}

enum style screen_style_of(struct screen *screen, const char *text)
{
	struct input place = locate(screen, text);

	return canvas_cell(screen->canvas, place.x, place.y)->style;
}

struct screen *screen_open(int width, int height, struct snapshot *snapshot, const char *keys)
{
	struct screen *screen = screen_create(width, height, NULL);

	screen_show(screen, snapshot);
	snapshot_release(snapshot);
	screen_type(screen, keys);
	return screen;
}
