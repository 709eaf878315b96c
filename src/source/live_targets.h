// Checks that the user, the cgroup and the CPUs that were chosen exist.
#pragma once

#include "model/selection.h"

MUST_USE bool targets_check(const struct selection *selection, struct error *err);
