// Files of /sys and /proc that hold one value, read through kernel_read().
#pragma once

#include "base/ranges.h"

// `otherwise` if the file is missing or holds no whole number.
PRINTF_LIKE(2) long long kernel_read_integer(long long otherwise, const char *path_format, ...);
// A list such as "0-3,8", for ranges_clear(). It is empty if the file is missing or strange.
PRINTF_LIKE(1) struct ranges kernel_read_ranges(const char *path_format, ...);
