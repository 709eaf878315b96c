// What each process had mapped at the time of each record: /proc/PID/maps, read when first needed,
// and the records of mappings, forks and execs. An address that is in doubt gets no name.
#pragma once

#include "../names/library.h"
#include "model/snapshot.h"
#include "rings.h"

struct spaces;

// It borrows both. `command_pid` is 0 or the launched command.
struct spaces *spaces_create(struct library *library, struct rings *rings, int command_pid);
void spaces_destroy(struct spaces *spaces); // accepts NULL

// Call before each batch. Unless `all_threads_heard`, mappings may change without a record.
void spaces_start_batch(struct spaces *spaces, bool all_threads_heard);
void spaces_apply(struct spaces *spaces, const struct ring_record *record);
// Reads a process's mappings now, in case it exits before its first samples are seen.
void spaces_prepare(struct spaces *spaces, int pid);
// Forgets processes that have gone or have long been quiet.
void spaces_end_interval(struct spaces *spaces);

// Each gives a frame whose module is borrowed until the next call that is not one of these two.
// For an address in no known mapping, the module is NULL.
struct frame spaces_locate_user(struct spaces *spaces, const struct ring_record *sample,
				uint64_t address);
struct frame spaces_locate_kernel(struct spaces *spaces, uint64_t address);

// True for the launched command and its descendants.
bool spaces_in_command(const struct spaces *spaces, int pid);
