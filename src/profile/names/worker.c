#include "worker.h"

#include "base/memory.h"
#include "kernel/kernel.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>

enum { HUNG_AFTER_MS = 30000, SETTLE_NS = 50000000 };

struct queue {
	struct job *first, *last;
};

struct worker {
	unsigned references, unfinished;
	int done_fd;
	bool started, hung;
	pthread_t thread;
	pthread_mutex_t lock; // guards the rest
	pthread_cond_t wake;
	struct queue waiting, done;
	bool stopping;
};

static void push(struct queue *queue, struct job *job)
{
	job->next = NULL;
	*(queue->first ? &queue->last->next : &queue->first) = job;
	queue->last = job;
}

struct worker *worker_create(struct error *err)
{
	int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

	if (fd < 0) {
		fail(err, errno, "cannot prepare to load names");
		return NULL;
	}
	struct worker *worker = NEW(struct worker);
	*worker = (struct worker){ .references = 1,
				   .done_fd = fd,
				   .lock = PTHREAD_MUTEX_INITIALIZER };
	pthread_cond_init(&worker->wake, NULL);
	return worker;
}

struct worker *worker_share(struct worker *worker)
{
	worker->references++;
	return worker;
}

// Every job holds a reference through its module, so by now the thread is idle.
void worker_release(struct worker *worker)
{
	if (!worker || --worker->references > 0)
		return;
	pthread_mutex_lock(&worker->lock);
	worker->stopping = true;
	pthread_cond_signal(&worker->wake);
	pthread_mutex_unlock(&worker->lock);
	if (worker->started)
		pthread_join(worker->thread, NULL);
	close(worker->done_fd);
	free(worker);
}

static struct job *await_job(struct worker *worker)
{
	pthread_mutex_lock(&worker->lock);
	while (!worker->waiting.first && !worker->stopping)
		pthread_cond_wait(&worker->wake, &worker->lock);

	struct job *job = worker->waiting.first;
	if (job)
		worker->waiting.first = job->next;
	pthread_mutex_unlock(&worker->lock);
	return job;
}

static void run_job(struct worker *worker, struct job *job)
{
	job->run(job);
	pthread_mutex_lock(&worker->lock);
	push(&worker->done, job);
	pthread_mutex_unlock(&worker->lock);
	eventfd_write(worker->done_fd, 1);
}

static void *work(void *worker)
{
	for (struct job *job; (job = await_job(worker));)
		run_job(worker, job);
	return NULL;
}

static bool start_thread(struct worker *worker)
{
	sigset_t all, before;

	// Left to itself, malloc raises this threshold and then keeps the big buffers of each load.
	mallopt(M_MMAP_THRESHOLD, 256 << 10);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return worker->started;
}

void worker_submit(struct worker *worker, struct job *job)
{
	worker->unfinished++;
	// At the limit on tasks, names that hold up the screen are better than none.
	if (!worker->started && !start_thread(worker)) {
		run_job(worker, job);
		return;
	}
	pthread_mutex_lock(&worker->lock);
	push(&worker->waiting, job);
	pthread_cond_signal(&worker->wake);
	pthread_mutex_unlock(&worker->lock);
}

int worker_descriptor(const struct worker *worker)
{
	return worker->done_fd;
}

static bool finish_queue(struct worker *worker, struct queue *queue)
{
	pthread_mutex_lock(&worker->lock);
	struct job *first = TAKE(queue->first);
	pthread_mutex_unlock(&worker->lock);

	bool any = first;
	for (struct job *job = first, *next; job; job = next) {
		next = job->next;
		worker->unfinished--;
		job->finish(job);
	}
	return any;
}

bool worker_finish_jobs(struct worker *worker)
{
	eventfd_t count;

	if (!worker->unfinished && !worker->started)
		return false;
	eventfd_read(worker->done_fd, &count);
	if (!finish_queue(worker, &worker->done))
		return false;
	worker->hung = false;
	return true;
}

static bool await_done(struct worker *worker, int milliseconds)
{
	struct pollfd done = { worker->done_fd, POLLIN };

	return TEMP_FAILURE_RETRY(poll(&done, 1, milliseconds)) > 0;
}

void worker_wait(struct worker *worker, const bool *busy)
{
	while (*busy) {
		worker->hung = !await_done(worker, worker->hung ? 0 : HUNG_AFTER_MS);
		if (worker->hung)
			return;
		worker_finish_jobs(worker);
	}
}

void worker_settle(struct worker *worker)
{
	uint64_t end = kernel_now_ns() + SETTLE_NS;

	while (worker->unfinished > 0 && kernel_now_ns() < end &&
	       await_done(worker, SETTLE_NS / 1000000))
		worker_finish_jobs(worker);
}
