#include "rings.h"

#include "kernel/kernel.h"
#include "kernel/values.h"

#include <errno.h>
#include <limits.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <time.h>

enum { LONGEST_RECORD = PATH_MAX + 256, SMALLEST_RING = 16 << 10, LONG_SILENCE = 4 };

void rings_prepare_attr(struct perf_event_attr *attr)
{
	attr->sample_type |= RING_SAMPLE_TYPE;
	attr->sample_id_all = true;
	attr->use_clockid = true;
	attr->clockid = CLOCK_MONOTONIC;
}

// The ring belongs to an event that does nothing, so that it outlives any sampled task.
static bool open_ring(struct ring *ring, int pid, struct error *err)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
		.disabled = pid == 0,
		.exclude_kernel = true,
		.exclude_hv = true,
		.watermark = true,
		.wakeup_watermark = ring->size / 2,
	};

	rings_prepare_attr(&attr);
	ring->fd = kernel_event_open(&attr, pid, ring->cpu, -1);
	if (ring->fd < 0)
		return fail(err, errno, "cannot sample CPU %d", ring->cpu);

	ring->page = mmap(NULL, ring->size + getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
			  ring->fd, 0);
	if (ring->page != MAP_FAILED) {
		ring->data = (const char *)ring->page + getpagesize();
		return true;
	}
	kernel_event_close(ring->fd);
	fail(err, ENOMEM, "no locked memory is left for sample buffers");
	return error_suggest(err, "raise ulimit -l or kernel.perf_event_mlock_kb");
}

static bool open_all(struct rings *rings, const struct ranges *cpus, int pid, size_t size,
		     struct error *err)
{
	FOR_EACH (range, cpus) {
		for (int cpu = range->first; cpu <= range->last; cpu++) {
			struct ring ring = { .cpu = cpu, .size = size };

			if (open_ring(&ring, pid, err)) {
				*ARRAY_ADD(&rings->all) = ring;
			} else if (err->errnum != ENODEV) {
				rings_close(rings);
				return false;
			}
		}
	}
	return rings->all.count > 0;
}

bool rings_open(struct rings *rings, int pid, size_t size, int epoll_fd, struct error *err)
{
	struct ranges cpus = kernel_read_ranges("/sys/devices/system/cpu/online");
	bool opened;

	if (!cpus.count)
		*ARRAY_ADD(&cpus) = (struct range){ 0, (int)sysconf(_SC_NPROCESSORS_CONF) - 1 };
	do {
		opened = open_all(rings, &cpus, pid, size, err);
		size /= 2;
	} while (!opened && err->errnum == ENOMEM &&
		 size >= (size_t)MAX(SMALLEST_RING, getpagesize()));
	ranges_clear(&cpus);

	FOR_EACH (ring, &rings->all)
		epoll_ctl(epoll_fd, EPOLL_CTL_ADD, ring->fd, &(struct epoll_event){ EPOLLIN });
	return opened;
}

void rings_close(struct rings *rings)
{
	FOR_EACH (ring, &rings->all) {
		munmap(ring->page, ring->size + getpagesize());
		kernel_event_close(ring->fd);
	}
	FOR_EACH (record, &rings->queue)
		free(record->data);
	free(rings->all.items);
	free(rings->queue.items);
	*rings = (struct rings){ 0 };
}

static bool is_frozen(const struct ring *ring)
{
	uint64_t first[2], second[2]; // the count and the time enabled

	return kernel_event_read(ring->fd, first, sizeof first) > 0 &&
	       kernel_event_read(ring->fd, second, sizeof second) > 0 && first[1] == second[1];
}

// Reading an event interrupts its CPU, so only a ring that has long been silent is tested.
bool rings_cover(struct rings *rings, int cpu, bool per_cpu)
{
	FOR_EACH (ring, &rings->all)
		if (ring->cpu == cpu)
			return !per_cpu || ++ring->silence % LONG_SILENCE != 0 || !is_frozen(ring);
	return false;
}

// Takes in the record that has been written at the end of the queue.
static void admit(struct rings *rings, struct ring *ring, struct ring_record *record)
{
	record->cpu = ring->cpu;
	record->sequence = rings->arrivals++;
	record->data = record->data_size
			       ? xmemdup(record->data, record->data_size, record->data_size)
			       : NULL;
	rings->mixed |= record->type != RING_SAMPLE;
	ring->last_time = record->time;
	ring->silence = 0;
	rings->newest = MAX(rings->newest, record->time);
}

// The kernel tells of a loss only once there is room again, when it is too late to distrust the
// records of other CPUs. So a ring that is found full is taken to have lost some.
static void enqueue_gap(struct rings *rings, struct ring *ring)
{
	struct ring_record *gap = ARRAY_ADD(&rings->queue);

	*gap = (struct ring_record){ .type = RING_GAP, .time = ring->last_time };
	admit(rings, ring, gap);
	rings->overflowed = true;
}

// Queues the record at `position` and returns its size.
static size_t read_record(struct rings *rings, struct ring *ring, uint64_t position)
{
	size_t at = position & (ring->size - 1), before_end = ring->size - at;
	size_t size = ((const struct perf_event_header *)(ring->data + at))->size;
	struct ring_record *record = ARRAY_ADD(&rings->queue);
	AUTO_FREE char *joined = NULL;

	if (size > before_end) {
		joined = xmemdup(ring->data + at, before_end, size);
		memcpy(joined + before_end, ring->data, size - before_end);
	}
	if (ring_record_parse(joined ? joined : ring->data + at, size, record))
		admit(rings, ring, record);
	else
		rings->queue.count--;
	return MAX(size, sizeof(struct perf_event_header));
}

static void drain_ring(struct rings *rings, struct ring *ring)
{
	uint64_t tail = ring->page->data_tail, position = tail;
	uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);

	if (head == tail)
		return;
	while (position < head)
		position += read_record(rings, ring, position);
	if (__atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) - tail >
	    ring->size - LONGEST_RECORD)
		enqueue_gap(rings, ring);
	__atomic_store_n(&ring->page->data_tail, head, __ATOMIC_RELEASE);
}

void rings_drain(struct rings *rings)
{
	FOR_EACH (ring, &rings->all)
		drain_ring(rings, ring);
}

static void drop_finished(struct rings *rings)
{
	size_t left = rings->queue.count - rings->next;

	for (size_t i = 0; i < rings->next; i++)
		free(rings->queue.items[i].data);
	if (left > 0)
		memmove(rings->queue.items, rings->queue.items + rings->next,
			left * sizeof *rings->queue.items);
	rings->queue.count = left;
	rings->next = 0;
	rings->mixed &= left > 0;
	rings->overflowed = false;
	FOR_EACH (record, &rings->queue)
		rings->overflowed |= record->type == RING_GAP;
}

static int compare_times(const void *first, const void *second)
{
	const struct ring_record *a = first, *b = second;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->sequence < b->sequence ? -1 : 1;
}

// Samples may be counted in any order, as long as no mapping changes between them.
static bool needs_sorting(const struct rings *rings)
{
	return rings->queue.count > 1 && (rings->mixed || rings->newest > rings->horizon);
}

// Whatever led to a record of the first pass was written before it, so the second pass has it.
void rings_start_batch(struct rings *rings)
{
	drop_finished(rings);
	rings_drain(rings);
	rings->horizon = rings->newest;
	rings_drain(rings);
	if (needs_sorting(rings))
		qsort(rings->queue.items, rings->queue.count, sizeof *rings->queue.items,
		      compare_times);
}

bool rings_next(struct rings *rings, struct ring_record *out)
{
	if (rings->next == rings->queue.count ||
	    rings->queue.items[rings->next].time > rings->horizon)
		return false;
	*out = rings->queue.items[rings->next++];
	return true;
}
