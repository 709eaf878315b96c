// Turns what the terminal sends into inputs. Curses must be running.
#pragma once

#include "ui/input.h"

enum { KEYBOARD_RECEIPT = -1, KEYBOARD_IGNORED = -2 };

void keyboard_start(void);
// The key is 0 when nothing is waiting.
struct input keyboard_read(void);
