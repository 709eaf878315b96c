#include "rescue.h"

#include "base/memory.h"

#include <signal.h>

static const int fatal_signals[] = { SIGSEGV, SIGBUS,  SIGILL,	SIGFPE,	 SIGABRT, SIGTRAP,
				     SIGSYS,  SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2 };

// Signal and exit handlers take no context, so this cannot be passed to them.
static struct {
	struct line *volatile line;
	pid_t owner;	     // a forked child has the handlers too
	char stack[1 << 16]; // for when the stack itself has overflowed
} rescue;

__attribute__((destructor)) static void restore_terminal(void)
{
	if (rescue.line && getpid() == rescue.owner)
		line_leave(rescue.line);
}

static void restore_and_die(int number)
{
	restore_terminal();
	signal(number, SIG_DFL);
	raise(number);
}

void rescue_arm(struct line *line)
{
	struct sigaction action = { .sa_handler = restore_and_die, .sa_flags = SA_ONSTACK };
	stack_t stack;

	rescue.line = line;
	rescue.owner = getpid();
	if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){ .ss_sp = rescue.stack, .ss_size = sizeof rescue.stack },
			    NULL);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
		struct sigaction previous;

		if (sigaction(fatal_signals[i], NULL, &previous) == 0 &&
		    previous.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &action, NULL);
	}
}

void rescue_disarm(void)
{
	rescue.line = NULL;
}
