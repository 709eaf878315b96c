// Asks before a process is signalled. The target is fixed when the question opens.
#include "state.h"

#include <signal.h>

static const struct {
	int number;
	struct menu_item item;
} signals[] = {
	{ SIGTERM, { "SIGTERM", "ask it to end" } },
	{ SIGKILL, { "SIGKILL", "end it at once" } },
	{ SIGINT, { "SIGINT", "interrupt it, as Ctrl-C does" } },
	{ SIGHUP, { "SIGHUP", "hang up; many daemons reload" } },
	{ SIGSTOP, { "SIGSTOP", "stop it" } },
	{ SIGCONT, { "SIGCONT", "let it continue" } },
	{ SIGUSR1, { "SIGUSR1", "its own meaning" } },
	{ SIGUSR2, { "SIGUSR2", "its own meaning" } },
};

struct question {
	struct view view;
	struct process *process;
	struct list list;
};

void menu_of_signals(struct dashboard *dashboard)
{
	const struct process *process = focus_process(dashboard);

	if (!require_live(dashboard, "a signal"))
		return;
	if (!process || process->exited) {
		view_tell(dashboard, true, "Select one running process to signal");
		return;
	}

	struct question *question = view_push(dashboard, &signal_view);

	question->process = process_share(process);
	question->list.count = COUNT_OF(signals);
}

static void question_draw(struct view *view, struct area area)
{
	struct question *question = (struct question *)view;
	struct menu_item items[COUNT_OF(signals)];
	AUTO_FREE char *title =
		xasprintf("Send %s to %s %d?", signals[question->list.selected].item.name,
			  question->process->command, question->process->pid);

	for (size_t i = 0; i < COUNT_OF(signals); i++)
		items[i] = signals[i].item;
	menu_draw(&question->list, area, title, items, COUNT_OF(items));
}

static bool question_input(struct view *view, struct input input)
{
	return list_input(&((struct question *)view)->list, input);
}

static void question_close(struct view *view)
{
	process_release(((struct question *)view)->process);
}

static void confirm(void *view)
{
	struct question *question = view;
	struct wishes *wishes = &question->view.dashboard->wishes;

	wishes->signal = signals[question->list.selected].number;
	wishes->signal_pid = question->process->pid;
	wishes->signal_start_ticks = question->process->start_ticks;
	view_pop(question->view.dashboard);
}

static void decline(void *view)
{
	view_pop(((struct view *)view)->dashboard);
}

static const struct binding question_keys[] = {
	{ { 'y', INPUT_ENTER }, "Send", "Send the selected signal", confirm },
	{ { 'n', INPUT_ESCAPE }, "Cancel", "Send nothing", decline },
	{ { 0 } },
};

const struct view_ops signal_view = {
	.name = "Signal",
	.size = sizeof(struct question),
	.keys = question_keys,
	.overlay = true,
	.draw = question_draw,
	.input = question_input,
	.close = question_close,
};
