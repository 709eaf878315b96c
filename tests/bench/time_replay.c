// time_replay FILE: opens a recording as the screen does, seeks all over it, and prints as JSON
// how long that took and the peak memory.
#include "source/source.h"
#include "tasks/proc.h"

#include <time.h>

enum { SEEKS = 101 };

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool show(struct source *source, size_t index, struct error *err)
{
	AUTO(snapshot) struct snapshot *snapshot = NULL;

	return source->ops->seek(source, index, err) &&
	       source->ops->next(source, &snapshot, err) == SOURCE_SNAPSHOT;
}

static bool measure(const char *path, struct error *err)
{
	double start = now_ms(), sum = 0, worst = 0;
	AUTO(source) struct source *source = replay_open(path, err);
	char status[4096];
	uint64_t peak_kib;

	if (!source || !show(source, 0, err))
		return false;
	size_t length = source->ops->timeline(source).length;
	double open_ms = now_ms() - start;
	for (int i = 0; i < SEEKS; i++) {
		start = now_ms();
		if (!show(source, (size_t)lrand48() % length, err))
			return false;
		double took = now_ms() - start;
		sum += took;
		worst = MAX(worst, took);
	}
	// Not getrusage(), whose peak is the parent's if that was larger before the exec.
	if (!proc_read(status, sizeof status, "self/status") ||
	    !proc_field(status, "VmHWM", 10, &peak_kib))
		return fail(err, 0, "cannot read the peak memory");
	printf("{\"intervals\": %zu, \"open_ms\": %.1f, \"mean_seek_ms\": %.1f, "
	       "\"worst_seek_ms\": %.1f, \"peak_kib\": %ld}\n",
	       length, open_ms, sum / SEEKS, worst, (long)peak_kib);
	return true;
}

int main(int argc, char **argv)
{
	struct error err = { .cause = "usage: time_replay FILE" };

	if (argc == 2 && measure(argv[1], &err))
		return 0;
	fprintf(stderr, "%s\n", error_line(&err, (char[ERROR_LINE_SIZE]){ 0 }));
	return 1;
}
