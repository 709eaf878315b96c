// The line to the terminal: its modes, and output that neither blocks nor piles up.
// Curses writes each frame to a spool, and the line queues it and sends it as the link takes it.
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>

enum { LINE_SEQUENCE_SIZE = 256 };

struct line {
	int fd;
	FILE *spool, *keyboard; // for curses
	char *queue;
	size_t queued, sent;
	struct termios shell_modes;
	bool entered;
	char enter[LINE_SEQUENCE_SIZE], leave[LINE_SEQUENCE_SIZE];

	// A pty, sshd and the network all queue output and none says how much, so the terminal is
	// asked for a status report after each frame. Its answer is a receipt.
	bool may_ask, answers;
	int unanswered;
	time_t asked_at;
};

// Opens the terminal that standard output is. Close the line even if this fails.
MUST_USE bool line_open(struct line *line, struct error *err);
void line_close(struct line *line);
struct winsize line_size(const struct line *line);

// Takes keys one by one and sends `enter`; sends `leave` and puts the shell's modes back.
// line_leave is safe in a signal handler, and waits only briefly for a link that has stalled.
void line_enter(struct line *line);
void line_leave(struct line *line);

// Sends what it can of the queue. True if the link is clear for another frame.
bool line_is_clear(struct line *line);
// Sends the frame that is in the spool. False if some of it has to wait.
bool line_send_frame(struct line *line);
void line_take_receipt(struct line *line);
