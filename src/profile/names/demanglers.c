#include "demanglers.h"

#include "base/memory.h"

#include <ctype.h>
#include <demangle.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>

enum { MAX_CPU_NS = 100000000 };

struct output {
	char text[MAX_DEMANGLED_BYTES];
	size_t used;
	sigjmp_buf given_up; // the demanglers have no other way to stop
};

static void append(const char *part, size_t size, void *context)
{
	struct output *output = context;

	if (size >= sizeof output->text - output->used)
		siglongjmp(output->given_up, 1);
	if (size > 0)
		*(char *)mempcpy(output->text + output->used, part, size) = '\0';
	output->used += size;
}

static bool run_rust_as_is(const char *symbol, int options, struct output *output)
{
	if (sigsetjmp(output->given_up, 0))
		return false;
	return rust_demangle_callback(symbol, options, append, output);
}

// "FG" or "DG" with a long number declares so many lifetimes that counting them never ends.
static bool looks_like_binder(const char *text)
{
	return (text[0] == 'F' || text[0] == 'D') && text[1] == 'G' &&
	       isalnum((unsigned char)text[2]) && isalnum((unsigned char)text[3]);
}

// Those letters are also found in hashes and names. So each G is hidden as a J, which is an error
// only in the place of a binder, and is put back in the result.
static bool run_rust(const char *symbol, int options, struct output *output)
{
	AUTO_FREE char *hidden = xstrdup(symbol);

	for (size_t i = 0; strncmp(symbol, "_R", 2) == 0 && symbol[i]; i++)
		if (looks_like_binder(symbol + i))
			hidden[i + 1] = 'J';
	if (!run_rust_as_is(hidden, options, output))
		return false;
	for (size_t i = 0; symbol[i]; i++)
		for (char *at = output->text; symbol[i + 1] != hidden[i + 1] && *at; at++)
			if (strncmp(at, hidden + i, 3) == 0)
				at[1] = 'G';
	return true;
}

// Names are demangled on one thread, one at a time.
static struct {
	timer_t timer;
	bool ready;
	struct output *volatile output;
} watch;

static void run_out_of_time(__attribute__((unused)) int number, siginfo_t *info,
			    __attribute__((unused)) void *context)
{
	if (info->si_code == SI_TIMER && watch.output)
		siglongjmp(watch.output->given_up, 1);
}

static bool prepare_watch(void)
{
	struct sigaction action = { .sa_sigaction = run_out_of_time,
				    .sa_flags = SA_SIGINFO | SA_NODEFER };
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGVTALRM,
				  ._sigev_un._tid = gettid() };

	return sigaction(SIGVTALRM, &action, NULL) == 0 &&
	       timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch.timer) == 0;
}

// The C++ demangler allocates nothing, so a signal may leave it at any point.
static bool run_cplus(const char *symbol, int options, struct output *output)
{
	volatile bool done = false;

	watch.ready = watch.ready || prepare_watch();
	if (!watch.ready)
		return false;
	output->used = 0;
	if (!sigsetjmp(output->given_up, 0)) {
		watch.output = output;
		timer_settime(watch.timer, 0,
			      &(struct itimerspec){ .it_value.tv_nsec = MAX_CPU_NS }, NULL);
		done = cplus_demangle_v3_callback(symbol, options, append, output);
	}
	watch.output = NULL;
	timer_settime(watch.timer, 0, &(struct itimerspec){ 0 }, NULL);
	return done;
}

static bool is_cplus(const char *symbol)
{
	return strncmp(symbol, "_Z", 2) == 0 || strncmp(symbol, "_GLOBAL_", 8) == 0;
}

char *demanglers_run(const char *symbol, int options)
{
	struct output output;

	*output.text = '\0';
	output.used = 0;
	return run_rust(symbol, options, &output) ||
			       (is_cplus(symbol) && run_cplus(symbol, options, &output))
		       ? xstrdup(output.text)
		       : NULL;
}
