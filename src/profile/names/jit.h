// The module for the code that one process generates, named by its perf map file.
#pragma once

#include "model/module.h"
#include "worker.h"

// `born` is the wall time of the process's fork or exec, or 0.
struct module *jit_create(struct worker *worker, int pid, int64_t born);

// Notes a sample of this batch, and gives the offset that stands for the code that was at
// `address`.
uint64_t jit_sampled(struct module *module, uint64_t address, uint64_t time, uint64_t batch);
// The process has gone: takes a last look at its map, and lets go of its root directory.
void jit_retire(struct module *module); // accepts NULL, and releases the module
