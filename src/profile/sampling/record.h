// The kernel's ring records, decoded. Nothing here needs a kernel.
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What every event that writes to a ring asks for; with call graphs, PERF_SAMPLE_CALLCHAIN too.
#define RING_SAMPLE_TYPE                                                                           \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |            \
	 PERF_SAMPLE_PERIOD)

enum ring_record_type {
	RING_SAMPLE,
	RING_MAP,
	RING_EXEC,
	RING_FORK,
	RING_EXIT,
	RING_KERNEL_CODE, // a BPF program or a trampoline came or went
	RING_LOST,
	RING_THROTTLE,
	RING_GAP, // ours: the ring was full from here on
};

struct ring_record {
	enum ring_record_type type;
	int cpu;
	int pid, tid;	       // the task that was running; 0 if idle or outside our pid namespace
	uint64_t time, source; // CLOCK_MONOTONIC, and the id of the event that wrote it
	uint64_t sequence;     // the order of arrival
	void *data;	       // a call chain, or a path or a name with its NUL
	size_t data_size;
	union {
		struct {
			uint64_t address, period;
			unsigned mode; // PERF_RECORD_MISC_USER and so on
		} sample;
		struct {
			uint64_t start, size, offset, device, inode, generation;
			bool removed;
		} map;
		struct {
			int pid, tid;
		} child;
		uint64_t lost;
	};
};

// Decodes one whole record, header included; out->data points into `bytes`.
// False if it is malformed or of no use to us.
bool ring_record_parse(const void *bytes, size_t size, struct ring_record *out);
