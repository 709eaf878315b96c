// What the scripted machine's files and its PMU share.
#pragma once

#include "scripted.h"

enum { SCRIPTED_OTHER_TYPE = 10 }; // of a PMU that is not "cpu" or "cpu_core"

uint32_t scripted_type(const struct scripted_kind *kind);
bool scripted_lists(const char *cpus, int cpu);
bool scripted_is_online(int cpu);
void scripted_reset_pmu(const struct scripted_machine *fresh);
void scripted_freeze_offline(void);
