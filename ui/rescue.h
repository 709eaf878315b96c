// Gives the terminal back when the program crashes or calls exit().
#pragma once

#include "line.h"

void rescue_arm(struct line *line);
void rescue_disarm(void);
