// The maps. The loader sets the sizes that depend on the plan or the machine.
#pragma once

#include "shared.h"
#include "types.bpf.h"

const volatile struct probe_settings settings;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct cpu_state));
} cpus SEC(".maps");

// At cpu * TALLIES_PER_CPU + which.
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(key_size, sizeof(__u32));
} tallies SEC(".maps");

// At cpu * counter_count + counter.
struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(__u32));
} events SEC(".maps");

// The tasks that ran, for each side.
struct task_map {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(struct task_key));
} even_tasks SEC(".maps"), odd_tasks SEC(".maps");

// For each side, a second such map, which the engine adds when the first nears its limit.
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, SIDES);
	__uint(key_size, sizeof(__u32));
	__array(values, struct task_map);
} spills SEC(".maps");

// An entry of zeros, too large for the stack.
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
} blank SEC(".maps");

// A task waits and migrates while it is off the CPU, so its totals must outlast its entry.
struct memory {
	struct usage usage;
	__u64 overflowed_in; // the last interval in which it found no room
	bool detached;	     // it is exiting, and was charged up to the end of its events
};

// By the address of the task.
struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(key_size, sizeof(__u64));
	__uint(value_size, sizeof(struct memory));
} memories SEC(".maps");

// By the address of a task that is exiting. By its last switch it may have lost its pids.
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(key_size, sizeof(__u64));
	__uint(value_size, sizeof(struct identity));
} leaving SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(key_size, sizeof(__s32));
	__uint(value_size, sizeof(struct relative));
} family SEC(".maps");

// Our pid namespace.
struct home {
	__u64 level, address;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct home));
} homes SEC(".maps");

static __always_inline void *array_at(void *array, __u32 index)
{
	return bpf_map_lookup_elem(array, &index);
}
