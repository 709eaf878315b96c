#include "model/process.h"

#include "base/text.h"

static const char *const standin_names[PROCESS_KIND_COUNT] = {
	[PROCESS_IDLE] = "[idle]",
	[PROCESS_OUTSIDE] = "[other namespaces]",
	[PROCESS_OVERFLOW] = "[map full]",
	[PROCESS_UNACCOUNTED] = "[unaccounted]",
};

struct process *process_create(const struct process *from)
{
	struct process copy = *from;
	const char **strings[] = { &copy.command, &copy.command_line, &copy.user, &copy.cgroup };
	size_t sizes[COUNT_OF(strings)], room = 0;

	for (size_t i = 0; i < COUNT_OF(strings); i++)
		room += sizes[i] = text_clean_size(*strings[i]);

	// The strings follow the struct in one allocation.
	struct process *process = xmalloc(sizeof *process + room);
	char *next = (char *)(process + 1);
	for (size_t i = 0; i < COUNT_OF(strings); next += sizes[i++])
		*strings[i] = text_clean_into(next, sizes[i], *strings[i]);

	bool has_parent = from->parent && from->parent->depth < MAX_ANCESTORS;
	copy.parent = has_parent ? process_share(from->parent) : NULL;
	copy.depth = has_parent ? from->parent->depth + 1 : 0;
	copy.references = 1;
	*process = copy;
	return process;
}

struct process *process_create_standin(enum process_kind kind)
{
	return process_create(&(struct process){
		.id = kind, .kind = kind, .uid = (uint32_t)-1, .command = standin_names[kind] });
}

struct process *process_share(const struct process *process)
{
	struct process *shared = (struct process *)process;

	if (shared)
		shared->references++;
	return shared;
}

void process_release(struct process *process)
{
	while (process && --process->references == 0) {
		struct process *parent = process->parent;

		free(process);
		process = parent;
	}
}
