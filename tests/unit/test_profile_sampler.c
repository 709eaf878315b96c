// The sampler on the real kernel, with this program as the workload.
#include "profile/sampler.h"
#include "support/test.h"

#include <sys/mman.h>

enum { BURST_PAGES = 300, TRICKLE_PAGES = 100 };

#define WORKLOAD static __attribute__((noinline, no_sanitize("address", "undefined")))

WORKLOAD void burst(volatile char *pages, long page_size)
{
	for (int page = 0; page < BURST_PAGES; page++)
		pages[page * page_size] = 1;
}

// A quarter of the faults, and most of the time.
WORKLOAD void trickle(volatile char *pages, long page_size)
{
	for (int page = 0; page < TRICKLE_PAGES; page++)
		for (int step = 0; step < 100000; step++)
			pages[page * page_size] = 1;
}

static void work(void)
{
	size_t size = (size_t)(BURST_PAGES + TRICKLE_PAGES) * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, size, MADV_NOHUGEPAGE);
	burst(pages, getpagesize());
	trickle(pages + (size_t)BURST_PAGES * getpagesize(), getpagesize());
	munmap(pages, size);
}

static struct sample_event software_event(const char *name, uint64_t config)
{
	struct sample_event event = { .attr_count = 1 };

	snprintf(event.name, sizeof event.name, "%s", name);
	event.attrs[0].attr =
		(struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE, .config = config };
	return event;
}

static double weight_of(const struct snapshot *snapshot, unsigned event, const char *name)
{
	double weight = 0;

	FOR_EACH (sample, &snapshot->samples) {
		struct frame frame = sample->frames[0];

		if (sample->event == event &&
		    !strcmp(frame.module->ops->find(frame.module, frame.offset, true)->name, name))
			weight += (double)sample->weight;
	}
	return weight;
}

static double share_of_burst(const struct snapshot *snapshot, unsigned event)
{
	double in_burst = weight_of(snapshot, event, "burst");

	return 100 * in_burst / (in_burst + weight_of(snapshot, event, "trickle"));
}

TEST(events_side_by_side_each_have_true_shares)
{
	struct range self = { getpid(), getpid() };
	struct selection selection = { .pids = { &self, 1, 1 } };
	struct sample_event events[] = { software_event("cpu-clock", PERF_COUNT_SW_CPU_CLOCK),
					 software_event("page-faults", PERF_COUNT_SW_PAGE_FAULTS) };
	struct request request = { .sample = true };
	struct error err;
	AUTO(schema) struct schema *schema = schema_create();
	AUTO(process)
	struct process *process = process_create(&(struct process){ .pid = getpid() });
	AUTO(snapshot) struct snapshot *snapshot = snapshot_create(schema);
	struct sampler *sampler = sampler_create(&selection, 0, &err);

	assert_ok(sampler_configure(sampler, events, COUNT_OF(events), &request, &err), &err);
	for (int round = 0; round < 200; round++) {
		work();
		if (round % 20 == 0)
			sampler_pump(sampler);
	}
	snapshot_add_record(snapshot, process, FIRST_TASK_ID, 0, "self");
	sampler_collect(sampler, &request, snapshot);
	sampler_destroy(sampler);
	if (snapshot->notices.count > 0) {
		print_message("%s\n", snapshot->notices.items[0].text);
		skip();
	}
	assert_near(share_of_burst(snapshot, 0), 0, 20);
	assert_near(share_of_burst(snapshot, 1), 75, 12);
}
