// A canvas as text, to compare with a picture.
#pragma once

#include "ui/canvas.h"

// UTF-8, to be freed: a newline after each line, no spaces at a line's end, no blank last lines.
char *canvas_to_text(const struct canvas *canvas);
