#include "app/command.h"

#include "app/privilege.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { GRACE_SECONDS = 2 };

// Its own session keeps the command away from our screen, even through /dev/tty.
static bool move_to_pane(int terminal)
{
	AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	return setsid() >= 0 && ioctl(terminal, TIOCSCTTY, 0) == 0 &&
	       (!isatty(STDIN_FILENO) || dup2(nothing, STDIN_FILENO) >= 0) &&
	       dup2(terminal, STDOUT_FILENO) >= 0 && dup2(terminal, STDERR_FILENO) >= 0;
}

// A byte through the gate lets it go on, and the gate carries back the errno of a failure.
static _Noreturn void become_command(char *const *argv, const sigset_t *mask,
				     enum command_streams streams, int gate, int terminal)
{
	bool ready = privilege_drop() && (streams != STREAMS_TO_PANE || move_to_pane(terminal)) &&
		     (streams != STREAMS_TO_STDERR || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
	int errnum = errno;
	char go;

	if (read(gate, &go, 1) != 1)
		_exit(EXIT_FAILURE);
	if (ready) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		execvp(argv[0], argv);
		errnum = errno;
	}
	send(gate, &errnum, sizeof errnum, MSG_NOSIGNAL);
	_exit(errnum == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

static bool open_pane(int *ours, int *theirs)
{
	return openpty(ours, theirs, NULL, NULL, &(struct winsize){ 24, 80 }) == 0 &&
	       fcntl(*ours, F_SETFD, FD_CLOEXEC) == 0 && fcntl(*theirs, F_SETFD, FD_CLOEXEC) == 0 &&
	       fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

bool command_prepare(struct command *command, char *const *argv, char **environment,
		     const sigset_t *mask, enum command_streams streams, struct error *err)
{
	AUTO_CLOSE int output = -1;
	AUTO_CLOSE int terminal = -1;
	int ends[2];

	if (streams == STREAMS_TO_PANE && !open_pane(&output, &terminal))
		return fail(err, errno, "cannot open a terminal for %s", argv[0]);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return fail(err, errno, "cannot start %s", argv[0]);

	AUTO_CLOSE int our_gate = ends[0];
	AUTO_CLOSE int their_gate = ends[1];
	int pid = fork();
	if (pid < 0)
		return fail(err, errno, "cannot start %s", argv[0]);
	if (pid == 0) {
		close(our_gate);
		environ = environment;
		become_command(argv, mask, streams, their_gate, terminal);
	}
	// Orphans stay our descendants, and an inherited SIG_IGN must not reap the command for us.
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	*command = (struct command){ pid, argv[0], take_fd(&our_gate), take_fd(&output), streams };
	return true;
}

static void collect(struct command *command, int flags)
{
	while (command->pid && !command->ended) {
		siginfo_t child = { 0 };

		if (waitid(P_ALL, 0, &child, WEXITED | WNOWAIT | flags) != 0 || !child.si_pid)
			return;
		if (child.si_pid != command->pid) {
			waitpid(child.si_pid, NULL, 0);
			continue;
		}
		command->ended = true;
		*(child.si_code == CLD_EXITED ? &command->status : &command->signal) =
			child.si_status;
	}
}

bool command_release(struct command *command, struct error *err)
{
	int errnum = 0;

	if (!command->pid)
		return true;

	AUTO_CLOSE int gate = take_fd(&command->gate_fd);
	if (send(gate, "", 1, MSG_NOSIGNAL) != 1)
		return fail(err, errno, "cannot start %s", command->name);
	if (recv(gate, &errnum, sizeof errnum, 0) != sizeof errnum)
		return true;
	collect(command, 0);
	command->never_ran = true;
	if (errnum == ENOENT && !strchr(command->name, '/'))
		return fail(err, 0, "%s: command not found", command->name);
	return fail(err, errnum, "cannot run %s", command->name);
}

void command_check(struct command *command)
{
	collect(command, WNOHANG);
}

void command_signal(const struct command *command, int number)
{
	if (command->pid && !command->ended)
		kill(command->streams == STREAMS_TO_PANE ? -command->pid : command->pid, number);
}

static void stop(struct command *command)
{
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	command_signal(command, SIGTERM);
	while (!command->ended &&
	       sigtimedwait(&child, NULL, &(struct timespec){ GRACE_SECONDS }) > 0)
		command_check(command);
	command->stopped_by_us = !command->ended || command->signal == SIGTERM;
}

static void wait_patiently(struct command *command)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	while (!command->ended && sigwaitinfo(&set, NULL) == SIGCHLD)
		command_check(command);
}

void command_finish(struct command *command)
{
	if (!command->pid)
		return;
	if (command->gate_fd >= 0) {
		cleanup_close(&command->gate_fd);
		collect(command, 0);
	}
	command_check(command);
	if (command->spared)
		wait_patiently(command);
	if (!command->ended)
		stop(command);
	cleanup_close(&command->output_fd);
	waitpid(command->pid, NULL, WNOHANG);
	command->pid = 0;
}
