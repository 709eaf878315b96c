#include "app/signals.h"

#include "base/memory.h"
#include "tasks/proc.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>

enum { STUCK_WRITE_SECONDS = 5 };

bool signal_asks_to_stop(int number)
{
	return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool signals_open(struct signals *signals, bool screen, struct error *err)
{
	// With SIGPIPE and SIGXFSZ blocked, the write that caused them fails and can say why.
	static const int always[] = { SIGINT, SIGTERM, SIGQUIT, SIGCHLD, SIGPIPE, SIGXFSZ };
	static const int on_screen[] = { SIGWINCH, SIGTSTP, SIGCONT };
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(always); i++)
		sigaddset(&set, always[i]);
	for (size_t i = 0; screen && i < COUNT_OF(on_screen); i++)
		sigaddset(&set, on_screen[i]);
	if (!is_ignored(SIGHUP)) // as under nohup
		sigaddset(&set, SIGHUP);
	signals->interrupt_ignored = is_ignored(SIGINT);
	sigprocmask(SIG_BLOCK, &set, &signals->original_mask);
	signals->fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
	return signals->fd >= 0 || fail(err, errno, "cannot watch for signals");
}

void signals_close(struct signals *signals)
{
	cleanup_close(&signals->fd);
}

int signals_read(const struct signals *signals, bool *from_keyboard)
{
	struct signalfd_siginfo info;

	if (read(signals->fd, &info, sizeof info) != sizeof info)
		return 0;
	*from_keyboard = info.ssi_code == SI_KERNEL && info.ssi_signo != SIGHUP;
	return (int)info.ssi_signo;
}

static void defer_stop(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	(void)info;
	alarm(STUCK_WRITE_SECONDS);
	sigaddset(&((ucontext_t *)context)->uc_sigmask, number);
	raise(number);
	errno = saved;
}

static void mask_stops(int how)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigprocmask(how, &set, NULL);
}

void signals_begin_blocking_write(void)
{
	const struct sigaction action = { .sa_sigaction = defer_stop,
					  .sa_flags = SA_SIGINFO | SA_RESTART };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	mask_stops(SIG_UNBLOCK);
}

void signals_end_blocking_write(void)
{
	mask_stops(SIG_BLOCK);
	alarm(0);
}

void signal_self(int number)
{
	sigset_t set;

	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(number);
}

static bool started_at(int pid, uint64_t start_ticks)
{
	struct proc_stat stat;

	return proc_read_stat(pid, 0, &stat) && stat.start_ns / proc_tick_ns() == start_ticks;
}

// The descriptor pins the process, so the pid cannot change hands between the check and the signal.
bool signal_process(int pid, uint64_t start_ticks, int number, struct error *err)
{
	AUTO_CLOSE int fd = (int)syscall(SYS_pidfd_open, (long)pid, 0L);

	if (fd < 0 && errno != ESRCH)
		return fail(err, errno, "cannot signal process %d", pid);
	if (fd < 0 || !started_at(pid, start_ticks))
		return fail(err, 0, "process %d has gone, so no signal was sent", pid);
	return syscall(SYS_pidfd_send_signal, (long)fd, (long)number, NULL, 0L) == 0 ||
	       fail(err, errno, "cannot signal process %d", pid);
}
