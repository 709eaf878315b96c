#include "simulate_spool.h"

#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

struct spool {
	char *directory;
	int watch;
	int sweeper, lifeline; // its pid or -1, and the pipe whose closing it waits for
};

static void empty_directory(const char *path)
{
	DIR *directory = opendir(path);

	if (!directory)
		return;
	for (const struct dirent *entry; (entry = readdir(directory));)
		unlinkat(dirfd(directory), entry->d_name, 0);
	closedir(directory);
}

// A process that outlives the command may add a dump at the last moment.
static void remove_directory(const char *path)
{
	for (int attempt = 0; attempt < 8 && rmdir(path) < 0 && errno != ENOENT; attempt++)
		empty_directory(path);
}

// Its own session and name keep it clear of a kill that is aimed at pmutop.
static _Noreturn void sweep_when_closed(int lifeline, const char *path)
{
	char byte;

	setsid();
	prctl(PR_SET_NAME, "dump-sweeper");
	while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
		;
	remove_directory(path);
	_exit(EXIT_SUCCESS);
}

// After kill -9, only another process can remove the directory.
static bool start_sweeper(struct spool *spool, struct error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return fail(err, errno, "cannot make a pipe");

	AUTO_CLOSE int their_end = ends[0];

	spool->lifeline = ends[1];
	spool->sweeper = fork();
	if (spool->sweeper == 0) {
		close(spool->lifeline);
		sweep_when_closed(their_end, spool->directory);
	}
	return spool->sweeper > 0 || fail(err, errno, "cannot start a process");
}

static bool start_watch(struct spool *spool, struct error *err)
{
	spool->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (spool->watch >= 0 &&
	    inotify_add_watch(spool->watch, spool->directory, IN_CLOSE_WRITE) >= 0)
		return true;
	fail(err, errno, "cannot watch %s", spool->directory);
	return error_suggest(err, "raise fs.inotify.max_user_instances and max_user_watches");
}

struct spool *spool_create(struct error *err)
{
	// A relative one would move with the command's working directory.
	const char *chosen = secure_getenv("TMPDIR");
	const char *parent = chosen && chosen[0] == '/' ? chosen : "/tmp";
	AUTO_FREE char *directory = xasprintf("%s/pmutop-XXXXXX", parent);

	if (!mkdtemp(directory)) {
		fail(err, errno, "cannot make a directory in %s", parent);
		error_suggest(err, "set TMPDIR to a directory that you may write to");
		return NULL;
	}

	struct spool *spool = NEW(struct spool);

	*spool = (struct spool){ TAKE(directory), -1, -1, -1 };
	if (start_sweeper(spool, err) && start_watch(spool, err))
		return spool;
	spool_destroy(spool);
	return NULL;
}

void spool_destroy(struct spool *spool)
{
	if (!spool)
		return;
	remove_directory(spool->directory);
	cleanup_close(&spool->lifeline);
	if (spool->sweeper > 0)
		waitpid(spool->sweeper, NULL, 0);
	cleanup_close(&spool->watch);
	free(spool->directory);
	free(spool);
}

const char *spool_directory(const struct spool *spool)
{
	return spool->directory;
}

int spool_descriptor(const struct spool *spool)
{
	return spool->watch;
}

void spool_forget(struct spool *spool, int pid)
{
	AUTO_FREE char *path = xasprintf("%s/%d", spool->directory, pid);

	unlink(path);
}

// The file PID is made empty when a process starts and is filled when it ends, so until it reads
// whole it stays. A PID.PART is closed once, whole or not.
static void take_file(const struct spool *spool, const char *name,
		      const struct spool_listener *listener, void *context)
{
	AUTO_FREE char *path = xasprintf("%s/%s", spool->directory, name);
	AUTO_DUMP struct dump dump = { 0 };
	struct error err;
	AUTO_FREE char *text = file_read(path, DUMP_MAX_BYTES, NULL, &err);

	if (text && dump_parse(text, &dump, &err)) {
		unlink(path);
		listener->dumped(context, &dump);
	} else if (strchr(name, '.')) {
		unlink(path);
		listener->lost(context, &err);
	} else if (text || err.errnum != ENOENT) {
		listener->started(context, (int)strtol(name, NULL, 10));
	}
}

static int is_dump(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void take_every_file(const struct spool *spool, const struct spool_listener *listener,
			    void *context)
{
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandir(spool->directory, &entries, is_dump, versionsort);

	for (int i = 0; i < count; i++) {
		take_file(spool, entries[i]->d_name, listener, context);
		free(entries[i]);
	}
}

// Only what is queued at the call is read, so busy writers cannot hold up the screen.
void spool_drain(struct spool *spool, const struct spool_listener *listener, void *context)
{
	int queued = 0;

	if (ioctl(spool->watch, FIONREAD, &queued) < 0 || queued == 0)
		return;

	AUTO_FREE char *events = xmalloc(queued);
	ssize_t size = read(spool->watch, events, queued);

	for (ssize_t offset = 0; offset < size;) {
		const struct inotify_event *event = (const void *)(events + offset);

		if (event->mask & IN_Q_OVERFLOW)
			take_every_file(spool, listener, context);
		else if (event->len)
			take_file(spool, event->name, listener, context);
		offset += sizeof *event + event->len;
	}
}
