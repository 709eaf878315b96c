#include "record.h"

#include <string.h>
#include <sys/sysmacros.h>

// The part of a record that has not been read yet.
struct cursor {
	const char *at, *end;
};

static bool take(struct cursor *cursor, void *out, size_t size)
{
	if ((size_t)(cursor->end - cursor->at) < size)
		return false;
	memcpy(out, cursor->at, size);
	cursor->at += size;
	return true;
}

static bool take_string(const struct cursor *cursor, struct ring_record *out)
{
	const char *nul = memchr(cursor->at, '\0', cursor->end - cursor->at);

	out->data = (void *)cursor->at;
	out->data_size = nul ? nul - cursor->at + 1 : 0;
	return nul;
}

static bool parse_sample(struct cursor *cursor, unsigned misc, struct ring_record *out)
{
	struct {
		uint64_t id, address;
		int32_t pid, tid;
		uint64_t time, period;
	} body;
	uint64_t depth = 0;

	if (!take(cursor, &body, sizeof body))
		return false;
	if (take(cursor, &depth, sizeof depth) &&
	    depth > (cursor->end - cursor->at) / sizeof(uint64_t))
		return false;
	*out = (struct ring_record){
		.type = RING_SAMPLE,
		.pid = body.pid,
		.tid = body.tid,
		.time = body.time,
		.source = body.id,
		.data = (void *)cursor->at,
		.data_size = depth * sizeof(uint64_t),
		.sample = { body.address, body.period, misc & PERF_RECORD_MISC_CPUMODE_MASK },
	};
	return true;
}

// Every record but a sample ends with the task, the time and the event.
static bool parse_trailer(struct cursor *cursor, struct ring_record *out)
{
	struct {
		int32_t pid, tid;
		uint64_t time, id;
	} trailer;

	if ((size_t)(cursor->end - cursor->at) < sizeof trailer)
		return false;
	cursor->end -= sizeof trailer;
	memcpy(&trailer, cursor->end, sizeof trailer);
	*out = (struct ring_record){
		.pid = trailer.pid, .tid = trailer.tid, .time = trailer.time, .source = trailer.id
	};
	return true;
}

// PERF_RECORD_MISC_MMAP_BUILD_ID is ignored: we never ask for build ids, and some kernels leave
// that flag set on our records when another tool does.
static bool parse_map(struct cursor *cursor, struct ring_record *out)
{
	struct {
		uint32_t pid, tid;
		uint64_t start, size, offset;
		uint32_t major, minor;
		uint64_t inode, generation;
		uint32_t protection, flags;
	} body;

	if (!take(cursor, &body, sizeof body) || body.start + body.size <= body.start)
		return false;
	out->type = RING_MAP;
	out->map = (__typeof__(out->map)){ body.start,	body.size,
					   body.offset, makedev(body.major, body.minor),
					   body.inode,	body.generation };
	return take_string(cursor, out);
}

static bool parse_kernel_code(struct cursor *cursor, struct ring_record *out)
{
	struct {
		uint64_t start;
		uint32_t size;
		uint16_t type, flags;
	} body;

	if (!take(cursor, &body, sizeof body) || body.start + body.size <= body.start)
		return false;
	out->type = RING_KERNEL_CODE;
	out->map = (__typeof__(out->map)){
		body.start, body.size, .removed = body.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER
	};
	return take_string(cursor, out);
}

static bool parse_fork(struct cursor *cursor, struct ring_record *out)
{
	struct {
		int32_t pid, parent_pid, tid, parent_tid;
	} body;

	if (!take(cursor, &body, sizeof body))
		return false;
	out->type = RING_FORK;
	out->child.pid = body.pid;
	out->child.tid = body.tid;
	return true;
}

static bool parse_lost(struct cursor *cursor, struct ring_record *out)
{
	uint64_t id;

	out->type = RING_LOST;
	return take(cursor, &id, sizeof id) && take(cursor, &out->lost, sizeof out->lost);
}

bool ring_record_parse(const void *bytes, size_t size, struct ring_record *out)
{
	struct cursor cursor = { bytes, (const char *)bytes + size };
	struct perf_event_header header;

	if (!take(&cursor, &header, sizeof header) || header.size != size)
		return false;
	if (header.type == PERF_RECORD_SAMPLE)
		return parse_sample(&cursor, header.misc, out);
	if (!parse_trailer(&cursor, out))
		return false;

	switch (header.type) {
	case PERF_RECORD_MMAP2:
		return parse_map(&cursor, out);
	case PERF_RECORD_KSYMBOL:
		return parse_kernel_code(&cursor, out);
	case PERF_RECORD_FORK:
		return parse_fork(&cursor, out);
	case PERF_RECORD_LOST:
		return parse_lost(&cursor, out);
	case PERF_RECORD_LOST_SAMPLES: // precise samples that the CPU's buffer left ambiguous
		out->type = RING_LOST;
		return take(&cursor, &out->lost, sizeof out->lost);
	case PERF_RECORD_COMM:
		out->type = RING_EXEC;
		return header.misc & PERF_RECORD_MISC_COMM_EXEC;
	case PERF_RECORD_EXIT:
		out->type = RING_EXIT;
		return true;
	case PERF_RECORD_THROTTLE:
		out->type = RING_THROTTLE;
		return true;
	default:
		return false;
	}
}
