// The loop that joins the source, the dashboard and the terminal.
#include "screen.h"

#include "kernel/kernel.h"

#include <errno.h>

// A command that floods its pane is drawn no more often than this.
enum { OUTPUT_FRAME_MS = 100 };

static void press(struct screen *screen, const struct input *input)
{
	screen_grant_wishes(screen);
	dashboard_input(screen->dashboard, input);
	screen_grant_wishes(screen);
	screen_draw_within(screen, 0);
}

static void press_early_keys(struct screen *screen)
{
	struct input input;

	while (!screen->quit && dashboard_take_early_input(screen->dashboard, &input))
		press(screen, &input);
}

static void read_keys(struct screen *screen)
{
	enum terminal_event event;
	struct input input;

	while (!screen->quit &&
	       (event = terminal_read(screen->terminal, &input)) != TERMINAL_NOTHING) {
		if (event == TERMINAL_HANGUP) {
			screen->quit = true;
			return;
		}
		press(screen, &input);
	}
}

// True if there may be more.
static bool read_command_output(struct screen *screen)
{
	struct command *command = &screen->session->command;
	char bytes[16384];
	ssize_t size = read(command->output_fd, bytes, sizeof bytes);

	if (size > 0) {
		dashboard_command_output(screen->dashboard, bytes, (size_t)size);
		screen_draw_within(screen, OUTPUT_FRAME_MS);
	}
	// Closing our end would hang up on a command that has only redirected its output.
	screen->output_ended |= size == 0 || (size < 0 && errno != EAGAIN);
	return size > 0;
}

static bool end_command(struct screen *screen, struct error *err)
{
	enum { MOST_LAST_READS = 64 };
	const struct command *command = &screen->session->command;
	char how[64];

	for (int i = 0; i < MOST_LAST_READS && read_command_output(screen);)
		i++;
	if (!screen_take(screen, err))
		return false;
	screen->ended = true;
	screen->session->due_ns = UINT64_MAX;
	if (command->signal)
		snprintf(how, sizeof how, "killed by signal %d (%s)", command->signal,
			 strsignal(command->signal));
	else
		snprintf(how, sizeof how, "exited with %d", command->status);
	dashboard_command_ended(screen->dashboard, how);
	return true;
}

static bool read_signals(struct screen *screen, struct error *err)
{
	struct command *command = &screen->session->command;
	bool from_keyboard, had_ended = command->ended;

	for (int number; (number = signals_read(&screen->session->signals, &from_keyboard));) {
		screen->quit |= signal_asks_to_stop(number);
		if (number == SIGWINCH)
			terminal_resize(screen->terminal);
		if (number == SIGTSTP) {
			terminal_suspend(screen->terminal);
			raise(SIGSTOP);
		}
		if (number == SIGCONT)
			terminal_resume(screen->terminal);
		screen_draw_within(screen, number == SIGCHLD ? OUTPUT_FRAME_MS : 0);
	}
	command_check(command);
	return command->ended == had_ended || end_command(screen, err);
}

// Returns the milliseconds until it should be called again, or -1.
static int draw(struct screen *screen)
{
	if (screen->draw_ns <= kernel_now_ns()) {
		screen->draw_ns = UINT64_MAX;
		dashboard_draw(screen->dashboard, terminal_canvas(screen->terminal));
		if (!terminal_present(screen->terminal))
			screen_draw_within(screen, TERMINAL_RETRY_MS);
		screen_grant_wishes(screen);
	}

	uint64_t now_ns = kernel_now_ns();
	if (screen->draw_ns == UINT64_MAX)
		return -1;
	return screen->draw_ns > now_ns ? (int)((screen->draw_ns - now_ns) / 1000000) + 1 : 0;
}

static bool loop(struct screen *screen, struct error *err)
{
	struct session *session = screen->session;

	screen_grant_wishes(screen);
	screen_schedule_soon(screen);
	for (int timeout_ms = draw(screen); !screen->quit; timeout_ms = draw(screen)) {
		bool has_output = session->command.pid && !screen->output_ended;
		struct pollfd fds[] = { { terminal_fd(screen->terminal), POLLIN },
					{ has_output ? session->command.output_fd : -1, POLLIN } };
		struct wakeup wakeup = session_wait(session, fds, COUNT_OF(fds), timeout_ms);

		if (wakeup.errnum)
			return fail(err, wakeup.errnum, "cannot wait for keys");
		if (wakeup.due && !screen_take(screen, err))
			return false;
		if (wakeup.names) {
			screen_record(screen, NULL);
			screen_draw_within(screen, 0);
		}
		if (fds[1].revents)
			read_command_output(screen);
		if (wakeup.signalled && !read_signals(screen, err))
			return false;
		press_early_keys(screen);
		if (fds[0].revents)
			read_keys(screen);
	}
	return session_stop_recording(session, err);
}

// A saved sort key may belong to another set than today's; one that was typed must be right.
static bool settle_sort(const struct session *session, struct preferences *preferences,
			struct error *err)
{
	struct query query = options_query(session->options);

	if (!options_given(session->options, "sort") &&
	    !session_check_query(session, &query, err)) {
		query.sort = preferences->sort = NULL;
		preferences->reverse = false;
	}
	return session_check_query(session, &query, err);
}

bool run_screen(struct session *session, const struct theme *theme, struct error *err)
{
	const struct options *options = session->options;
	struct dashboard_setup setup = { .preferences = options->preferences,
					 .request = options->request,
					 .selection = &options->selection,
					 .filter = options->filter,
					 .where = options->where,
					 .command = options->command ? options->command[0] : NULL,
					 .symbols = options->symbols,
					 .replay = options->replay };

	if (!settle_sort(session, &setup.preferences, err) ||
	    (options->record && !session_start_recording(session, options->record, err)) ||
	    !command_release(&session->command, err))
		return false;

	AUTO(dashboard) struct dashboard *dashboard = dashboard_create(&setup);
	AUTO(terminal) struct terminal *terminal = terminal_open(theme, err);
	struct screen screen = { session, dashboard, terminal, options->preferences.delay,
				 .delay_chosen = options_given(options, "delay") };
	dashboard_set_recording(dashboard, options->record);
	return terminal && loop(&screen, err);
}
