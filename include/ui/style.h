// What a piece of the screen means. A theme decides how it looks.
#pragma once

enum { HEAT_LEVELS = 6, FLAME_SHADES = 3 };

enum style {
	STYLE_TEXT,
	STYLE_DIM, // units, missing numbers, exited rows
	STYLE_STRONG,
	STYLE_TITLE,
	STYLE_BORDER,
	STYLE_TAB,
	STYLE_TAB_ACTIVE,
	STYLE_HEADER,
	STYLE_SORTED, // the header of the sorted column
	STYLE_SELECTION,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_ALARM,
	STYLE_HINT,
	STYLE_NOTICE,
	STYLE_ERROR,
	STYLE_KEY,
	STYLE_KERNEL, // kernel functions and kernel time
	STYLE_CHART,
	STYLE_BAR, // and the three that follow: the segments of a stacked bar
	STYLE_BAR_2,
	STYLE_BAR_3,
	STYLE_BAR_4,
	STYLE_HEAT,					 // + 0, the coolest, to + HEAT_LEVELS - 1
	STYLE_FLAME = STYLE_HEAT + HEAT_LEVELS,		 // + 0 to + FLAME_SHADES - 1
	STYLE_FLAME_KERNEL = STYLE_FLAME + FLAME_SHADES, // likewise
	STYLE_COUNT = STYLE_FLAME_KERNEL + FLAME_SHADES,
};
