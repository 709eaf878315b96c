// Fewer bytes for the same picture.
#pragma once

#include <stddef.h>

// Curses changes attributes, the foreground and the background with a sequence each. This joins
// each run of them into one, in place, and returns the new size.
size_t shorten_styles(char *bytes, size_t size);
