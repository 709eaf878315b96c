#include "line.h"

#include "base/clock.h"
#include "base/memory.h"
#include "shorten.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#define STATUS_REQUEST "\033[5n"

enum {
	FRAMES_IN_FLIGHT = 2,
	RECEIPT_LOST_SECONDS = 10,
	QUEUED_BYTES = 256, // on a serial line, which does tell
	STALLED_MS = 1000,
	FIRST_RECEIPT_MS = 50,
};

// Anew, so that O_NONBLOCK reaches neither the shell nor a launched command.
static int open_terminal(void)
{
	const char *path = tcgetsid(STDOUT_FILENO) >= 0 ? "/dev/tty" : ttyname(STDOUT_FILENO);
	int fd = path ? open(path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;

	return fd >= 0 ? fd : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

bool line_open(struct line *line, struct error *err)
{
	*line = (struct line){ .fd = open_terminal() };
	if (line->fd < 0 || !(line->keyboard = fdopen(line->fd, "r")) ||
	    tcgetattr(line->fd, &line->shell_modes) < 0)
		return fail(err, errno, "cannot open the terminal");

	int spool = memfd_create("frame", MFD_CLOEXEC);
	if (spool < 0 || !(line->spool = fdopen(spool, "w")))
		return fail(err, errno, "cannot make a buffer for the screen");
	return true;
}

void line_close(struct line *line)
{
	if (line->spool)
		fclose(line->spool);
	if (line->keyboard)
		fclose(line->keyboard);
	else
		cleanup_close(&line->fd);
	free(line->queue);
}

struct winsize line_size(const struct line *line)
{
	struct winsize size = { 0 };

	ioctl(line->fd, TIOCGWINSZ, &size);
	return size;
}

static bool wait_for(const struct line *line, short event, int milliseconds)
{
	struct pollfd ready = { line->fd, event };

	return poll(&ready, 1, milliseconds) > 0 && ready.revents == event;
}

static char *make_room(struct line *line, size_t size)
{
	line->queue = xrealloc(line->queue, line->queued + size + 1);
	return line->queue + line->queued;
}

static void add_to_queue(struct line *line, const char *text)
{
	size_t size = strlen(text);

	memcpy(make_room(line, size), text, size + 1);
	line->queued += size;
}

// True once all is sent.
static bool send_queue(struct line *line)
{
	while (line->sent < line->queued) {
		ssize_t written =
			write(line->fd, line->queue + line->sent, line->queued - line->sent);

		if (written <= 0)
			return false;
		line->sent += written;
	}
	line->sent = line->queued = 0;
	return true;
}

void line_enter(struct line *line)
{
	struct termios modes = line->shell_modes;

	modes.c_lflag &= ~(ICANON | ECHO | IEXTEN);
	modes.c_lflag |= NOFLSH; // or Ctrl-Z would drop half a frame, and receipts
	modes.c_oflag &= ~ONLCR; // curses moves down with a line feed
	modes.c_cc[VMIN] = 1;
	modes.c_cc[VTIME] = 0;
	tcsetattr(line->fd, TCSANOW, &modes);
	line->entered = true;
	line->unanswered = 0;
	line->sent = line->queued = 0;
	lseek(fileno(line->spool), 0, SEEK_SET);
	add_to_queue(line, line->enter);
}

static bool send_directly(const struct line *line, const char *text)
{
	for (ssize_t written; *text; text += written)
		if (!wait_for(line, POLLOUT, STALLED_MS) ||
		    (written = write(line->fd, text, strlen(text))) <= 0)
			return false;
	return true;
}

// A receipt that came after we left would be typed into the shell.
static void collect_receipts(struct line *line)
{
	char previous = 0, byte;

	while (line->unanswered > 0 &&
	       wait_for(line, POLLIN, line->answers ? STALLED_MS : FIRST_RECEIPT_MS) &&
	       read(line->fd, &byte, 1) == 1) {
		if (previous == '0' && byte == 'n')
			line_take_receipt(line);
		previous = byte;
	}
}

void line_leave(struct line *line)
{
	if (!line->entered)
		return;
	line->entered = false;
	if (!send_directly(line, line->leave)) {
		tcflush(line->fd, TCOFLUSH);
		send_directly(line, line->leave);
	}
	collect_receipts(line);
	tcsetattr(line->fd, TCSANOW, &line->shell_modes);
}

static time_t now(void)
{
	return clock_read_ns(CLOCK_MONOTONIC_COARSE) / NS_PER_SECOND;
}

bool line_is_clear(struct line *line)
{
	int queued = 0;

	if (!line->entered || !send_queue(line))
		return false;
	if (now() - line->asked_at > RECEIPT_LOST_SECONDS)
		line->unanswered = 0;
	if (line->answers)
		return line->unanswered < FRAMES_IN_FLIGHT;
	return ioctl(line->fd, TIOCOUTQ, &queued) < 0 || queued <= QUEUED_BYTES;
}

// Each frame overwrites the one before it, so the spool's position is its size.
static void take_frame(struct line *line)
{
	int spool = fileno(line->spool);
	off_t size = lseek(spool, 0, SEEK_CUR);
	char *frame = make_room(line, MAX(size, 0));

	if (size > 0 && pread(spool, frame, size, 0) == size)
		line->queued += shorten_styles(frame, size);
	lseek(spool, 0, SEEK_SET);
}

bool line_send_frame(struct line *line)
{
	take_frame(line);
	// A terminal that has never answered is asked no further.
	if (line->may_ask && line->unanswered < FRAMES_IN_FLIGHT) {
		add_to_queue(line, STATUS_REQUEST);
		line->unanswered++;
		line->asked_at = now();
	}
	return send_queue(line);
}

void line_take_receipt(struct line *line)
{
	line->answers = true;
	line->unanswered = MAX(line->unanswered - 1, 0);
}
