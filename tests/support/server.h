// One interval of a small, busy server, for tests of the screen.
#pragma once

#include "support/scene.h"
#include "support/screen.h"

enum { POSTGRES = 4711, NODE = 9020, MAKE = 700, SSHD = 612 };

// postgres (two threads, bound by memory), node, three exited cc1 under an idle make, and an idle
// sshd, on four CPUs. `second` moves its time, and varies node's load. NULL is scene_schema().
struct snapshot *server_snapshot(const struct schema *schema, int second);

// The same load on `count` CPUs, each with its own process; CPU 5 is offline.
struct snapshot *many_cpus_snapshot(const struct schema *schema, int count);

// The schema that server_run() uses. Totals start again at a snapshot that has another.
const struct schema *server_schema(void);
// Shows `count` of the server's intervals, starting at that second.
void server_run(struct screen *screen, int first, int count);
// A screen that has shown the server's first interval. `setup` may be NULL.
struct screen *server_screen(int width, int height, const struct dashboard_setup *setup);
// Shows the snapshot and releases it.
void screen_show_last(struct screen *screen, struct snapshot *snapshot);
