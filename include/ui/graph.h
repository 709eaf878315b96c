// Numbers as pictures, whose shapes carry the meaning without colour. NAN is a missing number.
// Each fills the area it is given: cut that with area_take_left.
#pragma once

#include "ui/canvas.h"

// `share` is 0 to 1.
void graph_bar(struct area line, enum style style, double share);

enum { GRAPH_SEGMENTS = 4 };
// Up to GRAPH_SEGMENTS shares side by side, each with its own texture and STYLE_BAR + index.
void graph_stacked_bar(struct area line, const double shares[], size_t count);
// Writes the texture of one segment and its name, for a legend.
void graph_segment_key(struct area *line, size_t segment, const char *name);

// A taller block for a larger `share`, in one of the heat styles; "?" for NAN.
void graph_heat(struct area cells, double share);

// `values` go from oldest to newest; the newest is drawn at the right edge, and those that do not
// fit are left out. The scale is 0 to `top`, or to the largest value shown if that is more.
void graph_sparkline(struct area line, enum style style, const double values[], size_t count,
		     double top);
// The same over all the lines of `area`. Returns the value that its top edge stands for.
double graph_chart(struct area area, enum style style, const double values[], size_t count,
		   double top);
