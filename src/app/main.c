#include "app/privilege.h"
#include "app/run.h"
#include "app/settings.h"
#include "ui/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>

enum { STATUS_USAGE = 2 };

static int complain(const struct error *err)
{
	char line[ERROR_LINE_SIZE];

	fprintf(stderr, "pmutop: %s\n", error_line(err, line));
	return err->usage ? STATUS_USAGE : EXIT_FAILURE;
}

// Else the next file to be opened would take the place of a closed one, and get its output.
static void fill_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && errno == EBADF &&
		    open("/dev/null", O_RDONLY | O_CLOEXEC) != fd)
			_exit(EXIT_FAILURE);
}

static bool read_options(struct options *options, int argc, char **argv, struct error *err)
{
	if (!options_parse(options, argc, argv, err))
		return false;
	options->environment = environ;
	return privilege_confine(!options->replay && !options->simulate, err);
}

static bool prepare(struct options *options, struct theme *theme, struct error *err)
{
	options->batch = options_ask_for_batch(options) || !terminal_is_usable();
	if (options->batch)
		return options_settle(options, err) &&
		       (!options->theme || theme_load(theme, options->theme, err));
	setlocale(LC_CTYPE, "");
	return settings_load(options, err) && options_settle(options, err) &&
	       theme_load(theme, options->theme, err);
}

// Returns the exit status, or minus the signal to die by.
static int run(struct options *options)
{
	struct session session;
	struct theme theme;
	struct error err;

	if (!prepare(options, &theme, &err))
		return complain(&err);

	bool done =
		session_open(&session, options, &err) &&
		(options->batch ? run_batch(&session, &err) : run_screen(&session, &theme, &err));
	int status = done ? EXIT_SUCCESS : complain(&err);
	session_close(&session);

	const struct command *command = &session.command;
	if (command->never_ran || (done && options->batch && !command->stopped_by_us))
		return command->signal ? -command->signal : command->status;
	return status;
}

int main(int argc, char **argv)
{
	struct options options;
	struct error err;
	int status;

	fill_standard_descriptors();
	xmalloc_set_program_name("pmutop");
	// Reports are the same in every locale. The screen takes the user's later.
	setlocale(LC_CTYPE, "C.UTF-8");
	if (!read_options(&options, argc, argv, &err))
		status = complain(&err);
	else if (is_inquiry(&options))
		status = run_inquiry(&options, &err) ? EXIT_SUCCESS : complain(&err);
	else
		status = run(&options);
	options_clear(&options);
	if (status < 0)
		signal_self(-status);
	return status < 0 ? 128 - status : status;
}
