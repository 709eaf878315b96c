// The geometry of areas.
#include "ui/canvas.h"

static int clamp(long value, int most)
{
	return (int)MAX(0, MIN(value, most));
}

struct area canvas_area(struct canvas *canvas)
{
	return (struct area){ canvas, 0, 0, canvas->width, canvas->height };
}

struct area area_part(struct area area, int x, int y, int width, int height)
{
	int left = clamp(x, area.width), right = clamp((long)x + MAX(width, 0), area.width);
	int top = clamp(y, area.height), bottom = clamp((long)y + MAX(height, 0), area.height);

	return (struct area){ area.canvas, area.x + left, area.y + top, right - left,
			      bottom - top };
}

struct area area_centre(struct area area, int width, int height)
{
	width = clamp(width, area.width);
	height = clamp(height, area.height);
	return area_part(area, (area.width - width) / 2, (area.height - height) / 2, width, height);
}

struct area area_take_top(struct area *area, int size)
{
	struct area taken = area_part(*area, 0, 0, area->width, size);

	area->y += taken.height;
	area->height -= taken.height;
	return taken;
}

struct area area_take_bottom(struct area *area, int size)
{
	size = clamp(size, area->height);
	area->height -= size;
	return (struct area){ area->canvas, area->x, area->y + area->height, area->width, size };
}

struct area area_take_left(struct area *area, int size)
{
	struct area taken = area_part(*area, 0, 0, size, area->height);

	area->x += taken.width;
	area->width -= taken.width;
	return taken;
}

struct area area_take_right(struct area *area, int size)
{
	size = clamp(size, area->width);
	area->width -= size;
	return (struct area){ area->canvas, area->x + area->width, area->y, size, area->height };
}

bool area_is_empty(struct area area)
{
	return area.width <= 0 || area.height <= 0;
}

bool area_contains(struct area area, int x, int y)
{
	return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
