// Rules, boxes, menus and blocks of text.
#include "base/text.h"
#include "ui/widgets.h"
#include "ui/wrap.h"

enum { MARK_COLUMNS = 2, MENU_GAP = 2, PAGER_MOST_COLUMNS = 100 };

void rule_draw(struct area line, const char *title)
{
	line = area_take_top(&line, 1);
	area_fill(line, STYLE_BORDER, "─");
	area_take_left(&line, 1);
	if (title && *title)
		area_line(&line, STYLE_STRONG, " %s ", title);
}

static void draw_edge(struct area line, const char *left, const char *title, const char *right)
{
	area_put(&line, STYLE_BORDER, left);
	area_fill(area_take_right(&line, 1), STYLE_BORDER, right);
	rule_draw(line, title);
}

struct area box_draw(struct area area, int width, int height, const char *title)
{
	struct area box =
		area_centre(area, MAX(width, title ? text_width(title) + 2 : 0) + 4, height + 2);

	area_fill(box, STYLE_TEXT, " ");
	draw_edge(area_take_top(&box, 1), "┌", title, "┐");
	draw_edge(area_take_bottom(&box, 1), "└", NULL, "┘");
	area_fill(area_take_left(&box, 1), STYLE_BORDER, "│");
	area_fill(area_take_right(&box, 1), STYLE_BORDER, "│");
	return area_part(box, 1, 0, box.width - 2, box.height);
}

static void draw_scroll_marks(const struct list *list, struct area column)
{
	if (list->top > 0)
		area_fill(area_take_top(&column, 1), STYLE_KEY, "▲");
	if (list->end < list->count)
		area_fill(area_take_bottom(&column, 1), STYLE_KEY, "▼");
}

static void draw_menu_item(struct area line, const struct menu_item *item, int name_width)
{
	area_put_left(&line, MARK_COLUMNS, STYLE_KEY, item->current ? "*" : "");
	area_put_left(&line, name_width, STYLE_TEXT, item->name);
	area_take_left(&line, MENU_GAP);
	area_put_left(&line, line.width, STYLE_DIM, item->detail);
}

void menu_draw(struct list *list, struct area area, const char *title,
	       const struct menu_item items[], size_t count)
{
	int name_width = 0, detail_width = 0;

	for (size_t i = 0; i < count; i++) {
		name_width = MAX(name_width, text_width(items[i].name));
		if (items[i].detail)
			detail_width = MAX(detail_width, MENU_GAP + text_width(items[i].detail));
	}
	area = box_draw(area, MARK_COLUMNS + name_width + detail_width, (int)count, title);
	list_layout(list, area, count);
	if (!area_is_empty(area)) // the margin of the box is to the right of its inside
		draw_scroll_marks(list, (struct area){ area.canvas, area.x + area.width, area.y, 1,
						       area.height });
	for (size_t i = list->top; i < list->end; i++) {
		struct area line = area_take_top(&area, 1);

		draw_menu_item(line, &items[i], name_width);
		if (i == list->selected)
			area_restyle(line, STYLE_SELECTION);
	}
}

void paragraph_draw(struct area *area, enum style style, const char *text)
{
	AUTO_FREE char *wrapped = wrap_text(text, area->width);

	for (char *rest = wrapped; *rest && area->height > 0;) {
		const char *line = strsep(&rest, "\n");

		area_line(area, style, "%s%s", line, *rest && area->height == 1 ? "…" : "");
	}
}

static bool is_heading(const char *line)
{
	return *line && *line != ' ' && line[strlen(line) - 1] == ':';
}

void pager_draw(struct list *list, struct area area, const char *text)
{
	struct area marks = area_take_right(&area, 1);
	int columns = MIN(area.width - 1, PAGER_MOST_COLUMNS);
	AUTO_FREE char *wrapped = wrap_text(text, columns);
	char *rest = wrapped;

	list_layout_text(list, area, wrap_height(text, columns));
	draw_scroll_marks(list, marks);
	for (size_t i = 0; i < list->end; i++) {
		const char *line = strsep(&rest, "\n");

		if (i >= list->top)
			area_line(&area, is_heading(line) ? STYLE_TITLE : STYLE_TEXT, "%s", line);
	}
}
