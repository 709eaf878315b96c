// Finds the terminal's description, and starts curses with it.
#pragma once

#include "line.h"

struct screen; // curses' SCREEN

// TERM, or a common type if this machine does not know it. NULL if it cannot move the cursor.
const char *terminfo_choose(void);
// Starts curses on the line, with no signal handler, and fills in the line's sequences.
struct screen *terminfo_start(struct line *line);
