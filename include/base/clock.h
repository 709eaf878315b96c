// Clocks and times of files, in nanoseconds.
#pragma once

#include <stdint.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

// For a struct timespec or a struct statx_timestamp.
#define TIME_NS(time) ((int64_t)((uint64_t)(time).tv_sec * NS_PER_SECOND + (time).tv_nsec))

// 0 if the clock cannot be read. Intervals are timed by kernel_now_ns(), which tests can script.
static inline int64_t clock_read_ns(clockid_t clock)
{
	struct timespec time;

	return clock_gettime(clock, &time) == 0 ? TIME_NS(time) : 0;
}
