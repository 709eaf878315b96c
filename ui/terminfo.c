#include "terminfo.h"

#include "base/memory.h"

#include <curses.h>
#include <signal.h>
#include <term.h>

#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1000l"

enum { BELOW_ANY_SCREEN = 998 };

static const char *capability(const char *name)
{
	const char *value = tigetstr(name);

	return value ? value : "";
}

const char *terminfo_choose(void)
{
	const char *types[] = { getenv("TERM"), "xterm-256color", "xterm", "vt100" };
	const char *chosen = NULL;
	int status;

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		if (types[i] && *types[i] && setupterm(types[i], STDOUT_FILENO, &status) == OK) {
			chosen = *capability("cup") ? types[i] : NULL;
			del_curterm(cur_term);
			break;
		}
	}
	return chosen;
}

// Leaves out the padding, "$<2>", that ends some capabilities.
static void append(char sequence[LINE_SEQUENCE_SIZE], const char *text)
{
	const char *padding = strstr(text, "$<");
	size_t used = strlen(sequence);

	snprintf(sequence + used, LINE_SEQUENCE_SIZE - used, "%.*s",
		 (int)(padding ? (size_t)(padding - text) : strlen(text)), text);
}

// endwin() is not safe in a signal handler, so every way out sends these bytes instead.
static void describe_line(struct line *line)
{
	bool mouse = *capability("kmous");
	const char *enter[] = { capability("smcup"), capability("enacs"), capability("smkx"),
				capability("civis"), capability("sgr0"),  mouse ? MOUSE_ON : "" };
	const char *leave[] = { capability("sgr0"),  mouse ? MOUSE_OFF : "", capability("op"),
				capability("cnorm"), capability("rmkx"),     capability("rmcup") };

	for (size_t i = 0; i < COUNT_OF(enter); i++)
		append(line->enter, enter[i]);
	for (size_t i = 0; i < COUNT_OF(leave); i++)
		append(line->leave, leave[i]);
	if (!*capability("rmcup")) {
		append(line->leave, tiparm(capability("cup"), BELOW_ANY_SCREEN, 0));
		append(line->leave, "\r\n");
	}
	line->may_ask = strncmp(capability("cup"), "\033[", 2) == 0;
}

static void cut_from_capability(const char *name, const char *part)
{
	char *found = strstr(capability(name), part);

	if (found)
		memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
}

// xterm's entry chooses the character set at each change of style, and we use only one.
static void shorten_style_changes(void)
{
	cut_from_capability("sgr0", "\033(B");
	cut_from_capability("sgr", "%?%p9%t\033(0%e\033(B%;");
}

static void do_nothing(int number)
{
	(void)number;
}

struct screen *terminfo_start(struct line *line)
{
	// Curses takes these signals for itself unless it finds them taken.
	static const int signals[] = { SIGINT, SIGTERM, SIGTSTP, SIGWINCH };
	struct sigaction taken = { .sa_handler = do_nothing }, previous[COUNT_OF(signals)];
	const char *type = terminfo_choose();

	if (!type)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &taken, &previous[i]);

	SCREEN *screen = newterm(type, line->spool, line->keyboard);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &previous[i], NULL);
	if (!screen)
		return NULL;
	describe_line(line);
	shorten_style_changes();
	return screen;
}
