// The user's terminal, for a poll loop. At most one is open. It handles no signal but those of a
// crash, after which, as on exit(), the terminal is restored. Call setlocale(LC_CTYPE, "") first.
#pragma once

#include "ui/input.h"
#include "ui/theme.h"

struct terminal;

// False if standard output is no terminal, or TERM cannot move the cursor.
bool terminal_is_usable(void);
// Opens the terminal that standard output is. Keys come from it too, whatever standard input is.
struct terminal *terminal_open(const struct theme *theme, struct error *err);
void terminal_close(struct terminal *terminal); // accepts NULL
DEFINE_CLEANUP(terminal, terminal_close)

// Poll it for POLLIN. On any event, call terminal_read until it stops giving TERMINAL_INPUT.
int terminal_fd(const struct terminal *terminal);
enum terminal_event { TERMINAL_NOTHING, TERMINAL_INPUT, TERMINAL_HANGUP };
enum terminal_event terminal_read(struct terminal *terminal, struct input *input);

// A blank canvas of the terminal's size, which the terminal owns.
struct canvas *terminal_canvas(struct terminal *terminal);
// Sends what changed on the canvas. While an earlier frame is still on its way it sends nothing and
// returns false: draw again after the next event on terminal_fd, or after TERMINAL_RETRY_MS.
bool terminal_present(struct terminal *terminal);
enum { TERMINAL_RETRY_MS = 100 };

// Draw again after each of these.
void terminal_resize(struct terminal *terminal);  // on SIGWINCH
void terminal_repaint(struct terminal *terminal); // on Ctrl-L: the next frame is sent whole
void terminal_resume(struct terminal *terminal);  // on SIGCONT, whatever stopped the process
// On SIGTSTP: gives the terminal back to the shell. The caller then raises SIGSTOP.
void terminal_suspend(struct terminal *terminal);
