// A task's time on a hybrid CPU, shared out among the kinds of core.
#pragma once

#include "events/plan.h"
#include "model/snapshot.h"

// The kernel keeps a task's event enabled on every kind of core, so time elsewhere looks like
// multiplexing. This cuts each counter's enabled time down to its own kind's share.
void hybrid_share_time(const struct plan *plan, struct reading *readings);
